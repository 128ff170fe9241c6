#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/app/store.hpp>
#include <pucksim/debug/trace.hpp>
#include <pucksim/html/page.hpp>

#include "output_kind.hpp"

namespace pucksim::detail {

/// What a model's program has been asked to do.
struct Request {
    std::string program;
    Study study;
    /// Text to print in place of running anything, for --help.
    std::string answer{};

    /// The most time on the wall clock for each run, in seconds.
    std::optional<double> time_limit{};

    std::vector<std::string> metrics{};
    std::vector<std::pair<std::string, Best>> rankings{};
    /// There is a search only if this has ranges.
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
    /// The CSV file for the records, or an empty text if they go only into the store.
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

    /// The metrics that any option names.
    std::vector<std::string> named_metrics() const;
    bool is_one_run() const;
    bool follows_one_run() const { return debug || log || profile || trace; }
    bool is_search() const { return !search.ranges.empty(); }
    int outputs_to_standard_output() const;
    bool has_data_on_standard_output() const { return outputs_to_standard_output() > 0; }
};

/// The options that name a file to write, with what each file holds. The path "-" is standard output.
inline constexpr std::pair<std::optional<std::string> Request::*, OutputKind> output_options[] = {
    {&Request::csv, OutputKind::csv},     {&Request::wide_csv, OutputKind::wide_csv},
    {&Request::json, OutputKind::json},   {&Request::html, OutputKind::page},
    {&Request::trace, OutputKind::trace}, {&Request::records, OutputKind::records}};

/// Throws StudyError for an unknown option or a value that is not allowed.
Request parse_command_line(const Model& model, int argc, const char* const* argv);

/// Throws unless the options go together, and every output can be written without replacing a file that must be kept.
void check_request(const Model& model, const Request& request);
/// Throws if the command reads this path. It is for an output whose name is known only after the runs.
void check_not_an_input(const Model& model, const Request& request, const std::string& path);

}  // namespace pucksim::detail
