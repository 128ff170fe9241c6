#include <pucksim/app/program.hpp>

#include <fmt/ostream.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include <pucksim/app/cluster.hpp>
#include <pucksim/app/files.hpp>
#include <pucksim/input/table.hpp>
#include <pucksim/observe/log.hpp>
#include <pucksim/report/csv.hpp>
#include <pucksim/report/study_text.hpp>
#include <pucksim/report/text.hpp>

#include "command_line.hpp"
#include "progress_bar.hpp"

namespace pucksim {
namespace {

using detail::Request;

constexpr int most_failures_shown = 20;

bool is_one_run(const Study& study) {
    const auto has_one = [](const Sweep& sweep) { return sweep.values.size() == 1; };
    return study.scenarios.size() == 1 && std::all_of(study.sweeps.begin(), study.sweeps.end(), has_one) &&
           (study.only_replication || study.replications == 1) && study.precision.empty();
}

void check_combination(const Request& request) {
    const auto forbid = [](bool together, const char* rule) {
        if (together) throw StudyError(rule);
    };
    const Study& study = request.study;
    const bool merging = !request.merge.empty();
    const bool sharded = study.shard.count > 1;
    forbid(request.csv == "-" && request.json == "-", "--csv and --json cannot both go to standard output");
    forbid(request.log && (!is_one_run(study) || request.batches || request.suggest_warmup || merging || request.store),
           "--log follows one run, with no store. Choose it with --replication K and one value of each parameter");
    forbid(request.batches && (request.store || merging || request.check_ties || request.suggest_warmup || sharded ||
                               !study.precision.empty()),
           "--batches does not go with --store, --merge, --shard, --precision, --check-ties or --suggest-warmup");
    forbid(request.suggest_warmup &&
               (request.store || merging || request.check_ties || sharded || request.csv || request.json),
           "--suggest-warmup only prints its advice, so it does not go with files, --shard or --check-ties");
    forbid((request.batches || request.suggest_warmup) && study.until_time() == Time::never(),
           "--batches and --suggest-warmup need --until");
    forbid(merging && (request.check_ties || sharded),
           "--merge runs nothing, so it does not go with --check-ties or --shard");
    forbid(sharded && !request.store && !request.csv && !request.json,
           "the runs of a --shard would be lost. Give it a --store");
}

/// Before anything runs: every output can be written, and would replace no input, no store and no other output.
void check_outputs(const Model& model, const Request& request) {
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
    }
    const auto place_of = [](const std::string& path) {
        return std::filesystem::weakly_canonical(std::filesystem::current_path() / path);
    };
    for (const auto& path : {request.csv, request.json}) {
        if (!path || path == "-") continue;
        detail::check_writable(*path);
        if (std::filesystem::is_other(std::filesystem::status(*path))) continue;
        for (const std::string& other : others)
            if (place_of(other) == place_of(*path))
                throw StudyError(
                    fmt::format("{} is used for something else in this command, and would be overwritten", *path));
        others.push_back(*path);
    }
}

/// While this exists, whatever is printed goes to standard error, so that standard output can carry data alone.
class DivertedOutput {
public:
    DivertedOutput() { redirect(STDERR_FILENO); }
    DivertedOutput(const DivertedOutput&) = delete;
    DivertedOutput& operator=(const DivertedOutput&) = delete;
    ~DivertedOutput() {
        redirect(original_);
        close(original_);
    }

private:
    static void redirect(int to) {
        std::cout.flush();
        std::fflush(stdout);
        dup2(to, STDOUT_FILENO);
    }

    int original_ = dup(STDOUT_FILENO);
};

class Program {
public:
    Program(const Model& model, Request request, const ProgramOptions& options, Cluster& cluster)
        : model_(model), request_(std::move(request)), options_(options), cluster_(cluster) {}

    int run() {
        check_combination(request_);
        check_outputs(model_, request_);
        if (request_.suggest_warmup) {
            std::cout << suggest_warmup(model_, request_.study);
            return 0;
        }
        const bool data_on_stdout = request_.csv == "-" || request_.json == "-";
        std::optional<DivertedOutput> diverted;
        if (data_on_stdout) diverted.emplace();
        const StudyResult result = obtain_result();
        diverted.reset();

        // The failures and the files come first, so that a mistake in what follows loses nothing.
        report_failures(result);
        write(request_.csv, [&](std::ostream& out) { write_csv(out, result); });
        write(request_.json, [&](std::ostream& out) { write_json(out, result); });
        if (data_on_stdout) {
            diverted.emplace();
            for (const std::string& warning : warnings(result)) std::cout << "Warning: " << warning << '\n';
        } else {
            print_results(result);
        }
        print_analysis(result);
        return result.failures() > 0 || result.missing > 0 || !all_written_ ? 1 : 0;
    }

private:
    StudyResult obtain_result() {
        if (request_.batches) return run_batches(model_, request_.study, *request_.batches);
        std::optional<Store> store;
        if (request_.store) store.emplace(*request_.store, request_.store_options);
        if (!request_.merge.empty()) {
            if (store)
                for (const std::string& path : request_.merge) store->merge(path);
            StudyResult merged = store ? store->read() : read_stores(request_.merge);
            merged.study.confidence = request_.study.confidence;
            return merged;
        }
        detail::ProgressBar bar;
        RunOptions running{store ? &*store : nullptr, cluster_.size() > 1 ? &cluster_ : nullptr};
        running.progress = [&](std::uint64_t done, std::uint64_t total) { bar.show(done, total); };
        if (request_.log) running.attach = [](Simulation& simulation) { return std::make_shared<Log>(simulation); };
        if (is_one_run(request_.study)) {
            running.progress = nullptr;
            running.on_result = [this](const Result& result) { only_run_ = result; };
        }
        return run_study(model_, request_.study, running);
    }

    void report_failures(const StudyResult& result) const {
        int shown = 0;
        for (const ScenarioResult& scenario : result.scenarios)
            for (const Replication& run : scenario.replications)
                if (run.failed() && shown++ < most_failures_shown)
                    fmt::print(stderr, "{}: replication {} of scenario '{}' failed: {}\n  To repeat it: {}\n",
                               model_.name(), run.number, scenario.scenario.name, run.error,
                               detail::command_to_repeat(model_, request_.program, result.study, scenario.scenario,
                                                         run.number));
        if (shown > most_failures_shown)
            fmt::print(stderr, "... and {} more failed. --json and --store have them all.\n",
                       shown - most_failures_shown);
    }

    void write(const std::optional<std::string>& path, const std::function<void(std::ostream&)>& contents) {
        try {
            if (path) path == "-" ? contents(std::cout) : replace_file(*path, contents);
        } catch (const std::runtime_error& problem) {
            fmt::print(stderr, "{}: {}\n", model_.name(), problem.what());
            all_written_ = false;
        }
    }

    void print_results(const StudyResult& result) const {
        if (result.metrics().empty()) return;
        if (only_run_ && request_.metrics.empty()) {
            options_.report ? std::cout << options_.report(*only_run_) : std::cout << *only_run_;
            return;
        }
        try {
            std::cout << study_table(result, request_.metrics);
        } catch (const StudyError&) {
            std::cout << result;
            throw;
        }
    }

    void print_analysis(const StudyResult& result) const {
        for (const auto& [metric, best] : request_.rankings) {
            const std::vector<std::string> names = could_be_best(result, metric, best);
            fmt::print(std::cout, "\nWith {:g}% confidence, the {} {} is at {}{}\n", 100 * result.study.confidence,
                       best == Best::lowest ? "lowest" : "highest", metric,
                       names.size() == 1 ? "" : "one of: ", fmt::join(names, ", "));
        }
        if (request_.check_ties) {
            const std::vector<TieDependence> dependences = [&] {
                const DivertedOutput model_output_of_the_reruns;
                return check_ties(model_, result);
            }();
            std::cout << '\n' << dependences;
        }
    }

    const Model& model_;
    Request request_;
    const ProgramOptions& options_;
    Cluster& cluster_;
    std::optional<Result> only_run_;
    bool all_written_ = true;
};

int run_in(Cluster& cluster, const Model& model, int argc, const char* const* argv, const ProgramOptions& options) {
    Request request = detail::parse_command_line(model, argc, argv);
    // The launcher has already shared out the cores.
    if (cluster.size() > 1 && request.study.jobs == 0) request.study.jobs = 1;
    if (!cluster.leads()) {
        std::optional<DivertedOutput> diverted;
        if (request.csv == "-" || request.json == "-") diverted.emplace();
        if (request.answer.empty()) cluster.help(model, request.study);
        return 0;
    }
    std::cout << request.answer;
    const int status = request.answer.empty() ? Program{model, std::move(request), options, cluster}.run() : 0;
    if (!std::cout.flush())
        throw std::runtime_error("standard output cannot be written: " + std::generic_category().message(errno));
    return status;
}

}  // namespace

int run_program(const Model& model, int argc, const char* const* argv, const ProgramOptions& options) {
    std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on the size of files is an error like a full disk.
    std::optional<Cluster> cluster;
    const auto complain = [&](const std::exception& problem, int status) {
        // What is wrong with the command is wrong on every rank. If it is only here, the others do the work.
        if (cluster && !cluster->leads()) {
            cluster->leave(problem.what());
            return 0;
        }
        std::cout.flush();
        fmt::print(stderr, "{}: {}\n", model.name(), problem.what());
        return status;
    };
    try {
        return run_in(cluster.emplace(), model, argc, argv, options);
    } catch (const StudyError& problem) {
        return complain(problem, 2);
    } catch (const InputError& problem) {
        return complain(problem, 2);
    } catch (const std::exception& problem) {
        return complain(problem, 1);
    }
}

}  // namespace pucksim
