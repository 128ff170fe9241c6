#include "output_kind.hpp"

#include <fstream>
#include <string>

#include "../debug/trace_format.hpp"

namespace pucksim::detail {

// The files of every release must be recognised, so these marks stay even if the writers change.
OutputKind kind_of_file(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file) || std::filesystem::is_empty(file)) return OutputKind::nothing;
    std::string start(std::size_t{1} << 18, '\0');  // A page's mark comes after its styles.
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
    if (line == "<!DOCTYPE html>" && has(start, "<summary>Made with pucksim, ")) return OutputKind::page;
    for (const TraceLayout& layout : trace_layouts)
        if (line == layout.first_line) return OutputKind::trace;
    return line.starts_with("SQLite format 3") ? OutputKind::database : OutputKind::foreign;
}

std::string_view description_of(OutputKind kind) {
    constexpr std::string_view descriptions[] = {"nothing",
                                                 "the CSV of a study",
                                                 "the wide CSV of a study",
                                                 "the JSON of a study",
                                                 "the page of a study",
                                                 "a trace",
                                                 "records",
                                                 "a store or other database",
                                                 "something that pucksim did not write"};
    return descriptions[static_cast<int>(kind)];
}

}  // namespace pucksim::detail
