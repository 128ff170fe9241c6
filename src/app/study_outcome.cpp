#include "study_outcome.hpp"

#include <pucksim/experiment/plan.hpp>
#include <pucksim/report/study_text.hpp>

#include "repeat_command.hpp"
#include "replace_file.hpp"

namespace pucksim::detail {
namespace {

bool exports_records(const Request& request) { return request.records && !request.records->empty(); }

/// The rows wait in the folder that they are going to, since the folder for temporary files may be small.
std::filesystem::path folder_for_records(const Request& request) {
    const std::string& path = exports_records(request) ? *request.records : *request.store;
    return is_stream(path) ? "" : destination_of(path).parent_path();
}

}  // namespace

StudyOutcome::StudyOutcome(const Model& of_model, const Request& of_request, const ProgramOptions& options,
                           Cluster* cluster, int standard_output)
    : model(of_model), request(of_request) {
    result = obtain_result(options, cluster, standard_output);
    every_run_failed = all_runs().failures() > 0 && all_runs().metrics().empty();
    try {
        if (!every_run_failed) make_findings();
    } catch (const StudyError&) {
        unknown_metric = std::current_exception();
    }
}

StudyResult StudyOutcome::obtain_result(const ProgramOptions& options, Cluster* cluster, int standard_output) {
    if (request.batches) return run_batches(model, request.study, *request.batches);
    std::optional<Store> store;
    if (request.store) store.emplace(*request.store, request.store_options);
    if (request.records) records.emplace(RecordOptions{request.record_tables, folder_for_records(request)});
    if (!request.merge.empty()) return merge_stores(store);
    RunOptions run_options{store ? &*store : nullptr, cluster};
    if (!request.rare_metrics) run_options.metrics = request.named_metrics();
    run_options.records = records ? &*records : nullptr;
    if (request.is_search())
        return search.emplace(run_search(model, request.search, request.study, run_options)).finalists;
    StudyResult made = request.is_one_run()
                           ? run_observed(model, request, options, run_options, standard_output, one_run)
                           : run_study(model, request.study, run_options);
    if (store && exports_records(request)) read_records(*request.store, made, *records);
    return made;
}

StudyResult StudyOutcome::merge_stores(std::optional<Store>& store) {
    if (store)
        for (const std::string& path : request.merge) store->merge(path);
    StudyResult merged = store ? store->read() : read_stores(request.merge);
    merged.study.confidence = request.study.confidence;
    merged.study.require = request.study.require;
    merged.study.baseline = request.study.baseline;
    settle_baseline(model, merged);
    if (exports_records(request))
        for (const std::string& path : store ? std::vector{*request.store} : request.merge)
            read_records(path, merged, *records);
    return merged;
}

void StudyOutcome::make_findings() {
    if (search) {
        findings.search = &*search;
        findings.ranking = {*search, request.search.metric, request.search.goal};
        findings.command = command_of_best(request.program);
    } else if (!request.rankings.empty()) {
        const auto& [metric, goal] = request.rankings.front();
        findings.ranking = {select_best(result, metric, goal), metric, goal};
    }
    if (!result.study.require.empty()) findings.verdicts = check_requirements(result);
    if (!result.study.samples.inputs.empty() && !result.study.only_replication)
        findings.sensitivity = analyse_sensitivity(model, result, metrics_matching(shown_metrics(), result.metrics()));
}

std::vector<std::string> StudyOutcome::shown_metrics() const {
    std::vector<std::string> names;
    if (request.metrics.empty())
        for (const MetricName& metric : result.metrics())
            if (metric.is_output) names.push_back(metric.name);
    if (request.metrics.empty() && names.empty()) names = main_metrics(columns_of(result.scenarios));
    for (std::string& name : request.named_metrics()) names.push_back(std::move(name));
    return names;
}

std::string StudyOutcome::command_of_best(const std::string& program) const {
    const StudyResult& finalists = search->finalists;
    if (!search->best) return {};
    return RepeatCommand{model, program, finalists.study, finalists[*search->best].scenario}.of_first(
        finalists.study.replications);
}

}  // namespace pucksim::detail
