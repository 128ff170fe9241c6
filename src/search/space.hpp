#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail::searching {

/// For each variable, the number of its value, from 0.
using Candidate = std::vector<std::int64_t>;

/// What a search may set one parameter, or one item of a list, to. Real numbers and times lie on a fine grid.
class Variable {
public:
    /// Throws StudyError.
    Variable(const Model& model, Setting of, const std::optional<std::string>& range);

    std::int64_t last() const { return last_; }
    /// Whether its values are names, of which none lies between two others.
    bool is_unordered() const { return is_unordered_; }
    Value value(std::int64_t level) const;
    /// The mean gap between its values. It is 0 if they are names, or if there is only one.
    double step() const { return step_; }
    /// The level of that value, or of the nearest.
    std::int64_t level_of(const std::string& text) const;

    Setting setting;

private:
    void list(const std::vector<Value>& values);
    void span(const RangeText& range);

    ParameterInfo info_;
    std::vector<Value> listed_;
    bool is_unordered_ = false;
    /// Without a list, level k is (low_ + k) * 10^exponent_, within the ends.
    std::int64_t low_ = 0;
    int exponent_ = 0;
    std::pair<Value, Value> ends_;
    std::int64_t last_ = 0;
    double step_ = 0;
};

/// All the candidates of a search, and the ways to move among those that keep the model's rules.
class Space {
public:
    /// `given` has the values that the user set, and `base` a value for every parameter. Throws StudyError.
    Space(const Model& model, const std::vector<std::string>& ranges, const Scenario& given, Scenario base);

    const std::vector<Variable>& variables() const { return variables_; }
    std::size_t size() const { return variables_.size(); }
    Scenario scenario_of(const Candidate& candidate) const;
    /// Each from 0 to 1, or the level itself if the variable is unordered.
    std::vector<double> coordinates_of(const Candidate& candidate) const;
    /// The root of the mean square of the differences in those, of which none counts for more than 1.
    double distance(const Candidate& a, const Candidate& b) const;

    /// Up to so many, from all over. Throws StudyError if it finds none that keeps the rules.
    std::vector<Candidate> spread(std::size_t count, Generator& generator) const;
    /// Another candidate, about that share of each range away, unless the rules leave none to be found.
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
