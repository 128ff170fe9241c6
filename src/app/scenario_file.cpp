// When toml++ is used as headers only, a bad file can fail its assertions, which under NDEBUG is undefined behaviour.
// These two lines turn the assertions off safely.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>

#include <pucksim/app/files.hpp>
#include <pucksim/input/file_text.hpp>

namespace pucksim {
namespace {

using detail::ParameterInfo;

[[noreturn]] void refuse(const std::string& path, const toml::source_region& where, std::string_view problem) {
    throw StudyError(fmt::format("{}, line {}: {}", path, where.begin.line, problem));
}

Value value_of(const toml::node& node, const ParameterInfo& parameter, const std::string& path) {
    if (const auto* flag = node.as_boolean()) return parameter.checked(flag->get());
    if (const auto* whole = node.as_integer()) return parameter.checked(whole->get());
    if (const auto* real = node.as_floating_point()) return parameter.checked(real->get());
    if (const auto* items = node.as_array(); items != nullptr && parameter.is_list) {
        std::string list;
        for (const toml::node& item : *items)
            list += (list.empty() ? "" : ",") + value_of(item, parameter.item(), path).text;
        return parameter.checked(list);
    }
    const auto* text = node.as_string();
    if (text == nullptr)
        throw StudyError(
            fmt::format("{} must be {}. For several values, use a sweep", parameter.name, parameter.expectation()));
    if (parameter.kind != ParameterInfo::Kind::file || text->get().empty()) return parameter.checked(text->get());
    return (std::filesystem::path{path}.parent_path() / text->get()).string();
}

Scenario scenario_of(std::string_view name, const toml::node& node, const Model& model, const std::string& path) {
    if (!node.is_table())
        refuse(path, node.source(), fmt::format("'{}' is in no scenario. Put it under a heading such as [base]", name));
    Scenario scenario{std::string{name}};
    for (const auto& [key, value] : *node.as_table()) {
        try {
            if (value.is_table())
                throw StudyError(fmt::format("a name with a dot needs quotes, as in [\"{}.{}\"]", name, key.str()));
            const ParameterInfo parameter = model.setting(key.str()).info();
            if (!scenario.values.emplace(parameter.name, value_of(value, parameter, path)).second)
                throw StudyError(fmt::format("{} is given twice", parameter.name));
        } catch (const StudyError& problem) {
            refuse(path, value.source(), fmt::format("scenario '{}': {}", name, problem.what()));
        }
    }
    return scenario;
}

/// Only comments may have letters that could not be decoded.
void refuse_lost_letters(const toml::table& table, const std::string& path, const std::string& fault) {
    for (const auto& [key, value] : table) {
        for (const std::string_view text : {key.str(), value.value_or(std::string_view{})})
            if (detail::has_lost_letters(text))
                refuse(path, key.source(), fmt::format("'{}' cannot be decoded, since {}", text, fault));
        if (value.is_table()) refuse_lost_letters(*value.as_table(), path, fault);
    }
}

}  // namespace

std::vector<Scenario> read_scenarios(const std::string& path, const Model& model, const std::string& encoding) {
    const detail::DecodedText decoded = detail::decode(detail::read_bytes(path), path, encoding);
    toml::table file;
    try {
        file = toml::parse(decoded.text);
    } catch (const toml::parse_error& problem) {
        refuse(path, problem.source(),
               fmt::format("{}. This is TOML: write numbers as 1.5, and text in quotes{}", problem.description(),
                           decoded.fault.empty() ? "" : ". Also, " + decoded.fault));
    }
    if (!decoded.fault.empty()) refuse_lost_letters(file, path, decoded.fault);
    if (file.empty()) throw StudyError(fmt::format("{} has no scenario. Each is a table, such as [base]", path));
    if (file.size() > Study::most_scenarios) throw StudyError(fmt::format("{} has more than 100,000 scenarios", path));

    // A TOML table has no order, but the first scenario is the one that the others are compared with.
    std::map<toml::source_position, Scenario> in_order;
    for (const auto& [name, node] : file)
        in_order.emplace(name.source().begin, scenario_of(name.str(), node, model, path));
    std::vector<Scenario> scenarios;
    scenarios.reserve(in_order.size());
    for (auto& [position, scenario] : in_order) scenarios.push_back(std::move(scenario));
    return scenarios;
}

}  // namespace pucksim
