#include <pucksim/experiment/model.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

namespace pucksim {

using detail::ParameterInfo;
using detail::plain_name;

namespace {

/// While this lives, `std::chrono` durations convert to times in that unit.
class UnitInForce {
public:
    explicit UnitInForce(std::chrono::nanoseconds unit) {
        if (unit.count() > 0) simulation_.emplace(SimulationOptions{.unit = unit, .most_pucks = 0});
    }

private:
    std::optional<Simulation> simulation_;
};

}  // namespace

void Model::learn_defaults() try {
    const UnitInForce unit{defaults_.unit};
    const std::shared_ptr<void> initial = make_parameters_();
    for (ParameterInfo& declared : parameters_) {
        declared.unit = defaults_.unit;
        declared.learn_default(declared, initial.get());
    }
} catch (const ModelError& problem) {
    problem_with_defaults_ = fmt::format("the parameters' defaults cannot be made: {}", problem.what());
    if (defaults_.unit.count() <= 0 && problem_with_defaults_.find("std::chrono") != std::string::npos)
        problem_with_defaults_ =
            "a parameter's default is a std::chrono duration, which needs the model's time unit. Declare it in the "
            "last argument of Model, as in {.unit = 1min}";
}

const ParameterInfo& Model::parameter(std::string_view name) const {
    std::vector<std::string> known;
    for (const ParameterInfo& candidate : parameters_) {
        if (plain_name(candidate.name) == plain_name(name)) return candidate;
        known.push_back(candidate.name);
    }
    throw StudyError(fmt::format("there is no parameter '{}'. {}", name, detail::hint(name, known)));
}

bool Model::defaults_set(const ParameterInfo& declared) const {
    const auto is_it = [&](const std::string& name) { return plain_name(name) == plain_name(declared.name); };
    const auto sets_it = [&](const Scenario& scenario) {
        return std::any_of(scenario.values.begin(), scenario.values.end(),
                           [&](const auto& value) { return is_it(value.first); });
    };
    return std::all_of(defaults_.scenarios.begin(), defaults_.scenarios.end(), sets_it) ||
           std::any_of(defaults_.sweeps.begin(), defaults_.sweeps.end(),
                       [&](const Sweep& sweep) { return is_it(sweep.parameter); });
}

void Model::check() const {
    if (!problem_with_defaults_.empty()) throw StudyError(problem_with_defaults_);
    std::set<std::string> names;
    for (const ParameterInfo& declared : parameters_) {
        const std::string plain = plain_name(declared.name);
        if (plain.empty() || plain.front() == '-' || declared.name.find(' ') != std::string::npos ||
            plain.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
            throw StudyError(fmt::format("the parameter name '{}' must be letters, digits, - and _", declared.name));
        if (!names.insert(plain).second)
            throw StudyError(fmt::format("the parameter '{}' is declared twice", declared.name));
        try {
            declared.checked(declared.default_value);
        } catch (const StudyError& problem) {
            throw StudyError(std::string{"the default of "} + problem.what());
        }
    }
}

Scenario Model::complete(const Scenario& scenario) const {
    Scenario whole{scenario.name};
    for (const auto& [name, value] : scenario.values) {
        const ParameterInfo& declared = parameter(name);
        if (!whole.values.emplace(declared.name, declared.checked(value)).second)
            throw StudyError(fmt::format("{} is given twice", declared.name));
    }
    for (const ParameterInfo& declared : parameters_) {
        const Value& value = whole.values.emplace(declared.name, declared.default_value).first->second;
        if (declared.required && value.text.empty())
            throw StudyError(fmt::format("{} needs a file, since the model has no default for it. Give --{} FILE",
                                         declared.name, plain_name(declared.name)));
    }
    return whole;
}

std::function<void(Simulation&)> Model::bind(const Scenario& scenario) const {
    const UnitInForce unit{defaults_.unit};
    std::shared_ptr<void> values = make_parameters_();
    for (const ParameterInfo& declared : parameters_) {
        const std::string& text = scenario.values.at(declared.name).text;
        if (declared.kind != ParameterInfo::Kind::file || !text.empty()) declared.assign(values.get(), text);
    }
    const std::function function = [call = call_, values](Simulation& simulation) { call(simulation, values.get()); };
    return wrapper_ ? wrapper_(scenario, function) : function;
}

}  // namespace pucksim
