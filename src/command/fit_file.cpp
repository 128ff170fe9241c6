// Reads the columns that `pucksim fit` was given, and fits them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include <pucksim/text/spelling.hpp>

#include "../report/counted.hpp"
#include "fit.hpp"

namespace pucksim::detail {
namespace {

using Rows = std::vector<std::size_t>;

constexpr std::size_t most_groups = 200;

enum class CellKind { number, duration, date_time };

/// Whether a cell is blank, or has what R, pandas or a database writes for a missing value.
bool is_missing(const Table::Row& row, const std::string& column) {
    constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "nan", "nat", "null"};
    return std::ranges::find(words, plain_name(row.text(column))) != std::end(words);
}

/// A cell as a number. A duration is in microseconds, and a date-time is in microseconds since the epoch.
double cell_as(CellKind kind, const Table::Row& row, const std::string& column) {
    if (kind == CellKind::number) return row.number(column);
    return static_cast<double>(
        (kind == CellKind::duration ? row.duration(column) : row.date_time(column).time_since_epoch()).count());
}

/// The kind of a column, which is that of its first cell that is not missing.
CellKind kind_of(const Table& table, const std::string& column) {
    for (const Table::Row& row : table) {
        if (is_missing(row, column)) continue;
        for (const CellKind kind : {CellKind::number, CellKind::duration}) {
            try {
                cell_as(kind, row, column);
                return kind;
            } catch (const InputError&) {
                continue;
            }
        }
        // The cell is a date-time or is bad. Reading a bad cell as the kind that it most resembles gives the best
        // message.
        const std::string text = row.text(column);
        const auto digits = std::ranges::count_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
        return digits >= 3 && std::ssize(text) - digits >= 2 ? CellKind::date_time : CellKind::number;
    }
    throw std::invalid_argument(fmt::format("the column '{}' has no values", column));
}

/// All the cells of a column, with NaN for those that are missing.
std::vector<double> cells_of(const Table& table, const std::string& column, CellKind kind) {
    try {
        if (kind == CellKind::number) return table.numbers(column);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the slower way passes over missing cells
    }
    std::vector<double> cells;
    for (const Table::Row& row : table) cells.push_back(is_missing(row, column) ? unset : cell_as(kind, row, column));
    return cells;
}

/// A spreadsheet saves a date that has no date format as the days since 30 December 1899. Measurements seldom look like
/// that: all between the years 1990 and 2060, and within ten years of each other.
void refuse_serial_dates(const Table& table, const std::string& column, const std::vector<double>& cells,
                         const Rows& rows) {
    const auto [least, most] = std::ranges::minmax(rows, {}, [&](std::size_t row) { return cells[row]; });
    if (cells[least] < 32'874 || cells[most] > 58'440 || cells[most] - cells[least] > 3653) return;
    using namespace std::chrono;
    const LocalTime meant = local_days{1899y / 12 / 30} + seconds{std::llround(86'400 * cells[rows.front()])};
    table[rows.front()].reject(
        column, fmt::format("looks like a spreadsheet's number for the date {}, as the whole column does. Give the "
                            "column a date format before saving, or add --plain-numbers if these are not dates",
                            to_string(meant)));
}

template <class Item>
std::vector<Item> picked(const std::vector<Item>& items, const Rows& rows) {
    std::vector<Item> chosen;
    for (std::size_t i = 0; !items.empty() && i < rows.size(); ++i) chosen.push_back(items[rows[i]]);
    return chosen;
}

/// Replaces each start by the time from it to its end. A stay with no end lasts at least until the last time in the
/// file.
void subtract_from_ends(const Table& table, const FitRequest& request, CellKind kind, Rows& rows,
                        std::vector<double>& values, std::vector<bool>& unfinished) {
    const std::vector<double> ends = cells_of(table, request.until, kind);
    double last = -HUGE_VAL;
    for (const std::size_t row : rows) last = std::fmax(std::max(last, values[row]), ends[row]);
    // The rows are sorted by their starts, since a log in the order of the ends would seem to have a trend.
    std::sort(rows.begin(), rows.end(),
              [&](auto a, auto b) { return std::tie(values[a], a) < std::tie(values[b], b); });
    unfinished.resize(values.size());
    for (const std::size_t row : rows) {
        if (ends[row] < values[row]) table[row].reject(request.until, "is before " + table[row].text(request.column));
        if (std::isnan(ends[row])) unfinished[row] = true;
        values[row] = (std::isnan(ends[row]) ? last : ends[row]) - values[row];
    }
}

using Fitter = std::function<decltype(FittedGroup::result)(const Rows&)>;

Fitter fitter_of_values(const Table& table, const FitRequest& request, CellKind kind, Rows& rows,
                        std::vector<double> values) {
    if (!request.for_arrivals.empty())
        throw std::invalid_argument(request.for_arrivals + " is for arrivals: a column of date-times, without --until");
    std::vector<bool> unfinished;
    if (const std::string flags = request.unfinished + request.finished; !flags.empty()) {
        unfinished.resize(values.size());
        for (const std::size_t row : rows) unfinished[row] = table[row].is_yes(flags) == request.finished.empty();
    }
    if (!request.until.empty()) subtract_from_ends(table, request, kind, rows, values, unfinished);
    if (kind != CellKind::number)
        for (double& value : values) value /= static_cast<double>(request.unit / std::chrono::microseconds{1});
    return [&request, values = std::move(values), unfinished](const Rows& chosen) {
        ValueFitOptions options = request.values;
        options.unfinished = picked(unfinished, chosen);
        return fit_distributions(picked(values, chosen), options);
    };
}

Fitter fitter_of_arrivals(const Table& table, const FitRequest& request, const Rows& rows) {
    if (!request.for_values.empty())
        throw std::invalid_argument(request.for_values +
                                    " is not for arrivals. To fit stays, name their ends by --until");
    std::vector<LocalTime> times(table.size());
    std::vector<DateTime> instants(table.size());
    for (const std::size_t row : rows) {
        instants[row] = table[row].date_time(request.column);
        times[row] = instants[row].clock();
    }
    // A rare group was observed for as long as the whole log, even if its own arrivals span less.
    const auto all = picked(times, rows);
    const auto [first, last] = std::minmax_element(all.begin(), all.end());
    return [&request, times, instants, covered = std::array{*first, *last}](const Rows& chosen) {
        ArrivalFitOptions options = request.arrivals;
        const auto chosen_instants = picked(instants, chosen);
        options.instants = chosen_instants;
        options.covers = covered;
        return fit_arrivals(picked(times, chosen), options);
    };
}

}  // namespace

FittedColumn fit_file(FitRequest request) {
    Words required{request.column, request.until, request.by, request.unfinished, request.finished};
    std::erase(required, "");
    const Table table = read_table(request.file, required, request.table);
    if (request.column.empty()) {
        const Words columns = table.columns();
        if (columns.size() != 1)
            throw std::invalid_argument(fmt::format("name a column by --column. {}", hint("?", columns)));
        request.column = columns.front();
        if (!std::isnan(parse_number(request.column)))
            throw std::invalid_argument(request.file + " needs a first row that names its column");
    }
    const CellKind kind = kind_of(table, request.column);
    std::vector<double> cells = cells_of(table, request.column, kind);
    Rows rows;
    for (std::size_t row = 0; row < cells.size(); ++row)
        if (!std::isnan(cells[row])) rows.push_back(row);

    if (kind == CellKind::number && !request.plain_numbers) refuse_serial_dates(table, request.column, cells, rows);
    FittedColumn fitted{.title = fmt::format("{}{} in {}", request.column,
                                             request.until.empty() ? "" : " to " + request.until,
                                             std::filesystem::path{request.file}.filename().string())};
    if (rows.size() < cells.size())
        fitted.notes.push_back("Left out, for want of a value: " + counted(cells.size() - rows.size(), "row", "rows") +
                               ".");
    const bool of_arrivals = kind == CellKind::date_time && request.until.empty();
    if (kind != CellKind::number && !of_arrivals)
        fitted.notes.push_back(fmt::format("The unit is {:g} min.", request.unit / std::chrono::duration<double>{60}));
    const Fitter fit = of_arrivals ? fitter_of_arrivals(table, request, rows)
                                   : fitter_of_values(table, request, kind, rows, std::move(cells));
    std::map<std::string, Rows> groups;
    for (std::size_t i = 0; !request.by.empty() && i < rows.size(); ++i) {
        groups[table[rows[i]].text(request.by)].push_back(rows[i]);
        if (groups.size() > most_groups)
            throw std::invalid_argument(fmt::format("'{}' makes more than {} groups", request.by, most_groups));
    }
    fitted.groups.push_back({"", fit(rows)});
    for (const auto& [name, chosen] : groups) fitted.groups.push_back({name.empty() ? "(blank)" : name, fit(chosen)});
    return fitted;
}

}  // namespace pucksim::detail
