#include <pucksim/app/files.hpp>

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include <pucksim/input/file_text.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim {
namespace {

/// The form in which names are compared. It ignores case, and the ".0" that programs add to a code such as 1001.
std::string key_of(std::string_view name) {
    if (name.ends_with(".0") && detail::parse_whole(name.substr(0, name.size() - 2))) name.remove_suffix(2);
    return detail::plain_name(name);
}

/// The places of a plan by their names.
class Places {
public:
    explicit Places(NetworkPlan& plan) : plan_(plan) {}

    /// Returns false if the plan already has a place of this name.
    bool add(const std::string& name, LocationOptions options = {}) {
        const bool is_new = numbers_.try_emplace(key_of(name), plan_.places.size()).second;
        if (is_new) plan_.places.push_back({name, options});
        return is_new;
    }
    std::size_t named_in(const Table::Row& row, std::string_view column, std::string_view or_else) const {
        const auto found = numbers_.find(key_of(row.text(column)));
        if (found == numbers_.end()) row.reject(column, or_else);
        return found->second;
    }

private:
    NetworkPlan& plan_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

std::string location_in(const Table::Row& row, std::string_view column) {
    if (row.blank(column)) row.reject(column, "is blank, and must name a location");
    return row.text(column);
}

double positive_in(const Table::Row& row, std::string_view column) {
    const double number = row.number(column);
    if (number <= 0) row.reject(column, "must be above 0");
    return number;
}

/// Rejects a heading such as "distance" or "lenght" that probably means one of the known columns, and would otherwise
/// be ignored.
void refuse_near_headings(const Table& table, const std::string& path) {
    for (const std::string& column : table.columns())
        for (const auto& [part, ours] : {std::pair{"length", "length"},
                                         {"dist", "length"},
                                         {"way", "one_way"},
                                         {"direct", "one_way"},
                                         {"capacity", "capacity"},
                                         {"speed", "speed_limit"}})
            if ((detail::plain_name(column).find(part) != std::string::npos || detail::is_misspelling(column, ours)) &&
                !table.has_column(ours))
                throw InputError{
                    fmt::format(R"({0}: has no column "{1}". Call "{2}" that, or add one)", path, ours, column)};
}

/// A table's header is found below any title rows by a column that it must have, but a matrix has no fixed columns. So
/// this takes the name in the first cell of the last row, which must be the name of a column too.
Table read_matrix(const std::string& path, const TableOptions& options) {
    const std::string bytes = detail::read_bytes(path);
    std::string text = detail::decode(bytes, path, options.encoding).text;
    text.erase(text.find_last_not_of(",;\t\n\" ") + 1);
    text.erase(0, text.rfind('\n') + 1);
    text.erase(0, text.find_first_not_of(",;\t "));
    const bool is_quoted = text.starts_with('"');
    const std::size_t start = is_quoted ? 1 : 0;
    const std::string name = text.substr(start, text.find_first_of(is_quoted ? "\"" : ",;\t", start) - start);
    try {
        if (Table table = parse_table(bytes, path, {name}, options); !table.empty()) return table;
    } catch (const InputError&) {  // Reading with no required column gives a clearer message.
    }
    return parse_table(bytes, path, {}, options);
}

bool has_no_distance(const Table::Row& row, std::string_view column) {
    const std::string text = row.text(column);
    return text.empty() || text == "-" || text == "–" || text == "—" || text == "x" || text == "X";
}

}  // namespace

NetworkPlan ReadNetwork::operator()(const std::string& paths, const std::string& locations,
                                    const TableOptions& options) const {
    NetworkPlan plan;
    Places places{plan};
    if (!locations.empty()) {
        for (const Table::Row& row : read_table(locations, {"name", "x", "y"}, options)) {
            LocationOptions where;
            if (!row.blank("x") || !row.blank("y")) where.at = {row.number("x"), row.number("y")};
            if (!places.add(location_in(row, "name"), where)) row.reject("name", "is the name of another location");
        }
    }
    const Table table = locations.empty() ? read_table(paths, {"from", "to", "length"}, options)
                                          : read_table(paths, {"from", "to"}, options);
    refuse_near_headings(table, paths);
    if (table.empty()) throw InputError{paths + ": has no paths"};
    std::map<std::pair<std::size_t, std::size_t>, std::optional<double>> two_way_lengths;
    const std::string unlisted = "is not in " + locations;
    for (const Table::Row& row : table) {
        const auto has = [&](const char* column) { return table.has_column(column) && !row.blank(column); };
        const auto end_in = [&](const char* column) {
            if (const std::string name = location_in(row, column); locations.empty()) places.add(name);
            const std::size_t place = places.named_in(row, column, unlisted);
            if (!has("length") && !plan.places[place].options.at)
                row.reject(column, "has no coordinates, so the path needs a length");
            return place;
        };
        NetworkPlan::Path path{end_in("from"), end_in("to")};
        if (path.from == path.to) row.reject("to", "is where the path starts");
        if (has("length")) path.length = positive_in(row, "length");
        if (has("speed_limit")) path.options.speed_limit = positive_in(row, "speed_limit");
        if (has("capacity")) path.options.capacity = row.integer("capacity");
        if (path.options.capacity.value_or(1) < 1)
            row.reject("capacity", "must be above 0. Leave it blank for no limit");
        path.options.one_way = has("one_way") && row.is_yes("one_way");
        if (!path.options.one_way) {
            two_way_lengths.emplace(std::pair{path.from, path.to}, path.length);
            const auto back = two_way_lengths.find({path.to, path.from});
            if (back != two_way_lengths.end() && back->second != path.length)
                row.reject("to",
                           "has a path back of another length. If each is for one direction, say yes under one_way");
        }
        plan.paths.push_back(std::move(path));
    }
    return plan;
}

NetworkPlan ReadDistances::operator()(const std::string& path, const TableOptions& options) const {
    constexpr double none = std::numeric_limits<double>::infinity();
    const Table table = read_matrix(path, options);
    std::vector<std::string> names = table.columns();
    const bool has_blank_corner = !table.empty() && table.has_column("") && !table[0].blank("");
    const std::string corner = has_blank_corner || names.empty() ? "" : names.front();
    // If a symmetric matrix had no names, its first row and column of distances would be mistaken for names.
    if (key_of(corner) == "0")
        throw InputError{path +
                         ": starts with a distance. Give it a header and a first column that name the locations"};
    if (!corner.empty()) names.erase(names.begin());
    if (table.empty() || names.size() != table.size())
        throw InputError{
            fmt::format("{}: has {} rows and {} columns of distances. A from-to matrix has one of each "
                        "for every location, with its name in the first column and in the header",
                        path, table.size(), names.size())};

    NetworkPlan plan;
    Places places{plan};
    for (const std::string& name : names)
        if (!places.add(name)) throw InputError{fmt::format(R"({}: has two columns for "{}")", path, name)};
    plan.distances.resize(names.size());
    for (const Table::Row& row : table) {
        const std::size_t from = places.named_in(row, corner, "is not the name of a column");
        std::vector<double>& lengths = plan.distances[from];
        if (!lengths.empty()) row.reject(corner, "is the name of another row");
        for (const std::string& to : names) {
            const double length = has_no_distance(row, to) ? none : row.number(to);
            const bool is_diagonal = lengths.size() == from;
            if (length < 0) row.reject(to, "cannot be negative");
            if (is_diagonal && length > 0 && length < none)
                row.reject(to, "is from a location to itself, so it must be 0");
            lengths.push_back(is_diagonal ? 0 : length);
        }
    }
    for (std::size_t from = 0; from < names.size(); ++from) {
        for (std::size_t to = 0; to < names.size(); ++to) {
            double& length = plan.distances[from][to];
            const double back = plan.distances[to][from];
            if (length == none) length = back;
            if (length == 0 && back > 0 && back < none)
                throw InputError{
                    fmt::format(R"({}: it is 0 from "{}" to "{}", but {} back. Leave a cell blank to have )"
                                "the same distance both ways",
                                path, names[from], names[to], back)};
        }
    }
    return plan;
}

}  // namespace pucksim
