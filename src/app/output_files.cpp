// The files that a model's program writes once its runs are over.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include <pucksim/app/files.hpp>
#include <pucksim/report/csv.hpp>
#include <pucksim/text/one_line.hpp>

#include "replace_file.hpp"
#include "study_outcome.hpp"

namespace pucksim::detail {
namespace {

void write_page(std::ostream& out, const StudyOutcome& outcome) {
    HtmlOptions options = outcome.request.html_options;
    options.findings = outcome.findings;
    // The command leaves out the program's folder, since the page goes to other people.
    if (outcome.search)
        options.findings.command = outcome.command_of_best(std::filesystem::path{outcome.request.program}.filename());
    write_html(out, outcome.model, outcome.result, options);
    std::cerr << replay_warning(outcome.result, options);
}

class OutputWriter {
public:
    explicit OutputWriter(const StudyOutcome& outcome) : outcome_(outcome) {}

    void write(const std::optional<std::string>& path, const std::function<void(std::ostream&)>& contents) {
        if (!path) return;
        attempt([&] {
            if (outcome_.every_run_failed && has_contents(*path))
                throw std::runtime_error(*path + " is left as it was, since every run failed");
            path == "-" ? contents(std::cout) : replace_file(*path, contents);
        });
    }

    /// The first table goes into the file that was named, and each further table into a file beside it.
    void write_records(const std::string& path) {
        std::vector<std::string> tables;
        attempt([&] {
            require_all_records(path);
            if (!outcome_.every_run_failed) tables = outcome_.records->tables(outcome_.result);
            if (tables.empty()) throw std::runtime_error("no run has records to write");
            if (tables.size() > 1 && is_stream(path))
                throw std::runtime_error(
                    fmt::format("{} has only the first of the tables {}. Choose with --records-table", path,
                                fmt::join(tables, ", ")));
        });
        for (const std::string& table : tables) {
            std::filesystem::path file = path;
            if (table != tables.front()) {
                if (is_stream(path)) return;
                const std::string name = boost::replace_all_copy(table, "/", "%2F");
                file.replace_filename(file.stem().string() + '.' + name + file.extension().string());
                fmt::print(stderr, "The table '{}' is in {}.\n", one_line(table), one_line(file.string()));
            }
            write(file.string(), [&](std::ostream& out) {
                check_not_an_input(outcome_.model, outcome_.request, file.string());
                outcome_.records->write_csv(out, outcome_.result, table);
            });
        }
    }

    bool all_written() const { return all_written_; }

private:
    void require_all_records(const std::string& path) const {
        const std::vector<ScenarioResult>& scenarios = outcome_.result.scenarios;
        for (std::size_t i = 0; i < scenarios.size(); ++i)
            for (const Replication& run : scenarios[i].replications)
                if (!run.failed() && !outcome_.records->has(i, run.number))
                    throw std::runtime_error(
                        fmt::format("{} is not written, as runs were made without --records or with other tables, such "
                                    "as replication {} of scenario '{}'. Run the study again with --records",
                                    path, run.number, scenarios[i].scenario.name));
    }

    /// Reports an error and carries on, so that the other outputs are still written.
    void attempt(const std::function<void()>& writing) {
        try {
            writing();
        } catch (const std::runtime_error& problem) {
            fmt::print(stderr, "{}: {}\n", outcome_.model.name(), one_line(problem.what()));
            all_written_ = false;
        }
    }

    const StudyOutcome& outcome_;
    bool all_written_ = true;
};

}  // namespace

bool write_output_files(const StudyOutcome& outcome) {
    const Request& request = outcome.request;
    OutputWriter writer{outcome};
    writer.write(request.csv, [&](std::ostream& out) { write_csv(out, outcome.all_runs()); });
    writer.write(request.wide_csv, [&](std::ostream& out) { write_wide_csv(out, outcome.model, outcome.all_runs()); });
    writer.write(request.json, [&](std::ostream& out) { write_json(out, outcome.result, outcome.findings); });
    writer.write(request.html, [&](std::ostream& out) { write_page(out, outcome); });
    if (request.records && !request.records->empty()) writer.write_records(*request.records);
    return writer.all_written();
}

}  // namespace pucksim::detail
