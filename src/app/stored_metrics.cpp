#include "stored_metrics.hpp"

#include <algorithm>

namespace pucksim::detail {
namespace {

MetricName with_usual_role(std::string name, bool is_output) {
    const std::size_t dot = name.rfind('.');
    if (is_output || dot == std::string::npos) return {std::move(name), is_output};
    std::string_view own = std::string_view{name}.substr(dot + 1);
    LineKind line = LineKind::main;
    for (const LineKind kind : {LineKind::get, LineKind::put, LineKind::draw, LineKind::entry})
        if (own.starts_with(prefix_of(kind))) line = kind;
    own.remove_prefix(prefix_of(line).size());
    const Metric::Kind usual{own};
    return {std::move(name), false, usual.role, usual.unit, line, static_cast<std::uint32_t>(dot)};
}

/// A word from a later release gives the first enumerator, which says nothing.
template <class Enum>
void read_word(Enum& value, std::span<const std::string_view> words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    value = static_cast<Enum>(found == words.end() ? 0 : found - words.begin());
}

}  // namespace

std::unordered_map<std::int64_t, MetricName> read_metrics(const Database& database) {
    std::unordered_map<std::int64_t, MetricName> metrics;
    for (auto row = database.prepare("SELECT id, name, is_output FROM metrics"); row.step();)
        metrics[row.whole(0)] = with_usual_role(row.text(1), row.whole(2) != 0);
    if (database.whole("SELECT count(*) FROM sqlite_master WHERE name = 'metric_roles'") == 0) return metrics;
    for (auto row = database.prepare("SELECT metric_id, element, role, unit, line FROM metric_roles"); row.step();) {
        const auto found = metrics.find(row.whole(0));
        if (found == metrics.end()) continue;
        MetricName& metric = found->second;
        metric.element_size = static_cast<std::uint32_t>(row.text(1).size());
        read_word(metric.role, role_words, row.text(2));
        read_word(metric.unit, unit_words, row.text(3));
        read_word(metric.line, line_words, row.text(4));
    }
    return metrics;
}

const Database& MetricWriter::with_roles(const Database& database) {
    database.run(
        "CREATE TABLE IF NOT EXISTS metric_roles (metric_id INTEGER PRIMARY KEY, element TEXT NOT NULL, "
        "role TEXT NOT NULL, unit TEXT NOT NULL, line TEXT NOT NULL)");
    return database;
}

MetricWriter::MetricWriter(const Database& database)
    : add_role_(with_roles(database), "INSERT OR IGNORE INTO metric_roles VALUES (?, coalesce(?, ''), ?, ?, ?)"),
      find_(database, "SELECT id FROM metrics WHERE name = ? AND is_output = ?"),
      add_(database, "INSERT INTO metrics (name, is_output) VALUES (?, ?)") {}

std::int64_t MetricWriter::id_of(const MetricName& metric) {
    const auto [entry, is_new] = ids_.try_emplace({metric.name, metric.is_output});
    if (!is_new) return entry->second;
    const std::int64_t is_output = metric.is_output ? 1 : 0;
    if (!find_.with(metric.name, is_output).step()) {
        add_.with(metric.name, is_output).step();
        find_.with(metric.name, is_output).step();
    }
    entry->second = find_.whole(0);
    add_role_
        .with(entry->second, metric.element(), role_words[static_cast<int>(metric.role)],
              unit_words[static_cast<int>(metric.unit)], line_words[static_cast<int>(metric.line)])
        .step();
    return entry->second;
}

}  // namespace pucksim::detail
