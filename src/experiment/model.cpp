#include <pucksim/experiment/model.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

namespace pucksim {

using detail::ParameterInfo;
using detail::plain_name;

namespace {

/// While this object lives, `std::chrono` durations convert to times in the given unit.
class UnitInForce {
public:
    explicit UnitInForce(std::chrono::nanoseconds unit) {
        if (unit.count() > 0) simulation_.emplace(SimulationOptions{.unit = unit, .most_pucks = 0});
    }

private:
    std::optional<Simulation> simulation_;
};

std::string_view without_index(std::string_view name) { return name.substr(0, name.find('[')); }

void assign(const ParameterInfo& declared, void* values, const std::string& text) {
    if (declared.kind != ParameterInfo::Kind::file || !text.empty()) declared.assign(values, text);
}

}  // namespace

std::string detail::Setting::name() const {
    return index ? fmt::format("{}[{}]", parameter->name, *index) : parameter->name;
}

ParameterInfo detail::Setting::info() const {
    ParameterInfo info = index ? parameter->item() : *parameter;
    info.name = name();
    return info;
}

void detail::Setting::set(Scenario& scenario, const Value& value) const {
    std::string& text = scenario.values.at(parameter->name).text;
    if (!index) return void(text = value.text);
    std::size_t begin = 0;
    for (std::size_t i = 0; i < *index && begin < text.size(); ++i)
        begin = std::min(text.find(',', begin), text.size()) + 1;
    if (begin >= text.size())
        throw StudyError(fmt::format("there is no {}, since {} has {} items, which are counted from 0", name(),
                                     parameter->name, items_of(text).size()));
    text.replace(begin, text.find(',', begin) - begin, value.text);
}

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
        if (plain_name(candidate.name) == plain_name(without_index(name))) return candidate;
        known.push_back(candidate.name);
    }
    throw StudyError(fmt::format("there is no parameter '{}'. {}", name, detail::hint(name, known)));
}

detail::Setting Model::setting(std::string_view name) const {
    const ParameterInfo& declared = parameter(name);
    const std::string_view brackets = name.substr(without_index(name).size());
    if (brackets.empty()) return {&declared};
    if (!declared.is_list) throw StudyError(fmt::format("there is no {}, since {} is no list", name, declared.name));
    const auto index = detail::parse_unsigned(std::string{brackets.substr(1, brackets.size() - 2)});
    if (!index || !brackets.ends_with(']'))
        throw StudyError(fmt::format("'{}' must name one item, as in {}[0]", name, declared.name));
    return {&declared, *index};
}

std::vector<detail::Setting> Model::settings(std::string_view name, const Scenario& scenario) const {
    const ParameterInfo& declared = parameter(name);
    if (!declared.is_list || (!name.ends_with("[*]") && without_index(name) != name)) return {setting(name)};
    std::vector<detail::Setting> each;
    const std::size_t size = detail::items_of(scenario.values.at(declared.name).text).size();
    for (std::size_t i = 0; i < size; ++i) each.push_back({&declared, i});
    if (each.empty())
        throw StudyError(
            fmt::format("{} has no items. Give it a value of the length that it is to have", declared.name));
    return each;
}

Model::RuleCheck Model::rule_check() const {
    if (rules_.empty()) return {};
    // One struct of parameters is reused for all scenarios, so that a file is read only when its path changes.
    return
        [this, values = std::shared_ptr<void>{}, texts = std::vector<std::optional<std::string>>(parameters_.size())](
            const Scenario& scenario) mutable -> const std::string* {
            const UnitInForce unit{defaults_.unit};
            if (!values) values = make_parameters_();
            for (std::size_t i = 0; i < texts.size(); ++i)
                if (const std::string& text = scenario.values.at(parameters_[i].name).text; texts[i] != text)
                    assign(parameters_[i], values.get(), texts[i].emplace(text));
            for (const detail::ParameterRule& rule : rules_)
                if (!rule.holds(values.get())) return &rule.text;
            return nullptr;
        };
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
        if (!setting(name).index && !whole.values.emplace(declared.name, declared.checked(value)).second)
            throw StudyError(fmt::format("{} is given twice", declared.name));
    }
    for (const ParameterInfo& declared : parameters_) {
        const Value& value = whole.values.emplace(declared.name, declared.default_value).first->second;
        if (declared.required && value.text.empty())
            throw StudyError(fmt::format("{} needs a file, since the model has no default for it. Give --{} FILE",
                                         declared.name, plain_name(declared.name)));
    }
    for (const auto& [name, value] : scenario.values)
        if (const detail::Setting item = setting(name); item.index) item.set(whole, item.info().checked(value));
    return whole;
}

std::function<void(Simulation&)> Model::bind(const Scenario& scenario) const {
    const UnitInForce unit{defaults_.unit};
    std::shared_ptr<void> values = make_parameters_();
    for (const ParameterInfo& declared : parameters_)
        assign(declared, values.get(), scenario.values.at(declared.name).text);
    return [call = call_, values](Simulation& simulation) { call(simulation, values.get()); };
}

}  // namespace pucksim
