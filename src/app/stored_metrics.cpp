#include "stored_metrics.hpp"

#include <algorithm>
#include <cmath>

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

/// An unknown word, as from a later release, gives the first enumerator, which is the neutral one.
template <class Enum>
void read_word(Enum& value, std::span<const std::string_view> words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    value = static_cast<Enum>(found == words.end() ? 0 : found - words.begin());
}

}  // namespace

StoredMetrics::StoredMetrics(const Database& database, bool is_format_1) {
    for (auto row = database.prepare("SELECT id, name, is_output FROM metrics"); row.step();)
        names_[row.whole(0)] = with_usual_role(row.text(1), row.whole(2) != 0);
    if (is_format_1) return;
    for (auto row = database.prepare(
             "SELECT metric_id, element, role, unit, line, hidden, '[' || row || ']' FROM metric_meanings");
         row.step();) {
        const auto found = names_.find(row.whole(0));
        if (found == names_.end()) continue;
        MetricName& metric = found->second;
        const std::string start = row.text(1) + row.text(6);
        if (!start.empty() && !metric.name.starts_with(start + '.'))
            throw StudyError("the store " + database.path() + " is damaged at the metric " + metric.name);
        metric.element_size = static_cast<std::uint32_t>(row.text(1).size());
        metric.row_size = static_cast<std::uint32_t>(row.text(6).size());
        metric.hidden = row.whole(5) != 0;
        read_word(metric.role, role_words, row.text(2));
        read_word(metric.unit, unit_words, row.text(3));
        read_word(metric.line, line_words, row.text(4));
    }
    for (auto row = database.prepare("SELECT scenario_id, metric_id, label, unit, at_least, at_most FROM outputs");
         row.step();) {
        const auto limit = [&](int column) {
            return std::isnan(row.real(column)) ? std::nullopt : std::optional{row.real(column)};
        };
        outputs_[row.whole(0)][row.whole(1)] = {row.text(2), row.text(3), limit(4), limit(5)};
    }
    for (auto first = outputs_.begin(), next = first; next != outputs_.end(); ++next) {
        if (next->second != first->second) first = next;
        alike_[next->first] = first->first;
    }
}

MetricName StoredMetrics::get(std::int64_t id, std::int64_t scenario) const {
    MetricName metric = names_.at(id);
    if (const auto own = outputs_.find(scenario); own != outputs_.end() && own->second.contains(id))
        metric.options = std::make_shared<OutputOptions>(own->second.at(id));
    return metric;
}

MetricWriter::MetricWriter(const Database& database)
    : add_role_(database,
                "INSERT OR IGNORE INTO metric_meanings VALUES (?, coalesce(?, ''), nullif(?, ''), ?, ?, ?, ?)"),
      add_output_(database, "INSERT OR IGNORE INTO outputs VALUES (?, ?, ?, ?, ?, ?)"),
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
        .with(entry->second, metric.element(), metric.row(), role_words[static_cast<int>(metric.role)],
              unit_words[static_cast<int>(metric.unit)], line_words[static_cast<int>(metric.line)],
              std::int64_t{metric.hidden ? 1 : 0})
        .step();
    return entry->second;
}

void MetricWriter::describe(std::size_t scenario, std::int64_t id, const MetricName& output) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (const auto& options = output.options)
        add_output_
            .with(scenario, id, options->label, options->unit, options->at_least.value_or(none),
                  options->at_most.value_or(none))
            .step();
}

}  // namespace pucksim::detail
