#include <fmt/format.h>

#include <filesystem>

#include "command_line.hpp"
#include "repeat_command.hpp"
#include "replace_file.hpp"

namespace pucksim::detail {
namespace {

void check_combination(const Request& request) {
    const auto forbid = [](bool together, const char* rule) {
        if (together) throw StudyError(rule);
    };
    const Study& study = request.study;
    const bool merging = !request.merge.empty();
    const bool sharded = study.shard.count > 1;
    forbid(request.outputs_to_standard_output() > 1, "two outputs cannot both go to standard output");
    forbid(request.is_search() &&
               (request.follows_one_run() || request.records || request.batches || request.suggest_warmup),
           "--search does not go with --debug, --log, --trace, --profile, --records, --batches or --suggest-warmup. "
           "Add them to the command that it prints for its answer");
    forbid(request.is_search() && merging,
           "--merge runs nothing, so it does not go with --search. --store carries a search on");
    forbid(!study.samples.inputs.empty() && (request.batches || request.suggest_warmup),
           "--sample does not go with --batches or --suggest-warmup");
    forbid(request.follows_one_run() && (!request.is_one_run() || request.batches || request.suggest_warmup ||
                                         merging || request.store || sharded),
           "--debug, --log, --trace and --profile follow one run, with no store. Choose it with --replication K and "
           "--scenario NAME, or one value of each parameter");
    forbid(request.debug && (request.csv || request.wide_csv || request.json || request.trace || request.profile ||
                             request.check_ties),
           "--debug may start its run many times, so it does not go with files, --profile or --check-ties");
    const TraceOptions& trace = request.trace_options;
    forbid(!request.trace && (request.trace_format || trace.from > 0 || trace.until != Time::never() ||
                              !trace.pucks.empty() || !trace.elements.empty()),
           "the options of a trace need --trace FILE");
    const HtmlOptions& page = request.html_options;
    forbid(!request.html && (page.scenario || page.replication || page.from > 0 || page.until != Time::never() ||
                             !page.follow.empty()),
           "the options of a replay need --html FILE");
    forbid(!request.html && (page.source || page.picture), "--html-source and --map-picture need --html FILE");
    forbid(request.html && (request.debug || request.suggest_warmup),
           "--html does not go with --debug or --suggest-warmup");
    forbid(!request.records && !request.record_tables.empty(), "--records-table needs --records");
    forbid(request.records == "" && !request.store, "--records needs a file, or a --store to go into");
    forbid(request.records && (request.debug || request.batches || request.suggest_warmup),
           "--records does not go with --debug, --batches or --suggest-warmup");
    forbid(trace.from >= trace.until, "--trace-from must be before --trace-until");
    forbid(request.batches && (request.store || merging || request.check_ties || request.suggest_warmup || sharded ||
                               !study.precision.empty()),
           "--batches does not go with --store, --merge, --shard, --precision, --check-ties or --suggest-warmup");
    forbid(request.suggest_warmup && (request.store || merging || request.check_ties || sharded || request.csv ||
                                      request.wide_csv || request.json),
           "--suggest-warmup only prints its advice, so it does not go with files, --shard or --check-ties");
    forbid(request.suggest_warmup && !request.metrics.empty(),
           "--suggest-warmup does not go with --metric. Name the elements after it, as in --suggest-warmup 'NAME*'");
    forbid((request.batches || request.suggest_warmup) && study.until_time() == Time::never(),
           "--batches and --suggest-warmup need --until");
    forbid(merging && (request.check_ties || sharded),
           "--merge runs nothing, so it does not go with --check-ties or --shard");
    forbid(sharded && !request.store && !request.csv && !request.wide_csv && !request.json && !request.records,
           "the runs of a --shard would be lost. Give it a --store");
}

/// A sampled parameter cannot also be given a value, unless it is a list. The value of a list gives its length and the
/// items that are not sampled.
void check_samples(const Model& model, const Study& study) {
    if (study.samples.inputs.empty()) return;
    for (const Scenario& scenario : study.scenarios)
        for (const auto& [name, value] : scenario.values)
            if (const ParameterInfo& parameter = model.parameter(name);
                !parameter.is_list && is_sampled(model, study, parameter))
                throw StudyError(fmt::format("{} is sampled, so it cannot be given a value as well", parameter.name));
}

/// The stores and the files that the command reads.
std::vector<std::string> files_in_use(const Model& model, const Request& request) {
    std::vector<std::string> others = request.merge;
    for (const auto& path : {request.store, request.scenario_file})
        if (path) others.push_back(*path);
    for (const ParameterInfo& parameter : model.parameters()) {
        if (parameter.kind != ParameterInfo::Kind::file) continue;
        for (const Scenario& scenario : request.study.scenarios)
            if (scenario.values.contains(parameter.name)) others.push_back(scenario.values.at(parameter.name).text);
        for (const Sweep& sweep : request.study.sweeps)
            if (&model.parameter(sweep.parameter) == &parameter)
                for (const Value& value : sweep.values) others.push_back(value.text);
        for (const std::string& range : request.search.ranges)
            if (plain_name(range).starts_with(plain_name(parameter.name) + '='))
                for (const Value& value : parse_sweep(range).values) others.push_back(value.text);
    }
    return others;
}

/// Whether the path is the same file as one of the others, even by way of a symbolic or a hard link.
bool is_among(const std::string& path, const std::vector<std::string>& others) {
    return std::any_of(others.begin(), others.end(), [&](const std::string& other) {
        std::error_code absent;
        return !other.empty() && !std::filesystem::is_other(other) &&
               (destination_of(other) == destination_of(path) || std::filesystem::equivalent(other, path, absent));
    });
}

/// Whether the path is one of the files that SQLite keeps beside a database, and needs for recovery after a crash.
bool is_side_file(const std::string& path, const Request& request) {
    const std::string place = destination_of(path);
    for (const std::string_view ending : {"-journal", "-wal", "-shm"}) {
        if (!place.ends_with(ending)) continue;
        const std::string owner = place.substr(0, place.size() - ending.size());
        return (request.store && is_among(owner, {*request.store})) ||
               (std::filesystem::is_regular_file(owner) && kind_of_file(owner) == OutputKind::database);
    }
    return false;
}

/// Checks before anything runs that every output can be written, and would replace only an earlier output of its kind.
void check_outputs(const Model& model, const Request& request) {
    std::vector<std::string> others = files_in_use(model, request);
    // A store that exists is judged by its contents when it is opened.
    if (request.store && !std::filesystem::exists(*request.store))
        check_extension(*request.store, OutputKind::database);
    for (const auto& [option, kind] : output_options) {
        const std::optional<std::string>& path = request.*option;
        if (!path || path == "-" || (kind == OutputKind::records && path == "")) continue;
        const bool is_file = !std::filesystem::is_other(*path);
        if (is_file && is_among(*path, others))
            throw StudyError(
                fmt::format("{} is used for something else in this command, and would be overwritten", *path));
        if (is_file && is_side_file(*path, request))
            throw StudyError(fmt::format("{} is a name that SQLite needs beside a store. Choose another", *path));
        check_replaceable(*path, kind);
        others.push_back(*path);
    }
}

}  // namespace

std::vector<std::string> Request::named_metrics() const {
    std::vector<std::string> names = metrics;
    for (const auto& [metric, best] : rankings) names.push_back(metric);
    for (const MetricLimit& required : study.require) names.push_back(required.metric);
    for (const Precision& precision : study.precision) names.push_back(precision.metric);
    return names;
}

int Request::outputs_to_standard_output() const {
    return static_cast<int>(
        std::ranges::count_if(output_options, [this](const auto& output) { return this->*output.first == "-"; }));
}

bool Request::is_one_run() const {
    const auto has_one = [](const Sweep& sweep) { return sweep.values.size() == 1; };
    return !is_search() && study.scenarios.size() == 1 &&
           std::all_of(study.sweeps.begin(), study.sweeps.end(), has_one) &&
           (study.only_replication || study.replications == 1) && study.precision.empty();
}

void check_not_an_input(const Model& model, const Request& request, const std::string& path) {
    if (is_among(path, files_in_use(model, request)))
        throw std::runtime_error(path + " is left as it was, since this command reads it");
}

void check_request(const Model& model, const Request& request) {
    check_combination(request);
    check_samples(model, request.study);
    check_outputs(model, request);
    if (request.html)
        check_html(model, request.merge.empty() && !request.is_search() ? &request.study : nullptr,
                   request.html_options);
}

}  // namespace pucksim::detail
