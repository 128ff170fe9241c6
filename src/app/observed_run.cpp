#include "observed_run.hpp"

#include <fmt/ostream.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include <pucksim/debug/profiler.hpp>
#include <pucksim/observe/log.hpp>
#include <pucksim/platform/lasting_output.hpp>
#include <pucksim/report/text.hpp>
#include <pucksim/text/one_line.hpp>

#include "../experiment/dispatcher.hpp"

namespace pucksim::detail {
namespace {

TraceOptions trace_options_of(const Request& request) {
    const std::string path = plain_name(*request.trace);
    TraceOptions options = request.trace_options;
    options.format = request.trace_format.value_or(path.ends_with(".csv")    ? TraceFormat::csv
                                                   : path.ends_with(".json") ? TraceFormat::json
                                                                             : TraceFormat::text);
    return options;
}

/// The log, the trace and the profiler of a run. The destructor packs the text of the profile into `texts`, so there is
/// a profile even if the run throws.
class Observers {
public:
    Observers(Simulation& simulation, const Request& request, std::ostream& trace, std::string& texts)
        : simulation_(simulation), request_(request), texts_(texts) {
        if (request.log) log_.emplace(simulation);
        if (request.trace) trace_.emplace(simulation, trace, trace_options_of(request));
        if (request.profile) profiler_.emplace(simulation, request.profiled_pucks);
    }
    Observers(const Observers&) = delete;
    Observers& operator=(const Observers&) = delete;
    ~Observers() {
        std::vector<std::string> unmatched = trace_ ? trace_->unmatched() : std::vector<std::string>{};
        std::ostringstream text;
        if (profiler_) {
            const Profile profile = profiler_->profile();
            text << '\n' << profile;
            std::ranges::copy_if(request_.profiled_pucks, std::back_inserter(unmatched),
                                 [&](const std::string& pattern) { return !lists(profile, pattern); });
        }
        pack_all(texts_, text.str());
        for (const std::string& name : unmatched)
            fmt::print(stderr, "Warning: nothing in the run is called '{}'.\n", one_line(name));
    }

private:
    bool lists(const Profile& profile, const std::string& pattern) const {
        return std::ranges::any_of(profile.processes, [&](const Profile::Process& process) {
            const std::string* group = simulation_.group_of(process.name);
            return matches(pattern, process.name) || (group != nullptr && matches(pattern, *group));
        });
    }

    const Simulation& simulation_;
    const Request& request_;
    std::optional<Log> log_;
    std::optional<Trace> trace_;
    std::optional<Profiler> profiler_;
    std::string& texts_;
};

}  // namespace

std::string report_of(const Result& result, const ProgramOptions& program) {
    return program.report ? program.report(result) : (std::ostringstream{} << result).str();
}

StudyResult run_observed(const Model& model, const Request& request, const ProgramOptions& program,
                         const RunOptions& options, int standard_output, OneRun& texts) {
    const Plan plan{model, request.study};
    std::optional<LastingOutput> file;
    if (request.trace) request.trace == "-" ? file.emplace(standard_output) : file.emplace(*request.trace);
    std::ostream trace{file ? &*file : nullptr};
    const auto routine = [&](const Task&, Simulation& simulation, std::string& extra) {
        {
            const Observers observers{simulation, request, trace, extra};
            plan.functions.front()(simulation);
        }
        if (request.metrics.empty() && !request.has_data_on_standard_output())
            pack_all(extra, report_of(result_of_model(simulation), program));
    };

    std::string extra;
    const auto end_trace = [&] {
        // A worker that died has not closed the JSON of its trace.
        if (file && extra.empty() && trace_options_of(request).format == TraceFormat::json) trace << "]}\n";
        if (file && !trace.flush())
            throw std::system_error(errno, std::generic_category(), "the trace cannot be written");
    };
    StudyResult result;
    try {
        result = run_plan(plan, {options, routine}, &extra);
    } catch (const Stopped&) {
        end_trace();
        throw;
    }
    end_trace();
    std::string_view packed = extra;
    if (!packed.empty()) texts.profile = unpack_all<std::string>(packed);
    if (!packed.empty()) texts.report = unpack_all<std::string>(packed);
    return result;
}

int compare_traces(const std::vector<std::string>& paths) {
    if (paths.size() != 2) throw StudyError("--compare-traces takes two files");
    const auto open = [](const std::string& path) {
        std::ifstream file{path};
        if (!file) throw StudyError(fmt::format("{} cannot be read: {}", path, std::generic_category().message(errno)));
        return file;
    };
    std::ifstream first = open(paths[0]);
    std::ifstream second = open(paths[1]);
    std::optional<TraceDifference> difference;
    try {
        difference = first_difference(first, second);
    } catch (const std::runtime_error& problem) {
        throw StudyError(problem.what());
    }
    if (!difference) {
        std::cout << "The traces are the same.\n";
        return 0;
    }
    const auto shown = [](const std::string& line) { return line.empty() ? "(it has ended)" : one_line(line); };
    fmt::print(std::cout, "The traces first differ at {}line {}.\n",
               difference->event ? fmt::format("event {}, ", *difference->event) : "", difference->line);
    if (!difference->common.empty()) fmt::print(std::cout, "before it, both have:\n{}\n", shown(difference->common));
    fmt::print(std::cout, "{}:\n{}\n{}:\n{}\n", paths[0], shown(difference->first), paths[1],
               shown(difference->second));
    return 1;
}

}  // namespace pucksim::detail
