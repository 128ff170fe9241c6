#include "output_kind.hpp"

#include <fmt/format.h>

#include <fstream>

#include <pucksim/experiment/parameter.hpp>

#include "../debug/trace_format.hpp"

namespace pucksim::detail {

namespace {

struct KindFacts {
    std::string_view description;
    std::string_view format{};
    /// Each has a space after it, and the first is the one that a message suggests.
    std::string_view extensions{};
};

/// In the order of OutputKind's enumerators.
constexpr KindFacts kind_facts[] = {{"nothing"},
                                    {"the CSV of a study", "CSV", ".csv "},
                                    {"the wide CSV of a study", "CSV", ".csv "},
                                    {"the JSON of a study", "JSON", ".json "},
                                    {"the JSON of a fit", "JSON", ".json "},
                                    {"the page of a study", "HTML", ".html .htm "},
                                    {"a trace", "text, CSV or JSON", ".csv .json "},
                                    {"records", "CSV", ".csv "},
                                    {"a store or other database", "SQLite", ".db .sqlite .sqlite3 "},
                                    {"something that pucksim did not write"}};

/// Extensions that promise a particular format. Others, such as ".txt" or ".out", may be used for any output.
constexpr std::string_view telling_extensions =
    ".csv .json .html .htm .db .sqlite .sqlite3 .tsv .jsonl .xml .xls .xlsx .xlsm .xlsb .ods .numbers .doc .docx .pptx "
    ".pdf .png .jpg .svg .parquet .feather .arrow .h5 .pkl .rds .rdata .mat .duckdb .accdb .gz .bz2 .xz .zst .zip ";

bool has_extension(const std::string& path, std::string_view extensions) {
    const std::string extension = plain_name(std::filesystem::path{path}.extension().string());
    return !extension.empty() && extensions.find(extension + ' ') != std::string_view::npos;
}

const KindFacts& facts_of(OutputKind kind) { return kind_facts[static_cast<int>(kind)]; }

}  // namespace

// The files of every release must be recognised, so these marks stay even if the writers change.
OutputKind kind_of_file(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file) || std::filesystem::is_empty(file)) return OutputKind::nothing;
    std::string start(std::size_t{1} << 18, '\0');  // This much is needed, as a page's mark comes after its styles.
    std::ifstream in{file, std::ios::binary};
    start.resize(static_cast<std::size_t>(in.read(start.data(), std::ssize(start)).gcount()));
    const std::string_view line = std::string_view{start}.substr(0, start.find('\n'));
    const auto has = [](std::string_view text, std::string_view mark) { return text.find(mark) != std::string::npos; };

    if (line == "scenario,replication,metric,value") return OutputKind::csv;
    if (line.starts_with("scenario,replication,error")) return OutputKind::wide_csv;
    if (line.starts_with("scenario,replication,finished")) return OutputKind::records;
    if (line.starts_with(R"({"format": 1, "model": )") && has(line, R"(, "fingerprint": ")") &&
        has(start, "\n \"warnings\": ["))
        return OutputKind::json;
    if (line.starts_with(fit_json_mark)) return OutputKind::fit_json;
    if (line == "<!DOCTYPE html>" && has(start, "<summary>Made with pucksim, ")) return OutputKind::page;
    for (const TraceLayout& layout : trace_layouts)
        if (line == layout.first_line) return OutputKind::trace;
    return line.starts_with("SQLite format 3") ? OutputKind::database : OutputKind::foreign;
}

std::string_view description_of(OutputKind kind) { return facts_of(kind).description; }

void check_extension(const std::string& path, OutputKind kind) {
    const auto& [description, format, extensions] = facts_of(kind);
    if (has_extension(path, telling_extensions) && !has_extension(path, extensions))
        throw StudyError(
            fmt::format("{} has the extension of another format, but this output is {}. End its name in {}", path,
                        format, extensions.substr(0, extensions.find(' '))));
}

bool has_database_extension(const std::string& path) {
    return has_extension(path, facts_of(OutputKind::database).extensions);
}

}  // namespace pucksim::detail
