// Turns the cells of a tabulation into the rows of its summary.

#include "tabulation_cells.hpp"

#include <fmt/format.h>

namespace pucksim::detail {

void TabulationCells::add_waits(Summary& row, const RowFigures& figures, LineKind line, double time) const {
    using enum Metric::Role;
    using Unit = Metric::Unit;
    static const Observations none;
    const auto found = figures.lines.find(line);
    const Observations& waits = found != figures.lines.end() ? found->second : none;
    const std::size_t first = row.metrics.size();
    row.add({"arrivals", total, Unit::count}, waits.arrivals);
    row.add({"served", total, Unit::count}, waits.values.count());
    row.add({"gave_up", total, Unit::count}, waits.gave_up);
    row.add({"mean_wait", other, Unit::time}, waits.values.mean());
    row.add({"p95_wait", other, Unit::time}, waits.values.quantile(0.95));
    if (!std::isinf(threshold_)) row.add({"share_above", other, Unit::share}, waits.exceedances.share());
    row.add({"mean_queue", total, Unit::count}, figures.areas[static_cast<std::size_t>(line)] / time);
    for (Metric& metric : std::span{row.metrics}.subspan(first)) metric.move_to(line);
}

Summary TabulationCells::row_of(std::string label, const RowFigures& figures, double time,
                                const std::vector<TimeRatio>& ratios) const {
    using enum Metric::Role;
    using Unit = Metric::Unit;
    static const Observations none;
    const Observations& own = figures.lines.empty() ? none : figures.lines.begin()->second;
    Summary row{"row", std::move(label)};
    if (subject_ == Subject::counter) {
        row.add({"count", total, Unit::count}, own.arrivals);
        row.add({"rate", total, Unit::rate}, time > 0 ? own.arrivals / time : no_figure);
    } else if (subject_ == Subject::tally) {
        row.add({"count", total, Unit::count}, own.values.count());
        row.add({"mean", other}, own.values.mean());
        row.add({"p95", other}, own.values.quantile(0.95));
        row.add({"max", other}, own.values.max());
        if (!std::isinf(threshold_)) row.add({"share_above", other, Unit::share}, own.exceedances.share());
    } else if (subject_ == Subject::level) {
        row.add({"mean", total}, figures.areas[level_value] / time);
        if (!std::isinf(threshold_)) row.add({"share_above", total, Unit::share}, figures.areas[level_above] / time);
    } else {
        if (rows_.period_ == RowsBy::Period::use)
            row.add({"time_share", total, Unit::share}, time / double{present() - owner_.statistics_start()});
        for (std::size_t line = 0; line < line_kinds; ++line)
            if (has_line_[line]) add_waits(row, figures, static_cast<LineKind>(line), time);
        if (has_holders_) row.add({"mean_time", other, Unit::time}, figures.holding_times.mean());
        if (has_held_units_) row.add({"mean_in_use", total, Unit::count}, figures.areas[units_held] / time);
        for (std::size_t i = 0; i < last_reading_.size() || i < ratios.size(); ++i) {
            const Metric::Kind& metric = (i < ratios.size() ? ratios : last_reading_)[i].metric;
            const double ratio = i < ratios.size() ? ratios[i].part / ratios[i].whole : no_figure;
            // The parts are differences of large sums, so one that should be 0 may be off in its last bits.
            row.add(metric, std::abs(ratio) < 1e-9 ? 0 : ratio).role = other;
        }
    }
    // Another run may lack this row because it ended sooner, or never had so many units in use. That does not make
    // these figures 0 in that run, so they get no role.
    for (Metric& metric : row.metrics)
        if (periods_.cycle() == 0 && (periods_.divides_time() ? rows_.keys_.empty() : metric.name.starts_with("mean")))
            metric.role = other;
    return row;
}

void TabulationCells::summarize(Summary& summary) {
    // A wait that is already too long counts although it has not ended.
    Exceedances all = all_;
    std::map<std::pair<std::size_t, std::size_t>, std::map<LineKind, double>> too_long;
    each_waiting([&](const NotedStay& stay) {
        if (double{present() - stay.arrived} <= threshold_) return;
        ++too_long[{stay.note.key, stay.note.period}][stay.line];
        if (stay.line != LineKind::entry) all.add(true);
    });
    if (has_own_threshold_ && subject_ != Subject::counter && subject_ != Subject::level)
        summary.add({"share_above", Metric::Role::mean, Metric::Unit::share}, all.share());
    summary.cycle = periods_.length_of_cycle();
    spread_time(false);
    std::size_t periods = std::max(periods_.cycle(), lengths_.size());
    for (std::size_t key = 0; key < keys_.size(); ++key) {
        for (std::size_t weighted = 0; weighted < weighted_kinds; ++weighted) spread(key, weighted, false);
        periods = std::max(periods, keys_[key].rows.size());
    }
    const std::size_t open = period_at(present()).index;
    if (passing_.since < present()) periods = std::max(periods, open + 1);

    for (std::size_t period = 0; period < periods; ++period) {
        const auto so_far = [&](const Standing& standing) {
            return period == open ? standing.value * double{present() - standing.since} : 0;
        };
        const double time = (period < lengths_.size() ? lengths_[period] : 0) + so_far(passing_);
        std::vector<TimeRatio> ratios = period < ratios_.size() ? ratios_[period] : std::vector<TimeRatio>{};
        if (period == period_of_reading_ && subject() != nullptr)
            add_ratios_since_last(ratios, subject()->time_ratios());
        for (const auto& [values, where] : key_places_) {
            const OfKey& key = keys_[where];
            const bool has_figures = period < key.rows.size() && key.rows[period];
            if (!has_figures && time == 0 && periods_.cycle() == 0) continue;
            RowFigures figures = has_figures ? *key.rows[period] : RowFigures{};
            for (std::size_t weighted = 0; weighted < weighted_kinds; ++weighted)
                figures.areas[weighted] += so_far(key.standing[weighted]);
            if (const auto waiting = too_long.find({where, period}); waiting != too_long.end())
                for (const auto& [line, count] : waiting->second) figures.lines[line].exceedances.add(true, count);
            std::string label = periods_.label(period);
            for (const RowsBy::Key& value : values) {
                const std::string text = std::visit([](const auto& one) { return fmt::format("{}", one); }, value);
                label += (label.empty() ? "" : "/") + (text.empty() ? R"("")" : text);
            }
            summary.rows.push_back(row_of(std::move(label), figures, time, ratios));
        }
    }
}

}  // namespace pucksim::detail
