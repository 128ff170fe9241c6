#include <pucksim/app/program.hpp>

#include <fmt/format.h>

#include <iostream>

#include <pucksim/debug/debugger.hpp>
#include <pucksim/input/table.hpp>
#include <pucksim/observe/log.hpp>
#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/draft.hpp>
#include <pucksim/platform/redirect.hpp>
#include <pucksim/platform/stop_signals.hpp>
#include <pucksim/report/study_text.hpp>
#include <pucksim/text/one_line.hpp>

#include "../experiment/worker.hpp"
#include "mpi_calls.hpp"
#include "run_watch.hpp"
#include "study_outcome.hpp"

namespace pucksim {
namespace {

using detail::Descriptor;
using detail::one_line;
using detail::Request;

/// If data goes to standard output, whatever else is printed there goes to standard error while the result lives.
std::optional<detail::Redirect> divert_printing(const Request& request) {
    if (!request.has_data_on_standard_output()) return std::nullopt;
    return std::optional<detail::Redirect>{std::in_place, Descriptor::standard_output, Descriptor::standard_error};
}

void debug_one_run(const Model& model, const Request& request, const ProgramOptions& options) {
    const detail::Plan plan{model, request.study};
    const auto run = [&](Simulation& simulation) {
        std::optional<Log> log;
        if (request.log) log.emplace(simulation);
        detail::keep_result(simulation);
        plan.functions.front()(simulation);
        std::cout << detail::report_of(detail::result_of_model(simulation), options);
    };
    debug(run, plan.options_of({0, request.study.only_replication.value_or(1)}));
}

int run_and_report(const Model& model, const Request& request, const ProgramOptions& options, Cluster* cluster) {
    std::optional<detail::Redirect> diverted = divert_printing(request);
    const int standard_output = diverted ? diverted->original() : Descriptor::standard_output;
    const detail::StudyOutcome outcome{model, request, options, cluster, standard_output};
    diverted.reset();
    // The failures and the files come first, so that an error while the report is printed loses nothing.
    print_failures(outcome);
    const bool all_written = write_output_files(outcome);
    const std::optional<detail::Redirect> diverted_again = divert_printing(request);
    print_report(outcome);
    return outcome.all_runs().failures() > 0 || outcome.result.missing > 0 || !all_written ? 1 : 0;
}

/// Does what the command line asks for, and returns the exit status.
int carry_out(const Model& model, const Request& request, const ProgramOptions& options, Cluster* cluster) {
    if (!request.traces_to_compare.empty()) return detail::compare_traces(request.traces_to_compare);
    detail::check_request(model, request);
    if (request.debug)
        debug_one_run(model, request, options);
    else if (request.suggest_warmup)
        std::cout << suggest_warmup(model, request.study, request.warmup_elements);
    else
        return run_and_report(model, request, options, cluster);
    return 0;
}

/// Parses the command and joins the other MPI ranks, if there are any. They are joined even if the command is wrong,
/// since they are waiting for this rank.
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
    // This must be found before MPI opens files and starts threads.
    const std::string obstacle = detail::obstacle_to_processes();
    Request request = join_and_parse(cluster, declared, argc, argv);
    // The launcher has already shared out the cores.
    if (cluster && cluster->size() > 1 && request.study.jobs == 0) request.study.jobs = 1;
    Model model = declared;
    detail::RunWatch watch{request, obstacle};
    model.supervise(watch);
    if (cluster && !cluster->leads()) {
        const std::optional<detail::Redirect> diverted = divert_printing(request);
        cluster->help(model, request.study);
        return 0;
    }
    if (!detail::mpi::is_built_in() || detail::mpi::launched().rank == 0) std::cout << request.answer;
    const int status = request.answer.empty() ? carry_out(model, request, options, cluster ? &*cluster : nullptr) : 0;
    if (!std::cout.flush())
        throw std::runtime_error("standard output cannot be written: " + std::generic_category().message(errno));
    return status;
}

}  // namespace

int run_program(const Model& model, int argc, const char* const* argv, const ProgramOptions& options) {
    detail::survive_file_size_limit();
    std::optional<Cluster> cluster;
    const auto report_error = [&](const std::exception& problem, int status) {
        // Only the leader prints an error, since a wrong command is wrong on every rank. If the error is on this rank
        // alone, the other ranks do the work.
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
        return report_error(problem, 1);
    } catch (const StudyError& problem) {
        return report_error(problem, 2);
    } catch (const InputError& problem) {
        return report_error(problem, 2);
    } catch (const std::exception& problem) {
        return report_error(problem, 1);
    }
}

}  // namespace pucksim
