#include "repeat_command.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include <pucksim/platform/launch.hpp>
#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {

std::string shell_word(const std::string& text) {
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) ||
               std::string_view{"_-+=.,/:"}.find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return text;
    if (one_line(text) == text) return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
    // In $'...' the shell reads back the escapes that keep control characters off the terminal.
    return "$'" + one_line(boost::replace_all_copy(boost::replace_all_copy(text, "\\", R"(\\)"), "'", R"(\')")) + "'";
}

std::string program_words(const std::string& program) {
    return (is_source(program) ? "pucksim run " : "") + shell_word(program);
}

bool is_sampled(const Model& model, const Study& study, const ParameterInfo& parameter) {
    return std::ranges::any_of(study.samples.inputs, [&](const UncertainInput& input) {
        return &model.parameter(input.parameter) == &parameter;
    });
}

std::string RepeatCommand::of_first(std::uint64_t count) const {
    return fmt::format("{}s {}{}", before.substr(0, before.size() - 1), count, after);
}

RepeatCommand::RepeatCommand(const Model& model, const std::string& program, const Study& study,
                             const Scenario& scenario)
    : before(fmt::format("{} --seed {} --replication ", program_words(program), study.seed)) {
    for (const UncertainInput& input : study.samples.inputs) after += " --sample " + shell_word(input.text());
    if (!after.empty()) after += fmt::format(" --samples {}", study.samples.count);
    if (!after.empty() && study.samples.runs_each > 1)
        after += fmt::format(" --replications {}", study.samples.runs_each);
    const Study& usual = model.defaults();
    if (study.warmup_time() != usual.warmup_time()) after += " --warmup " + to_string(study.warmup_time());
    if (study.until_time() != usual.until_time()) after += " --until " + to_string(study.until_time());
    // If the model has default scenarios or sweeps, the command must give every value in order to pick out one
    // scenario.
    const bool needs_all =
        !usual.sweeps.empty() || usual.scenarios.size() != 1 || !usual.scenarios.front().values.empty();
    for (const ParameterInfo& parameter : model.parameters()) {
        const auto value = scenario.values.find(parameter.name);
        if (value == scenario.values.end() || (value->second == parameter.default_value && !needs_all)) continue;
        if (!parameter.is_list && is_sampled(model, study, parameter)) continue;
        const std::string& text = value->second.text;
        after +=
            fmt::format(" --{}{}{}", plain_name(parameter.name), text.starts_with('-') ? "=" : " ", shell_word(text));
    }
}

}  // namespace pucksim::detail
