#include <pucksim/experiment/model.hpp>

#include <fmt/format.h>

#include <set>

namespace pucksim {

using detail::ParameterInfo;
using detail::plain_name;

const ParameterInfo& Model::parameter(std::string_view name) const {
    std::vector<std::string> known;
    for (const ParameterInfo& candidate : parameters_) {
        if (plain_name(candidate.name) == plain_name(name)) return candidate;
        known.push_back(candidate.name);
    }
    throw StudyError(fmt::format("{} has no parameter '{}'. {}", name_, name, detail::hint(name, known)));
}

void Model::check() const {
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
    for (const ParameterInfo& declared : parameters_) whole.values.emplace(declared.name, declared.default_value);
    return whole;
}

std::function<void(Simulation&)> Model::bind(const Scenario& scenario) const {
    std::shared_ptr<void> values = make_parameters_();
    for (const ParameterInfo& declared : parameters_) {
        const std::string& text = scenario.values.at(declared.name).text;
        if (declared.kind != ParameterInfo::Kind::file || !text.empty()) declared.assign(values.get(), text);
    }
    const std::function function = [call = call_, values](Simulation& simulation) { call(simulation, values.get()); };
    return wrapper_ ? wrapper_(scenario, function) : function;
}

}  // namespace pucksim
