#include "space.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <set>

#include <pucksim/experiment/plan.hpp>
#include <pucksim/search/search.hpp>

namespace pucksim::detail::searching {
namespace {

/// A range of real numbers has at least 10 to this power of steps.
constexpr int digits_of_grid = 4;
constexpr int most_tries_of_a_move = 20;
constexpr int most_tries_by_chance = 200'000;

std::int64_t level_at(const Variable& variable, double share) {
    return std::min(variable.last(), static_cast<std::int64_t>(share * static_cast<double>(variable.last() + 1)));
}

}  // namespace

Variable::Variable(const Model& model, Setting of, const std::optional<std::string>& range)
    : setting(of), info_(of.info()) {
    using Kind = ParameterInfo::Kind;
    const bool is_number = info_.kind == Kind::whole || info_.kind == Kind::real || info_.kind == Kind::time;
    is_unordered_ = !is_number;
    if (!range && info_.kind != Kind::choice && info_.kind != Kind::flag)
        throw StudyError(fmt::format("the search needs a range for {0}, as in {0}=1..8", info_.name));
    const std::optional<RangeText> ends = as_range(range.value_or(""));
    if (!range && info_.kind == Kind::flag)
        list({false, true});
    else if (!range)
        list({info_.choices.begin(), info_.choices.end()});
    else if (is_number && ends && !ends->step && range->find(',') == std::string::npos)
        span(*ends);
    else
        list(parse_sweep(info_.name + "=" + *range, model).values);
}

void Variable::list(const std::vector<Value>& values) {
    std::set<std::string> seen;
    for (const Value& value : values)
        if (Value checked = checked_in_sweep(info_, value); seen.insert(checked.text).second)
            listed_.push_back(checked);
    if (!is_unordered_) std::ranges::stable_sort(listed_, {}, [](const Value& one) { return parse_number(one.text); });
    last_ = std::ssize(listed_) - 1;
    if (!is_unordered_ && last_ > 0)
        step_ = (parse_number(listed_.back().text) - parse_number(listed_.front().text)) / static_cast<double>(last_);
}

void Variable::span(const RangeText& range) {
    ends_ = {info_.checked(range.low), info_.checked(range.high)};
    const double low = parse_number(ends_.first.text);
    const double high = parse_number(ends_.second.text);
    const auto refuse = [&](const char* rule) {
        return StudyError(fmt::format("the range '{}..{}' of {} {}", range.low, range.high, info_.name, rule));
    };
    if (!(low <= high) || !std::isfinite(high - low) || range.high.starts_with('.'))
        throw refuse("must be LOW..HIGH, and go upwards");
    if (low == high) return list({ends_.first});
    if (info_.kind != ParameterInfo::Kind::whole)
        exponent_ = static_cast<int>(std::floor(std::log10(high - low) + 1e-9)) - digits_of_grid;
    step_ = std::pow(10.0, exponent_);
    if (!(std::max(-low, high) / step_ <= 1e15)) throw refuse("has ends of more than 15 digits");
    low_ = std::llround(low / step_);
    last_ = std::llround(high / step_) - low_;
}

Value Variable::value(std::int64_t level) const {
    if (!listed_.empty()) return listed_[static_cast<std::size_t>(level)];
    if (level == 0 || level == last_) return level == 0 ? ends_.first : ends_.second;
    if (info_.kind == ParameterInfo::Kind::whole) return low_ + level;
    return info_.checked(fmt::format("{}e{}", low_ + level, exponent_));
}

std::int64_t Variable::level_of(const std::string& text) const {
    if (!listed_.empty())
        return std::min<std::int64_t>(std::ranges::find(listed_, Value{text}) - listed_.begin(), last_);
    const double level = parse_number(text) / step_ - static_cast<double>(low_);
    return level > 0 ? std::llround(std::min(level, static_cast<double>(last_))) : 0;
}

Space::Space(const Model& model, const std::vector<std::string>& ranges, const Scenario& given, Scenario base)
    : base_(std::move(base)), rule_check_(model.rule_check()) {
    for (const std::string& text : ranges) {
        const std::size_t equals = text.find('=');
        const auto range = equals == std::string::npos ? std::nullopt : std::optional{text.substr(equals + 1)};
        for (const Setting& setting : model.settings(boost::trim_copy(text.substr(0, equals)), base_)) {
            for (const auto& [name, value] : given.values)
                if (const Setting other = model.setting(name); other.overlaps(setting) && other.index == setting.index)
                    throw StudyError(
                        fmt::format("{} is searched, so it cannot be given a value as well", setting.name()));
            for (const Variable& earlier : variables_)
                if (earlier.setting.overlaps(setting))
                    throw StudyError(fmt::format("{} is searched twice", setting.name()));
            if (variables_.size() == SearchOptions::most_variables)
                throw StudyError("a search may have up to 200 variables");
            const Variable& variable = variables_.emplace_back(model, setting, range);
            Scenario trial = base_;
            setting.set(trial, variable.value(0));
        }
    }
    if (variables_.empty()) throw StudyError("the search has no parameter to change");
}

void Space::apply(const Candidate& candidate, Scenario& scenario) const {
    for (std::size_t i = 0; i < size(); ++i) variables_[i].setting.set(scenario, variables_[i].value(candidate[i]));
}

Scenario Space::scenario_of(const Candidate& candidate) const {
    Scenario scenario = base_;
    apply(candidate, scenario);
    std::set<std::string> named;
    for (const Variable& variable : variables_)
        if (const std::string& name = variable.setting.parameter->name; named.insert(name).second)
            add_to_name(scenario, name, scenario.values.at(name));
    return scenario;
}

std::vector<double> Space::coordinates_of(const Candidate& candidate) const {
    std::vector<double> coordinates(candidate.begin(), candidate.end());
    for (std::size_t i = 0; i < size(); ++i)
        if (!variables_[i].is_unordered()) coordinates[i] /= std::max(static_cast<double>(variables_[i].last()), 1.0);
    return coordinates;
}

double Space::distance(const Candidate& a, const Candidate& b) const {
    const std::vector<double> here = coordinates_of(a);
    const std::vector<double> there = coordinates_of(b);
    double squares = 0;
    for (std::size_t i = 0; i < size(); ++i) squares += std::min((here[i] - there[i]) * (here[i] - there[i]), 1.0);
    return std::sqrt(squares / static_cast<double>(size()));
}

const std::string* Space::broken_rule(const Candidate& candidate) const {
    if (!rule_check_) return nullptr;
    Scenario scenario = base_;
    apply(candidate, scenario);
    return rule_check_(scenario);
}

std::vector<Candidate> Space::allowed_by_chance(std::size_t count, Generator& generator) const {
    // The model's own values come first, since they are likely to keep even the narrowest rule.
    Candidate candidate;
    for (const Variable& variable : variables_) {
        const std::string& text = base_.values.at(variable.setting.parameter->name).text;
        candidate.push_back(variable.level_of(variable.setting.index ? items_of(text)[*variable.setting.index] : text));
    }
    std::vector<Candidate> found;
    const std::string* rule = nullptr;
    for (int tries = 0; found.size() < count && tries < (found.empty() ? most_tries_by_chance : 1000); ++tries) {
        rule = broken_rule(candidate);
        if (rule == nullptr) found.push_back(candidate);
        // A rule on a total may hold only if most values are low, high or round, so the draws are tilted at random.
        const double tilt = std::exp(Uniform{-3, 3}(generator));
        for (std::size_t i = 0; i < size(); ++i) {
            candidate[i] = level_at(variables_[i], std::pow(generator.uniform(), tilt));
            if (tries % 2 == 1 && variables_[i].last() >= 10'000) candidate[i] -= candidate[i] % 1000;
        }
    }
    if (found.empty())
        throw StudyError(fmt::format(
            "no values were found in those ranges that keep the model's rule: {}. If there are some, make them the "
            "parameters' defaults",
            *rule));
    return found;
}

std::vector<Candidate> Space::spread(std::size_t count, Generator& generator) const {
    std::vector<Candidate> design(count);
    for (const Variable& variable : variables_) {
        const std::vector<double> shares = stratified_shares(count, generator);
        for (std::size_t i = 0; i < count; ++i) design[i].push_back(level_at(variable, shares[i]));
    }
    // A candidate that breaks a rule is replaced by the end of a random walk among those that keep the rules.
    std::vector<Candidate> starts = allowed_by_chance(rule_check_ ? count : 1, generator);
    design.front() = starts.front();
    for (Candidate& candidate : design) {
        if (broken_rule(candidate) == nullptr) continue;
        Candidate& walker = starts[generator() % starts.size()];
        for (std::size_t step = 0; step < 4 * size(); ++step) walker = near(walker, 0.4, generator).value_or(walker);
        candidate = walker;
    }
    std::set<Candidate> seen;
    std::erase_if(design, [&](const Candidate& candidate) { return !seen.insert(candidate).second; });
    return design;
}

Candidate Space::moved(Candidate candidate, double reach, Generator& generator) const {
    // Moves one variable and returns the steps that it made, which are fewer than `steps` at the end of its range.
    const auto shift = [&](std::size_t i, std::int64_t steps) {
        const Variable& variable = variables_[i];
        const std::int64_t level = variable.is_unordered()
                                       ? level_at(variable, generator.uniform())
                                       : std::clamp<std::int64_t>(candidate[i] + steps, 0, variable.last());
        return level - std::exchange(candidate[i], level);
    };
    const auto steps_for = [&](std::size_t i) {
        return reach * static_cast<double>(variables_[i].last()) * Normal{0, 1}(generator);
    };
    const auto step_one = [&] {
        const std::size_t i = generator() % size();
        const double steps = steps_for(i);
        return std::pair{i, shift(i, std::llround(std::copysign(std::max(std::abs(steps), 1.0), steps)))};
    };
    const double kind = generator.uniform();
    if (kind < 0.3) {
        // This moves an amount from one variable to another, which keeps a total and follows the edge of a requirement.
        const auto [from, steps] = step_one();
        const std::size_t to = generator() % size();
        const double ratio = variables_[from].step() / variables_[to].step();
        if (rule_check_ && std::isnormal(ratio) && ratio != 1) {
            // The two grids differ but the amounts must be equal, so the first variable takes back what the second
            // could not take.
            const double wanted = std::clamp(-static_cast<double>(steps) * ratio, -1e16, 1e16);
            const auto taken = static_cast<double>(shift(to, std::llround(wanted)));
            shift(from, -std::llround(taken / ratio) - steps);
        } else {
            shift(to, -steps);
        }
        if (kind < 0.05) step_one();
    } else if (kind < 0.7) {
        do step_one();
        while (generator.uniform() < 0.5);
    } else {
        for (std::size_t i = 0; i < size(); ++i)
            if (!variables_[i].is_unordered() || generator.uniform() < reach) shift(i, std::llround(steps_for(i)));
    }
    return candidate;
}

std::optional<Candidate> Space::near(const Candidate& from, double reach, Generator& generator) const {
    for (int tries = 0; tries < most_tries_of_a_move; ++tries)
        if (Candidate to = moved(from, reach, generator); to != from && broken_rule(to) == nullptr) return to;
    return std::nullopt;
}

}  // namespace pucksim::detail::searching
