#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail::searching {

/// A point in the search. For each variable it has a level, which is the index of one of the variable's values.
using Candidate = std::vector<std::int64_t>;

/// The values that a search may give to one parameter, or to one item of a list. Real numbers and times lie on a fine
/// grid.
class Variable {
public:
    /// Throws StudyError if the range is wrong, or is missing for a parameter that needs one.
    Variable(const Model& model, Setting of, const std::optional<std::string>& range);

    /// The highest level. The lowest is 0.
    std::int64_t last() const { return last_; }
    /// Whether the values are names, which have no order.
    bool is_unordered() const { return is_unordered_; }
    Value value(std::int64_t level) const;
    /// The mean gap between neighbouring values. It is 0 if they are names, or if there is only one.
    double step() const { return step_; }
    /// The level of the value with this text, or of the nearest value.
    std::int64_t level_of(const std::string& text) const;

    Setting setting;

private:
    void list(const std::vector<Value>& values);
    void span(const RangeText& range);

    ParameterInfo info_;
    std::vector<Value> listed_;
    bool is_unordered_ = false;
    /// If the values are not listed, level k has the value (low_ + k) * 10^exponent_, and the first and last levels
    /// have `ends_`.
    std::int64_t low_ = 0;
    int exponent_ = 0;
    std::pair<Value, Value> ends_;
    std::int64_t last_ = 0;
    double step_ = 0;
};

/// The set of all candidates of a search, with random moves between those that keep the model's rules.
class Space {
public:
    /// `given` has the values that the user set, and `base` a value for every parameter. Throws StudyError.
    Space(const Model& model, const std::vector<std::string>& ranges, const Scenario& given, Scenario base);

    const std::vector<Variable>& variables() const { return variables_; }
    std::size_t size() const { return variables_.size(); }
    Scenario scenario_of(const Candidate& candidate) const;
    /// The position of a candidate for the surrogates. Each coordinate is from 0 to 1, or is the level itself if the
    /// variable is unordered.
    std::vector<double> coordinates_of(const Candidate& candidate) const;
    /// The root mean square of the differences between the coordinates, each of which counts for at most 1.
    double distance(const Candidate& a, const Candidate& b) const;

    /// Up to `count` candidates spread over the whole space. Throws StudyError if none is found that keeps the rules.
    std::vector<Candidate> spread(std::size_t count, Generator& generator) const;
    /// A random other candidate, at a distance of about `reach` times each range. It is empty if no move keeps the
    /// rules.
    std::optional<Candidate> near(const Candidate& from, double reach, Generator& generator) const;

private:
    void apply(const Candidate& candidate, Scenario& scenario) const;
    const std::string* broken_rule(const Candidate& candidate) const;
    Candidate moved(Candidate candidate, double reach, Generator& generator) const;
    std::vector<Candidate> allowed_by_chance(std::size_t count, Generator& generator) const;

    std::vector<Variable> variables_;
    Scenario base_;
    Model::RuleCheck rule_check_;
};

}  // namespace pucksim::detail::searching
