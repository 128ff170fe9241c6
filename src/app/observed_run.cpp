#include "observed_run.hpp"

#include <fmt/ostream.h>

#include <ext/stdio_filebuf.h>
#include <fstream>
#include <iostream>

#include <pucksim/observe/log.hpp>
#include <pucksim/text/one_line.hpp>

#include "replace_file.hpp"

namespace pucksim::detail {
namespace {

class Observers {
public:
    Observers(Simulation& simulation, const Request& request, std::ostream* trace, std::optional<Profile>& profile)
        : profile_(profile) {
        if (request.log) log_.emplace(simulation);
        if (trace != nullptr) trace_.emplace(simulation, *trace, options_of(request));
        if (request.profile) profiler_.emplace(simulation);
    }
    Observers(const Observers&) = delete;
    Observers& operator=(const Observers&) = delete;
    ~Observers() {
        if (profiler_) profile_ = profiler_->profile();
        if (trace_)
            for (const std::string& name : trace_->unmatched())
                fmt::print(stderr, "Warning: nothing in the run is called '{}'.\n", name);
    }

private:
    static TraceOptions options_of(const Request& request) {
        const std::string path = plain_name(*request.trace);
        TraceOptions options = request.trace_options;
        options.format = request.trace_format.value_or(path.ends_with(".csv")    ? TraceFormat::csv
                                                       : path.ends_with(".json") ? TraceFormat::json
                                                                                 : TraceFormat::text);
        return options;
    }

    std::optional<Log> log_;
    std::optional<Trace> trace_;
    std::optional<Profiler> profiler_;
    std::optional<Profile>& profile_;
};

}  // namespace

StudyResult run_observed(const Model& model, const Request& request, RunOptions options, int standard_output,
                         std::optional<Profile>& profile) {
    StudyResult result;
    const auto run = [&](std::ostream* trace) {
        options.attach = [&](Simulation& simulation) {
            return std::make_shared<Observers>(simulation, request, trace, profile);
        };
        result = run_study(model, request.study, options);
    };
    if (request.trace == "-") {
        __gnu_cxx::stdio_filebuf<char> buffer{dup(standard_output), std::ios::out};
        std::ostream out{&buffer};
        run(&out);
        if (!out.flush()) throw std::runtime_error("the trace cannot be written to standard output");
    } else if (request.trace) {
        replace_file(*request.trace, [&](std::ostream& out) { run(&out); });
    } else {
        run(nullptr);
    }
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
