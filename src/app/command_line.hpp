#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/app/store.hpp>
#include <pucksim/debug/trace.hpp>
#include <pucksim/html/page.hpp>

namespace pucksim::detail {

/// What a model's program has been asked to do.
struct Request {
    std::string program;
    Study study;
    /// Text to print in place of running anything, for --help.
    std::string answer{};

    /// For each run, in seconds.
    std::optional<double> time_limit{};

    std::vector<std::string> metrics{};
    std::vector<std::pair<std::string, Best>> rankings{};
    /// There is no search unless it has ranges.
    SearchOptions search{};
    bool rare_metrics = false;
    std::optional<int> batches{};
    bool suggest_warmup = false;
    std::vector<std::string> warmup_elements{};
    bool check_ties = false;

    std::optional<std::string> csv{};
    std::optional<std::string> wide_csv{};
    std::optional<std::string> json{};
    std::optional<std::string> html{};
    HtmlOptions html_options{};
    /// Their CSV file, or an empty text if they go only into the store.
    std::optional<std::string> records{};
    std::vector<std::string> record_tables{};
    std::optional<std::string> store{};
    StoreOptions store_options{};
    std::vector<std::string> merge{};
    std::optional<std::string> scenario_file{};

    bool debug = false;
    bool log = false;
    bool profile = false;
    std::vector<std::string> profiled_pucks{};
    std::optional<std::string> trace{};
    std::optional<TraceFormat> trace_format{};
    TraceOptions trace_options{};
    std::vector<std::string> traces_to_compare{};

    /// All that any option names.
    std::vector<std::string> named_metrics() const;
    bool is_one_run() const;
    bool follows_one_run() const { return debug || log || profile || trace; }
    bool is_search() const { return !search.ranges.empty(); }
    int outputs_to_standard_output() const {
        return (csv == "-") + (wide_csv == "-") + (json == "-") + (html == "-") + (trace == "-") + (records == "-");
    }
    bool has_data_on_standard_output() const { return outputs_to_standard_output() > 0; }
};

/// Throws StudyError.
Request parse_command_line(const Model& model, int argc, const char* const* argv);

/// Throws unless the options go together, and every output can be written without replacing anything else of theirs.
void check_request(const Model& model, const Request& request);
/// For an output whose name is known only after the runs.
void check_not_an_input(const Model& model, const Request& request, const std::string& path);

}  // namespace pucksim::detail
