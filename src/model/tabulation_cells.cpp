#include "tabulation_cells.hpp"

#include <fmt/format.h>

#include <pucksim/model/resource.hpp>

namespace pucksim::detail {

TabulationCells::TabulationCells(Tabulation& owner, Element& subject, RowsBy rows, const TabulationOptions& options)
    : ElementListener(subject),
      Action(subject.simulation()),
      owner_(owner),
      rows_(std::move(rows)),
      periods_(rows_, owner),
      threshold_(Threshold::value_for(options.threshold, owner)),
      has_own_threshold_(options.threshold.has_value()) {
    const std::string_view sort = subject.kind();
    if (const auto* tally = dynamic_cast<const Tally*>(&subject)) {
        subject_ = Subject::tally;
        if (!has_own_threshold_) threshold_ = tally->threshold_;
    } else if (const auto* level = dynamic_cast<const Level*>(&subject)) {
        subject_ = Subject::level;
        if (!has_own_threshold_) threshold_ = level->threshold_;
        level_ = level->value();
    } else if (dynamic_cast<const Counter*>(&subject) != nullptr) {
        subject_ = Subject::counter;
    } else if (subject.summary().metrics.empty() || sort == "source" || sort == "tabulation") {
        owner.reject(fmt::format("{} has no waits or statistics to tabulate. Keep what you want in a Tally, a "
                                 "Counter or a Level",
                                 subject.label()),
                     owner.site());
    }
    if (rows_.period_ == RowsBy::Period::use && dynamic_cast<const Resource*>(&subject) == nullptr)
        owner.reject("units_in_use is for a resource or a station, and not for " + subject.label(), owner.site());
    const auto is_occupied = [](const Metric& metric) {
        return (metric.role == Metric::Role::in_use || metric.role == Metric::Role::waiting) && metric.value > 0;
    };
    if (std::ranges::any_of(subject.summary().metrics, is_occupied))
        owner.reject("it would miss the pucks that are there already. Make it right after its element", owner.site());
    if (rows_.keys_.empty()) key_of({});
    make_foremost();
    clear();
    if (level_ != 0) change(key_of({}), level_value, level_);
    if (subject_ == Subject::other && rows_.keys_.empty() && periods_.divides_time() && !subject.time_ratios().empty())
        fire();
}

void TabulationCells::clear() {
    for (OfKey& key : keys_) {
        key.rows.clear();
        for (Standing& standing : key.standing) standing.since = present();
    }
    lengths_.clear();
    passing_.since = present();
    all_ = {};
    ratios_.clear();
    if (period_of_reading_ && subject() != nullptr) last_reading_ = subject()->time_ratios();
}

void TabulationCells::on_reset() {
    clear();
    last_reading_.clear();
}

std::size_t TabulationCells::key_of(Puck puck) {
    if (rows_.keys_.empty() && !keys_.empty()) return 0;
    key_.clear();
    for (const auto& function : rows_.keys_) {
        const double* number = std::get_if<double>(&key_.emplace_back(function(puck)));
        if (number != nullptr && std::isnan(*number)) owner_.reject("a key is NaN", owner_.site());
    }
    const auto [where, is_new] = key_places_.try_emplace(key_, keys_.size());
    if (is_new) {
        keys_.emplace_back().standing.fill({0, present()});
        check_size(keys_.size(), std::max(periods_.cycle(), lengths_.size()));
    }
    return where->second;
}

void TabulationCells::check_size(std::size_t keys, std::size_t periods) const {
    if (keys * std::max<std::size_t>(periods, 1) > Tabulation::most_rows)
        owner_.reject(fmt::format("it would have more than {} rows. Use longer periods or fewer keys, or write records",
                                  Tabulation::most_rows),
                      owner_.site());
}

Periods::Period TabulationCells::period_at(Time time) {
    if (rows_.period_ != RowsBy::Period::use) return periods_.at(time);
    return {static_cast<std::size_t>(std::max(0.0, std::round(units_in_use_))), Time::never()};
}

RowFigures& TabulationCells::row(CellPlace where) {
    std::vector<std::unique_ptr<RowFigures>>& rows = keys_[where.key].rows;
    if (where.period >= rows.size()) {
        check_size(keys_.size(), where.period + 1);
        rows.resize(where.period + 1);
    }
    if (!rows[where.period]) rows[where.period] = std::make_unique<RowFigures>();
    return *rows[where.period];
}

/// Divides the time since `standing.since` among the periods. Without `up_to_now` it takes only whole periods, so that
/// reading the figures in the middle of a run does not change how the sums are rounded.
template <class Add>
void TabulationCells::spread(Standing& standing, bool up_to_now, Add add) {
    if (standing.value == 0) standing.since = present();
    while (standing.since < present()) {
        const auto [period, end] = period_at(standing.since);
        if (end > present() && !up_to_now) return;
        const Time until = std::min(end, present());
        add(period, double{until - std::exchange(standing.since, until)});
    }
}

void TabulationCells::spread(std::size_t key, std::size_t weighted, bool up_to_now) {
    Standing& standing = keys_[key].standing[weighted];
    spread(standing, up_to_now, [&](std::size_t period, double time) {
        row({key, period}).areas[weighted] += standing.value * time;
    });
}

void TabulationCells::spread_time(bool up_to_now) {
    spread(passing_, up_to_now, [&](std::size_t period, double time) {
        if (period >= lengths_.size()) check_size(keys_.size(), period + 1);
        lengths_.resize(std::max(lengths_.size(), period + 1));
        lengths_[period] += time;
    });
}

void TabulationCells::change(std::size_t key, std::size_t weighted, double by) {
    spread(key, weighted, true);
    std::array<Standing, weighted_kinds>& standing = keys_[key].standing;
    standing[weighted].value += by;
    if (weighted == level_value && (standing[level_value].value > threshold_) != (standing[level_above].value > 0))
        change(key, level_above, 1 - 2 * standing[level_above].value);
}

void TabulationCells::on_event(const ElementEvent& event) {
    if (subject_ == Subject::other) {
        units_just_seized_ = event.kind == ElementEvent::Kind::seize ? static_cast<std::size_t>(event.amount) : 0;
        return follow(event, present());
    }
    if (event.kind != ElementEvent::Kind::set) return;
    const std::size_t key = key_of(event.puck);
    const double before = rows_.keys_.empty() ? keys_[key].standing[level_value].value : level_;
    change(key, level_value, (level_ = event.amount) - before);
}

void TabulationCells::on_record(double value, Time since) {
    if (subject_ == Subject::other) return set_use(value);
    const std::size_t key = key_of(host().active_puck());
    Observations& observations = row({key, period_at(since).index}).lines[LineKind::main];
    if (subject_ == Subject::counter) {
        observations.arrivals += value;
        return;
    }
    observations.values.add(value);
    observations.exceedances.add(value > threshold_);
    all_.add(value > threshold_);
}

CellPlace TabulationCells::on_arrival(const TrackedStay& stay) {
    CellPlace where{key_of(stay.puck), period_at(present()).index};
    // A puck that is served at once is counted under the number of units that it found in use.
    if (rows_.period_ == RowsBy::Period::use) where.period -= std::min(where.period, units_just_seized_);
    has_line_[static_cast<std::size_t>(stay.line)] = true;
    ++row(where).lines[stay.line].arrivals;
    change(where.key, static_cast<std::size_t>(stay.line), 1);
    return where;
}

void TabulationCells::on_end_of_wait(const NotedStay& stay) {
    change(stay.note.key, static_cast<std::size_t>(stay.line), -1);
    if (!stay.is_served()) return;
    row(stay.note).lines[stay.line].values.add(stay.served - stay.arrived);
    compare_wait(stay);
}

void TabulationCells::compare_wait(const NotedStay& stay) {
    if (!has_own_threshold_) return;
    const bool is_above = double{present() - stay.arrived} > threshold_;
    row(stay.note).lines[stay.line].exceedances.add(is_above);
    if (stay.line != LineKind::entry) all_.add(is_above);
}

void TabulationCells::set_use(double units) {
    if (rows_.period_ != RowsBy::Period::use) return;
    spread_time(true);
    for (std::size_t key = 0; key < keys_.size(); ++key)
        for (std::size_t weighted = 0; weighted < weighted_kinds; ++weighted) spread(key, weighted, true);
    units_in_use_ = units;
}

void TabulationCells::on_hold(const NotedStay& stay, double more_units) {
    if (stay.is_in_stock || stay.is_counted) return;
    has_holders_ = has_held_units_ = true;
    change(stay.note.key, units_held, more_units);
}

void TabulationCells::on_end_of_stay(const NotedStay& stay, StayOutcome outcome) {
    using enum StayOutcome;
    const bool waited_in_vain = outcome == gave_up || (outcome == dropped && !stay.is_served());
    if (waited_in_vain || outcome == balked) ++row(stay.note).lines[stay.line].gave_up;
    if (waited_in_vain) compare_wait(stay);
    if (stay.left == Time::never()) return;
    has_holders_ = true;
    row(stay.note).holding_times.add(stay.left - stay.served - stay.time_preempted);
}

void TabulationCells::add_ratios_since_last(std::vector<TimeRatio>& sums, const std::vector<TimeRatio>& present) const {
    for (std::size_t i = 0; i < present.size(); ++i) {
        if (i == sums.size()) sums.push_back({present[i].metric, 0, 0});
        sums[i].part += present[i].part - (i < last_reading_.size() ? last_reading_[i].part : 0);
        sums[i].whole += present[i].whole - (i < last_reading_.size() ? last_reading_[i].whole : 0);
    }
}

void TabulationCells::fire() {
    if (subject() == nullptr) return;
    std::vector<TimeRatio> reading = subject()->time_ratios();
    if (period_of_reading_) {
        check_size(1, *period_of_reading_ + 1);
        ratios_.resize(std::max(ratios_.size(), *period_of_reading_ + 1));
        add_ratios_since_last(ratios_[*period_of_reading_], reading);
    }
    last_reading_ = std::move(reading);
    const auto [period, end] = periods_.at(present());
    period_of_reading_ = period;
    schedule_in_background(end - present());
}

}  // namespace pucksim::detail
