#include <fmt/format.h>

#include <cmath>

#include <pucksim/report/text.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim {
namespace {

using detail::readable;
using detail::TextRow;

std::string fixed(double value, int decimals = 3) {
    return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals);
}

/// The columns that facilities and storages share.
TextRow use_of(const Summary& element, double utilisation) {
    const bool ever_unavailable = element["unavailable_periods"] > 0;
    const auto if_ever = [&](const std::string& text) { return ever_unavailable ? text : ""; };
    return {element.name,
            fixed(utilisation),
            if_ever(fixed(element["utilisation_while_available"])),
            if_ever(fixed(element["utilisation_while_unavailable"])),
            readable(element["entries"]),
            fixed(element["mean_time"]),
            element["available"] != 0 ? "AVAIL" : "UNAVL",
            fixed(100 * element["available_share"], 1)};
}

TextRow facility_row(const Summary& facility) {
    TextRow row = use_of(facility, facility["busy_share"]);
    row.push_back(facility["owner"] != 0 ? readable(facility["owner"]) : "");
    return row;
}

TextRow storage_row(const Summary& storage) {
    TextRow row = use_of(storage, storage["utilisation"]);
    row.insert(row.end(), {readable(storage["capacity"]), fixed(storage["mean_contents"]),
                           readable(storage["contents"]), readable(storage["max_contents"])});
    return row;
}

TextRow queue_row(const Summary& queue) {
    return {queue.name,
            readable(queue["max_contents"]),
            fixed(queue["mean_contents"]),
            readable(queue["entries"]),
            readable(queue["zero_entries"]),
            queue["zero_entries"] > 0 ? fixed(100 * queue["zero_entries"] / queue["entries"], 1) : "",
            fixed(queue["mean_time"]),
            fixed(queue["mean_nonzero_time"]),
            readable(queue["contents"])};
}

std::string table_of(const Result& result, std::string_view kind, std::vector<TextRow> rows,
                     TextRow (*row_of)(const Summary&)) {
    const std::size_t header = rows.size();
    for (const Summary& element : result.elements)
        if (element.kind == kind) rows.push_back(row_of(element));
    return rows.size() > header ? '\n' + detail::aligned(rows) : "";
}

}  // namespace

std::string gpss_tables(const Result& result) {
    return fmt::format("RELATIVE CLOCK: {:.4f}   ABSOLUTE CLOCK: {:.4f}\n",
                       std::max(0.0, double{result.end_time - result.warmup}), double{result.end_time}) +
           table_of(result, "facility",
                    {{"FACILITY", "UTIL", "UTIL", "UTIL", "ENTRIES", "AVERAGE", "CURRENT", "PERCENT", "SEIZING"},
                     {"", "TOTAL", "AVAIL", "UNAVL", "", "TIME/XACT", "STATUS", "AVAIL", "XACT"}},
                    facility_row) +
           table_of(result, "storage",
                    {{"STORAGE", "UTIL", "UTIL", "UTIL", "ENTRIES", "AVERAGE", "CURRENT", "PERCENT", "CAPACITY",
                      "AVERAGE", "CURRENT", "MAXIMUM"},
                     {"", "TOTAL", "AVAIL", "UNAVL", "", "TIME/UNIT", "STATUS", "AVAIL", "", "CONTENTS", "CONTENTS",
                      "CONTENTS"}},
                    storage_row) +
           table_of(result, "queue",
                    {{"QUEUE", "MAXIMUM", "AVERAGE", "TOTAL", "ZERO", "PERCENT", "AVERAGE", "$AVERAGE", "CURRENT"},
                     {"", "CONTENTS", "CONTENTS", "ENTRIES", "ENTRIES", "ZEROS", "TIME/UNIT", "TIME/UNIT", "CONTENTS"}},
                    queue_row);
}

}  // namespace pucksim
