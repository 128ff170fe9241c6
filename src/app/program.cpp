#include <pucksim/app/program.hpp>

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include <pucksim/app/cluster.hpp>
#include <pucksim/app/files.hpp>
#include <pucksim/debug/debugger.hpp>
#include <pucksim/experiment/records.hpp>
#include <pucksim/input/table.hpp>
#include <pucksim/observe/log.hpp>
#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/draft.hpp>
#include <pucksim/platform/redirect.hpp>
#include <pucksim/platform/stop_signals.hpp>
#include <pucksim/report/csv.hpp>
#include <pucksim/report/study_text.hpp>
#include <pucksim/text/one_line.hpp>

#include "../experiment/worker.hpp"
#include "command_line.hpp"
#include "crash_notice.hpp"
#include "messages.hpp"
#include "observed_run.hpp"
#include "repeat_command.hpp"
#include "replace_file.hpp"
#include "run_watch.hpp"

namespace pucksim {
namespace {

using detail::Descriptor;
using detail::one_line;
using detail::Request;

constexpr int most_failures_shown = 20;

class Program {
public:
    Program(const Model& model, Request request, const ProgramOptions& options, Cluster* cluster)
        : model_(model), request_(std::move(request)), options_(options), cluster_(cluster) {}

    int run() {
        if (!request_.traces_to_compare.empty()) return detail::compare_traces(request_.traces_to_compare);
        detail::check_request(model_, request_);
        if (request_.debug) return debug_one_run();
        if (request_.suggest_warmup) {
            std::cout << suggest_warmup(model_, request_.study, request_.warmup_elements);
            return 0;
        }
        const bool data_on_stdout = request_.has_data_on_standard_output();
        std::optional<detail::Redirect> diverted;
        if (data_on_stdout) diverted.emplace(Descriptor::standard_output, Descriptor::standard_error);
        const StudyResult result = obtain_result(diverted ? diverted->original() : Descriptor::standard_output);
        const StudyResult& all_runs = search_ ? search_->tried : result;
        diverted.reset();

        // The failures and the files come first, so that a mistake in what follows loses nothing.
        report_failures(all_runs);
        has_nothing_new_ = all_runs.failures() > 0 && all_runs.metrics().empty();
        const std::exception_ptr mistake = has_nothing_new_ ? nullptr : conclude(result);
        write(request_.csv, [&](std::ostream& out) { write_csv(out, all_runs); });
        write(request_.wide_csv, [&](std::ostream& out) { write_wide_csv(out, model_, all_runs); });
        write(request_.json, [&](std::ostream& out) { write_json(out, result, findings_); });
        write(request_.html, [&](std::ostream& out) {
            HtmlOptions options = request_.html_options;
            options.findings = findings_;
            // Without the program's folder, since the page goes to other people.
            if (search_) options.findings.command = command_of_best(std::filesystem::path{request_.program}.filename());
            if (search_ && !options.scenario) options.scenario = search_->best;
            write_html(out, model_, result, options);
            std::cerr << detail::replay_warning(result, options);
        });
        if (records_) write_records(result);
        if (data_on_stdout) diverted.emplace(Descriptor::standard_output, Descriptor::standard_error);
        if (!has_nothing_new_) {
            if (request_.check_ties) print_ties(result);
            data_on_stdout ? print_warnings(result) : print_results(result);
            if (mistake) std::rethrow_exception(mistake);
            print_findings(result, data_on_stdout);
        }
        std::cout << one_run_.profile;
        return all_runs.failures() > 0 || result.missing > 0 || !all_written_ ? 1 : 0;
    }

private:
    int debug_one_run() const {
        const detail::Plan plan{model_, request_.study};
        const auto run = [&](Simulation& simulation) {
            std::optional<Log> log;
            if (request_.log) log.emplace(simulation);
            detail::keep_result(simulation);
            plan.functions.front()(simulation);
            std::cout << detail::report_of(detail::result_of_model(simulation), options_);
        };
        debug(run, plan.options_of({0, request_.study.only_replication.value_or(1)}));
        return 0;
    }

    StudyResult obtain_result(int standard_output) {
        if (request_.batches) return run_batches(model_, request_.study, *request_.batches);
        std::optional<Store> store;
        if (request_.store) store.emplace(*request_.store, request_.store_options);
        if (request_.records) records_.emplace(RecordOptions{request_.record_tables, folder_for_records()});
        const bool exports_records = request_.records && !request_.records->empty();
        if (!request_.merge.empty()) {
            if (store)
                for (const std::string& path : request_.merge) store->merge(path);
            StudyResult merged = store ? store->read() : read_stores(request_.merge);
            merged.study.confidence = request_.study.confidence;
            merged.study.require = request_.study.require;
            merged.study.baseline = request_.study.baseline;
            detail::settle_baseline(model_, merged);
            if (exports_records)
                for (const std::string& path : store ? std::vector{*request_.store} : request_.merge)
                    read_records(path, merged, *records_);
            return merged;
        }
        RunOptions running{store ? &*store : nullptr, cluster_};
        if (!request_.rare_metrics) running.metrics = request_.named_metrics();
        running.records = records_ ? &*records_ : nullptr;
        if (request_.is_search())
            return search_.emplace(run_search(model_, request_.search, request_.study, running)).finalists;
        StudyResult result = request_.is_one_run()
                                 ? detail::run_observed(model_, request_, options_, running, standard_output, one_run_)
                                 : run_study(model_, request_.study, running);
        if (store && exports_records) read_records(*request_.store, result, *records_);
        return result;
    }

    /// Returns what a wrong name of a metric threw.
    std::exception_ptr conclude(const StudyResult& result) try {
        if (search_) {
            findings_.search = &*search_;
            findings_.ranking = {*search_, request_.search.metric, request_.search.goal};
            findings_.command = command_of_best(request_.program);
        } else if (!request_.rankings.empty()) {
            const auto& [metric, goal] = request_.rankings.front();
            findings_.ranking = {select_best(result, metric, goal), metric, goal};
        }
        if (!result.study.require.empty()) findings_.verdicts = check_requirements(result);
        if (!result.study.samples.inputs.empty() && !result.study.only_replication)
            findings_.sensitivity =
                analyse_sensitivity(model_, result, detail::metrics_matching(shown_metrics(result), result.metrics()));
        return nullptr;
    } catch (const StudyError&) {
        return std::current_exception();
    }

    /// Those that were asked for or else the outputs, and any that a ranking or a requirement is about.
    std::vector<std::string> shown_metrics(const StudyResult& result) const {
        std::vector<std::string> names;
        if (request_.metrics.empty())
            for (const MetricName& metric : result.metrics())
                if (metric.is_output) names.push_back(metric.name);
        if (request_.metrics.empty() && names.empty())
            names = detail::main_metrics(detail::columns_of(result.scenarios));
        for (std::string& name : request_.named_metrics()) names.push_back(std::move(name));
        return names;
    }

    std::string command_of_best(const std::string& program) const {
        const StudyResult& finalists = search_->finalists;
        if (!search_->best) return {};
        return detail::RepeatCommand{model_, program, finalists.study, finalists[*search_->best].scenario}.of_first(
            finalists.study.replications);
    }

    void print_findings(const StudyResult& result, bool in_brief) const {
        if (search_) {
            if (!in_brief) std::cout << search_table(*search_, request_.metrics);
            if (search_->best)
                std::cout << "To run it: " << findings_.command << '\n';
            else if (in_brief)
                std::cout << "No answer was found.\n";
            return;
        }
        if (!in_brief && !findings_.sensitivity.empty())
            std::cout << sensitivity_table(result.study, findings_.sensitivity);
        if (!result.study.require.empty()) std::cout << '\n' << detail::requirements_text(result);
        for (const auto& [metric, best] : request_.rankings)
            std::cout << '\n' << detail::ranking_text(result, metric, best);
    }

    /// Beside where they are going, since the folder for temporary files may be small.
    std::filesystem::path folder_for_records() const {
        const std::string& path = request_.records->empty() ? *request_.store : *request_.records;
        return path == "-" || detail::is_stream(path) ? "" : detail::destination_of(path).parent_path();
    }

    /// The first table goes into the file that was named, and each other into one beside it.
    void write_records(const StudyResult& result) {
        const std::string& path = *request_.records;
        if (path.empty()) return;
        std::vector<std::string> tables;
        attempt([&] {
            for (std::size_t i = 0; i < result.scenarios.size(); ++i)
                for (const Replication& run : result.scenarios[i].replications)
                    if (!run.failed() && !records_->has(i, run.number))
                        throw std::runtime_error(fmt::format(
                            "{} is not written, as runs were made without --records or with other tables, such as "
                            "replication {} of scenario '{}'. Run the study again with --records",
                            path, run.number, result.scenarios[i].scenario.name));
            if (!has_nothing_new_) tables = records_->tables(result);
            if (tables.empty()) throw std::runtime_error("no run has records to write");
            if (tables.size() > 1 && (path == "-" || detail::is_stream(path)))
                throw std::runtime_error(
                    fmt::format("{} has only the first of the tables {}. Choose with --records-table", path,
                                fmt::join(tables, ", ")));
        });
        for (const std::string& table : tables) {
            std::filesystem::path file = path;
            if (table != tables.front()) {
                if (path == "-" || detail::is_stream(path)) return;
                const std::string name = boost::replace_all_copy(table, "/", "%2F");
                file.replace_filename(file.stem().string() + '.' + name + file.extension().string());
                fmt::print(stderr, "The table '{}' is in {}.\n", one_line(table), one_line(file.string()));
            }
            write(file.string(), [&](std::ostream& out) {
                detail::check_not_an_input(model_, request_, file.string());
                records_->write_csv(out, result, table);
            });
        }
    }

    void report_failures(const StudyResult& result) const {
        int shown = 0;
        for (const ScenarioResult& scenario : result.scenarios)
            for (const Replication& run : scenario.replications)
                if (run.failed() && shown++ < most_failures_shown)
                    fmt::print(stderr, "{}: replication {} of scenario '{}' failed: {}\n  To repeat it: {}\n",
                               model_.name(), run.number, one_line(scenario.scenario.name), one_line(run.error),
                               detail::RepeatCommand{model_, request_.program, result.study, scenario.scenario}.of(
                                   run.number));
        if (shown > most_failures_shown)
            fmt::print(stderr, "... and {} more failed. --json and --store have them all.\n",
                       shown - most_failures_shown);
    }

    void write(const std::optional<std::string>& path, const std::function<void(std::ostream&)>& contents) {
        attempt([&] {
            if (path && has_nothing_new_ && detail::has_contents(*path))
                throw std::runtime_error(*path + " is left as it was, since every run failed");
            if (path) path == "-" ? contents(std::cout) : detail::replace_file(*path, contents);
        });
    }

    /// One output that cannot be written does not cost the others.
    void attempt(const std::function<void()>& writing) {
        try {
            writing();
        } catch (const std::runtime_error& problem) {
            fmt::print(stderr, "{}: {}\n", model_.name(), one_line(problem.what()));
            all_written_ = false;
        }
    }

    void print_warnings(const StudyResult& result) const {
        for (const std::string& warning : warnings(result)) std::cout << "Warning: " << one_line(warning) << '\n';
        if (!request_.metrics.empty()) detail::metrics_matching(request_.metrics, result.metrics());
    }

    void print_results(const StudyResult& result) const {
        if (search_) return;
        try {
            const bool is_plain = result.study.require.empty() && result.study.samples.inputs.empty();
            std::cout << (one_run_.report ? *one_run_.report
                                          : study_table(result, is_plain ? request_.metrics : shown_metrics(result)));
        } catch (const StudyError&) {
            std::cout << result;
            throw;
        }
    }

    void print_ties(const StudyResult& result) const {
        std::vector<std::string> metrics;
        try {
            metrics = detail::metrics_matching(request_.metrics, result.metrics());
        } catch (const StudyError&) {
            return;  // A wrong name is refused after the results have been printed.
        }
        std::cout << check_ties(model_, result, metrics) << '\n';
    }

    const Model& model_;
    Request request_;
    const ProgramOptions& options_;
    Cluster* cluster_;
    std::optional<StudyRecords> records_;
    std::optional<SearchResult> search_;
    Findings findings_;
    detail::OneRun one_run_;
    bool all_written_ = true;
    bool has_nothing_new_ = false;
};

/// Joins the other ranks, if there are any. They are joined even if the command is wrong, since they wait for this one.
Request join_and_parse(std::optional<Cluster>& cluster, const Model& model, int argc, const char* const* argv) {
    std::optional<Request> request;
    try {
        request = detail::parse_command_line(model, argc, argv);
    } catch (...) {
        if (detail::mpi::is_built_in()) cluster.emplace();
        throw;
    }
    const bool is_own_share = request->study.shard.count > 1 && !detail::mpi::is_built_in();
    if (request->answer.empty() && !is_own_share) cluster.emplace();
    return std::move(*request);
}

int run_in(std::optional<Cluster>& cluster, const Model& declared, int argc, const char* const* argv,
           const ProgramOptions& options) {
    const std::string obstacle = detail::obstacle_to_processes();  // Before MPI opens files and starts threads.
    Request request = join_and_parse(cluster, declared, argc, argv);
    // The launcher has already shared out the cores.
    if (cluster && cluster->size() > 1 && request.study.jobs == 0) request.study.jobs = 1;
    Model model = detail::with_crash_notices(declared, request);
    detail::RunWatch watch{request, obstacle};
    model.supervise(watch);
    if (cluster && !cluster->leads()) {
        std::optional<detail::Redirect> diverted;
        if (request.has_data_on_standard_output())
            diverted.emplace(Descriptor::standard_output, Descriptor::standard_error);
        cluster->help(model, request.study);
        return 0;
    }
    if (!detail::mpi::is_built_in() || detail::mpi::launched().rank == 0) std::cout << request.answer;
    const int status =
        request.answer.empty() ? Program{model, std::move(request), options, cluster ? &*cluster : nullptr}.run() : 0;
    if (!std::cout.flush())
        throw std::runtime_error("standard output cannot be written: " + std::generic_category().message(errno));
    return status;
}

}  // namespace

int run_program(const Model& model, int argc, const char* const* argv, const ProgramOptions& options) {
    detail::survive_file_size_limit();
    std::optional<Cluster> cluster;
    const auto complain = [&](const std::exception& problem, int status) {
        // What is wrong with the command is wrong on every rank. If it is only here, the others do the work.
        if (cluster && !cluster->leads()) {
            cluster->leave(detail::cause_of(problem));
            return 0;
        }
        std::cout.flush();
        fmt::print(stderr, "{}: {}\n", model.name(), one_line(detail::cause_of(problem)));
        return status;
    };
    try {
        return run_in(cluster, model, argc, argv, options);
    } catch (const detail::Stopped&) {
        detail::StopSignals::obey();
    } catch (const NotRepeatable& problem) {
        return complain(problem, 1);
    } catch (const StudyError& problem) {
        return complain(problem, 2);
    } catch (const InputError& problem) {
        return complain(problem, 2);
    } catch (const std::exception& problem) {
        return complain(problem, 1);
    }
}

}  // namespace pucksim
