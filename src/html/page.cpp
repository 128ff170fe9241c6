#include <pucksim/html/page.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ostream>

#include <pucksim/experiment/plan.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

#include "data.hpp"
#include "focus.hpp"
#include "shell.hpp"

namespace pucksim {
namespace {

struct ChosenRun {
    const ScenarioResult* scenario = nullptr;
    const Replication* run = nullptr;
};

[[noreturn]] void refuse_replication(std::uint64_t number) {
    throw StudyError(fmt::format("the study has no replication {} to replay", number));
}

ChosenRun choose_run(const StudyResult& result, const HtmlOptions& options) {
    std::optional<std::string> name = options.scenario;
    if (!name && options.findings.ranking) name = options.findings.ranking->best;
    const ScenarioResult* named = name ? &result[*name] : nullptr;
    for (const ScenarioResult& scenario : result.scenarios) {
        if (named != nullptr && named != &scenario) continue;
        for (const Replication& run : scenario.replications) {
            const std::uint64_t number = detail::number_of(result, run);
            if (options.replication.value_or(number) == number) return {&scenario, &run};
        }
    }
    if (options.replication) refuse_replication(*options.replication);
    return {};
}

}  // namespace

std::string detail::embedded(const Json& data) {
    return boost::replace_all_copy(data.dump(-1, ' ', true, Json::error_handler_t::replace), "<", "\\u003c");
}

void detail::check_html(const Model& model, const Study* study, const HtmlOptions& options) {
    page_shell();
    if (options.from >= options.until) throw StudyError("the replay must begin before it ends");
    if (options.picture) picture_data(*options.picture);
    if (study == nullptr) return;
    if (options.from > 0 && options.from >= study->until_time())
        throw StudyError(fmt::format("the replay would begin at {}, but the run ends at {}", to_string(options.from),
                                     to_string(study->until_time())));
    if (options.scenario) Plan{model, *study}.empty_result()[*options.scenario];
    if (options.replication && study->precision.empty() &&
        (study->only_replication ? options.replication != study->only_replication
                                 : *options.replication > study->replications))
        refuse_replication(*options.replication);
}

std::string detail::replay_warning(const StudyResult& result, const HtmlOptions& options) {
    const Replication* run = choose_run(result, options).run;
    if (run == nullptr || run->failed()) return {};
    for (const std::string& pattern : options.follow)
        if (!Focus::is_for_pucks(pattern) &&
            std::ranges::none_of(*run->metrics, [&](const MetricName& one) { return matches(pattern, one.element()); }))
            return fmt::format(
                "Warning: the replay was to follow '{}', but no element or group with figures has that "
                "name. To follow pucks, give a label such as 'truck#3' or 'truck#*'.\n",
                one_line(pattern));
    if (result.batches || !((*run)["end_time"] < double{options.from})) return {};
    return fmt::format("Warning: the page has no replay. It would begin at {}, but the run ended at {:.10g}.\n",
                       to_string(options.from), (*run)["end_time"]);
}

void write_html(std::ostream& out, const Model& model, const StudyResult& result, const HtmlOptions& options) {
    detail::check_html(model, nullptr, options);
    const auto [scenario, run] = choose_run(result, options);
    detail::Json data{{"study", detail::study_data(model, result, options, scenario)},
                      {"replay", nullptr},
                      {"noReplay", "the study has no run to replay"}};
    try {
        if (run != nullptr) data["replay"] = detail::replay_data(model, result, scenario->scenario, *run, options);
    } catch (const std::runtime_error& problem) {
        data["noReplay"] = problem.what();
    }
    detail::hide_folders(data);
    data["picture"] = options.picture ? detail::picture_data(*options.picture) : detail::Json{};
    constexpr std::string_view marker = "{{data}}";
    const std::string_view shell = detail::page_shell();
    const std::size_t place = shell.find(marker);
    out << shell.substr(0, place) << detail::embedded(data) << shell.substr(place + marker.size());
}

}  // namespace pucksim
