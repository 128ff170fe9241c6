#include <pucksim/model/tabulation.hpp>

#include <fmt/format.h>

#include <map>

#include <pucksim/kernel/action.hpp>

#include "periods.hpp"
#include "stays.hpp"

namespace pucksim {
namespace {

constexpr double no_figure = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t line_kinds = static_cast<std::size_t>(LineKind::entry) + 1;

/// Where a stay is counted.
struct CellPlace {
    std::size_t key;
    std::size_t period;
};

/// Observations, or the waits in one line.
struct Observations {
    void add(double value, double threshold) {
        values.add(value);
        above += value > threshold ? 1 : 0;
    }

    Statistics values;
    double above = 0;
    double arrivals = 0;
    double gave_up = 0;
};

/// The quantities that are weighted by time. The lengths of the lines come first.
enum Weighted : std::uint8_t { units_held = line_kinds, level_value, level_above, weighted_kinds };

struct RowFigures {
    std::map<LineKind, Observations> lines;
    Moments holding_times;
    std::array<double, weighted_kinds> areas{};
};

/// A quantity that has had its value since then.
struct Standing {
    double value = 0;
    Time since;
};

}  // namespace

RowsBy operator&(RowsBy first, RowsBy second) {
    if (second.period_ != RowsBy::Period::none) std::swap(first, second);
    if (second.period_ != RowsBy::Period::none)
        throw ModelError(fmt::format("a tabulation cannot be by both {} and {}", second.name_, first.name_));
    first.name_ += "_and_" + second.name_;
    first.keys_.insert(first.keys_.end(), second.keys_.begin(), second.keys_.end());
    return first;
}

/// As an action, it is the end of a period, at which it reads the subject's own means over time.
class Tabulation::Cells final : ElementListener, detail::StayTracker<CellPlace>, Action {
public:
    Cells(Tabulation& owner, Element& subject, RowsBy rows, const TabulationOptions& options);

    void clear();
    void summarize(Summary& summary);
    /// With the figures of a row in which nothing has happened.
    Summary blank_row() { return row_of({}, {}, 0, {}); }

private:
    enum class Subject : std::uint8_t { tally, counter, level, other };
    struct OfKey {
        std::array<Standing, weighted_kinds> standing{};
        std::vector<std::unique_ptr<RowFigures>> rows{};
    };

    void on_event(const ElementEvent& event) override;
    void on_record(double value, Time since) override;
    void on_reset() override;
    CellPlace on_arrival(const detail::TrackedStay& stay) override;
    void on_end_of_wait(const NotedStay& stay) override;
    void on_hold(const NotedStay& stay, double more_units) override;
    void on_end_of_stay(const NotedStay& stay, detail::StayOutcome outcome) override;
    void fire() override;
    bool needed() const override { return false; }
    std::string describe() const override { return "the end of a period of " + owner_.label(); }

    std::size_t key_of(Puck puck);
    detail::Periods::Period period_at(Time time);
    RowFigures& row(CellPlace place);
    void check_size(std::size_t keys, std::size_t periods) const;
    template <class Add>
    void spread(Standing& standing, bool up_to_now, Add add);
    void spread(std::size_t key, std::size_t weighted, bool up_to_now);
    void spread_time(bool up_to_now);
    void change(std::size_t key, std::size_t weighted, double by);
    void set_use(double units);
    void add_ratios_since_last(std::vector<TimeRatio>& sums, const std::vector<TimeRatio>& present) const;
    Summary row_of(std::string label, const RowFigures& figures, double time,
                   const std::vector<TimeRatio>& ratios) const;
    void add_waits(Summary& row, const RowFigures& figures, LineKind line, double time) const;

    Tabulation& owner_;
    RowsBy rows_;
    detail::Periods periods_;
    Subject subject_ = Subject::other;
    double threshold_;
    bool has_own_threshold_;
    std::map<std::vector<RowsBy::Key>, std::size_t> key_places_;
    std::vector<RowsBy::Key> key_;
    std::vector<OfKey> keys_;
    /// How much time each period has had.
    std::vector<double> lengths_;
    Standing passing_{1, {}};
    Observations all_;
    std::array<bool, line_kinds> has_line_{};
    bool has_holders_ = false;
    double level_ = 0;
    double units_in_use_ = 0;
    /// A resource tells of each change in those, before the event that it belongs to.
    bool is_told_use_ = false;
    std::size_t units_just_seized_ = 0;
    /// For each period, what the subject's ratios have gained in it, up to the last reading.
    std::vector<std::vector<TimeRatio>> ratios_;
    std::vector<TimeRatio> last_reading_;
    std::optional<std::size_t> period_of_reading_;
};

Tabulation::Cells::Cells(Tabulation& owner, Element& subject, RowsBy rows, const TabulationOptions& options)
    : ElementListener(subject),
      Action(subject.simulation()),
      owner_(owner),
      rows_(std::move(rows)),
      periods_(rows_, owner),
      threshold_(detail::Threshold::value_for(options.threshold, owner)),
      has_own_threshold_(options.threshold.has_value()) {
    const std::string_view kind = subject.kind();
    if (const auto* tally = dynamic_cast<const Tally*>(&subject)) {
        subject_ = Subject::tally;
        if (!has_own_threshold_) threshold_ = tally->threshold_;
    } else if (const auto* level = dynamic_cast<const Level*>(&subject)) {
        subject_ = Subject::level;
        if (!has_own_threshold_) threshold_ = level->threshold_;
        level_ = level->value();
    } else if (dynamic_cast<const Counter*>(&subject) != nullptr) {
        subject_ = Subject::counter;
    } else if (subject.summary().metrics.empty() || kind == "source" || kind == "tabulation") {
        owner.reject(fmt::format("{} has no waits or statistics to tabulate. Keep what you want in a Tally, a "
                                 "Counter or a Level",
                                 subject.label()),
                     owner.site());
    }
    if (subject_ != Subject::other && rows_.period_ == RowsBy::Period::use)
        owner.reject(subject.label() + " has no units", owner.site());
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

void Tabulation::Cells::clear() {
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

void Tabulation::Cells::on_reset() {
    clear();
    last_reading_.clear();
}

std::size_t Tabulation::Cells::key_of(Puck puck) {
    if (rows_.keys_.empty() && !keys_.empty()) return 0;
    key_.clear();
    for (const auto& function : rows_.keys_) {
        const double* number = std::get_if<double>(&key_.emplace_back(function(puck)));
        if (number != nullptr && std::isnan(*number)) owner_.reject("a key is NaN", owner_.site());
    }
    const auto [place, is_new] = key_places_.try_emplace(key_, keys_.size());
    if (is_new) {
        keys_.emplace_back().standing.fill({0, present()});
        check_size(keys_.size(), std::max(periods_.cycle(), lengths_.size()));
    }
    return place->second;
}

void Tabulation::Cells::check_size(std::size_t keys, std::size_t periods) const {
    if (keys * std::max<std::size_t>(periods, 1) > most_rows)
        owner_.reject(fmt::format("it would have more than {} rows. Use longer periods or fewer keys, or write records",
                                  most_rows),
                      owner_.site());
}

detail::Periods::Period Tabulation::Cells::period_at(Time time) {
    if (rows_.period_ != RowsBy::Period::use) return periods_.at(time);
    return {static_cast<std::size_t>(std::max(0.0, std::round(units_in_use_))), Time::never()};
}

RowFigures& Tabulation::Cells::row(CellPlace place) {
    std::vector<std::unique_ptr<RowFigures>>& rows = keys_[place.key].rows;
    if (place.period >= rows.size()) {
        check_size(keys_.size(), place.period + 1);
        rows.resize(place.period + 1);
    }
    if (!rows[place.period]) rows[place.period] = std::make_unique<RowFigures>();
    return *rows[place.period];
}

/// Shares its time out among the periods. Reading takes only whole ones, so that it changes no rounding.
template <class Add>
void Tabulation::Cells::spread(Standing& standing, bool up_to_now, Add add) {
    if (standing.value == 0) standing.since = present();
    while (standing.since < present()) {
        const auto [period, end] = period_at(standing.since);
        if (end > present() && !up_to_now) return;
        const Time until = std::min(end, present());
        add(period, double{until - std::exchange(standing.since, until)});
    }
}

void Tabulation::Cells::spread(std::size_t key, std::size_t weighted, bool up_to_now) {
    Standing& standing = keys_[key].standing[weighted];
    spread(standing, up_to_now, [&](std::size_t period, double time) {
        row({key, period}).areas[weighted] += standing.value * time;
    });
}

void Tabulation::Cells::spread_time(bool up_to_now) {
    spread(passing_, up_to_now, [&](std::size_t period, double time) {
        if (period >= lengths_.size()) check_size(keys_.size(), period + 1);
        lengths_.resize(std::max(lengths_.size(), period + 1));
        lengths_[period] += time;
    });
}

void Tabulation::Cells::change(std::size_t key, std::size_t weighted, double by) {
    spread(key, weighted, true);
    std::array<Standing, weighted_kinds>& standing = keys_[key].standing;
    standing[weighted].value += by;
    if (weighted == level_value && (standing[level_value].value > threshold_) != (standing[level_above].value > 0))
        change(key, level_above, 1 - 2 * standing[level_above].value);
}

void Tabulation::Cells::on_event(const ElementEvent& event) {
    if (subject_ == Subject::other) {
        const bool is_counted = is_told_use_ && event.kind == ElementEvent::Kind::seize;
        units_just_seized_ = is_counted ? static_cast<std::size_t>(event.amount) : 0;
        follow(event, present());
        return forget_the_finished();
    }
    if (event.kind != ElementEvent::Kind::set) return;
    const std::size_t key = key_of(event.puck);
    const double before = rows_.keys_.empty() ? keys_[key].standing[level_value].value : level_;
    change(key, level_value, (level_ = event.amount) - before);
}

void Tabulation::Cells::on_record(double value, Time since) {
    if (subject_ == Subject::other) {
        is_told_use_ = true;
        return set_use(value);
    }
    const std::size_t key = key_of(host().active_puck());
    Observations& observations = row({key, period_at(since).index}).lines[LineKind::main];
    if (subject_ == Subject::counter) {
        observations.arrivals += value;
        return;
    }
    observations.add(value, threshold_);
    if (has_own_threshold_) all_.add(value, threshold_);
}

CellPlace Tabulation::Cells::on_arrival(const detail::TrackedStay& stay) {
    CellPlace place{key_of(stay.puck), period_at(present()).index};
    // One that is served at once is counted by the units that it found in use.
    if (rows_.period_ == RowsBy::Period::use) place.period -= std::min(place.period, units_just_seized_);
    has_line_[static_cast<std::size_t>(stay.line)] = true;
    ++row(place).lines[stay.line].arrivals;
    change(place.key, static_cast<std::size_t>(stay.line), 1);
    return place;
}

void Tabulation::Cells::on_end_of_wait(const NotedStay& stay) {
    change(stay.note.key, static_cast<std::size_t>(stay.line), -1);
    if (!stay.is_served()) return;
    row(stay.note).lines[stay.line].add(stay.served - stay.arrived, threshold_);
    if (has_own_threshold_ && stay.line != LineKind::entry) all_.add(stay.served - stay.arrived, threshold_);
}

void Tabulation::Cells::set_use(double units) {
    if (rows_.period_ != RowsBy::Period::use) return;
    spread_time(true);
    for (std::size_t key = 0; key < keys_.size(); ++key)
        for (std::size_t weighted = 0; weighted < weighted_kinds; ++weighted) spread(key, weighted, true);
    units_in_use_ = units;
}

void Tabulation::Cells::on_hold(const NotedStay& stay, double more_units) {
    if (!is_told_use_) set_use(units_in_use_ + more_units);
    has_holders_ = has_holders_ || !stay.is_in_stock;
    change(stay.note.key, units_held, more_units);
}

void Tabulation::Cells::on_end_of_stay(const NotedStay& stay, detail::StayOutcome outcome) {
    using enum detail::StayOutcome;
    if (outcome == gave_up || outcome == balked || (outcome == dropped && !stay.is_served()))
        ++row(stay.note).lines[stay.line].gave_up;
    if (stay.left == Time::never()) return;
    has_holders_ = true;
    row(stay.note).holding_times.add(stay.left - stay.served - stay.time_preempted);
}

void Tabulation::Cells::add_ratios_since_last(std::vector<TimeRatio>& sums,
                                              const std::vector<TimeRatio>& present) const {
    for (std::size_t i = 0; i < present.size(); ++i) {
        if (i == sums.size()) sums.push_back({present[i].metric, 0, 0});
        sums[i].part += present[i].part - (i < last_reading_.size() ? last_reading_[i].part : 0);
        sums[i].whole += present[i].whole - (i < last_reading_.size() ? last_reading_[i].whole : 0);
    }
}

void Tabulation::Cells::fire() {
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

void Tabulation::Cells::add_waits(Summary& row, const RowFigures& figures, LineKind line, double time) const {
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
    if (!std::isinf(threshold_)) row.add({"share_above", other, Unit::share}, waits.above / waits.values.count());
    row.add({"mean_queue", total, Unit::count}, figures.areas[static_cast<std::size_t>(line)] / time);
    for (Metric& metric : std::span{row.metrics}.subspan(first)) metric.move_to(line);
}

Summary Tabulation::Cells::row_of(std::string label, const RowFigures& figures, double time,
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
        if (!std::isinf(threshold_)) row.add({"share_above", other, Unit::share}, own.above / own.values.count());
    } else if (subject_ == Subject::level) {
        row.add({"mean", total}, figures.areas[level_value] / time);
        if (!std::isinf(threshold_)) row.add({"share_above", total, Unit::share}, figures.areas[level_above] / time);
    } else {
        if (rows_.period_ == RowsBy::Period::use)
            row.add({"time_share", total, Unit::share}, time / double{present() - owner_.statistics_start()});
        for (std::size_t line = 0; line < line_kinds; ++line)
            if (has_line_[line]) add_waits(row, figures, static_cast<LineKind>(line), time);
        if (has_holders_) row.add({"mean_time", other, Unit::time}, figures.holding_times.mean());
        if (has_holders_) row.add({"mean_in_use", total, Unit::count}, figures.areas[units_held] / time);
        for (std::size_t i = 0; i < last_reading_.size() || i < ratios.size(); ++i) {
            const Metric::Kind& metric = (i < ratios.size() ? ratios : last_reading_)[i].metric;
            row.add(metric, i < ratios.size() ? ratios[i].part / ratios[i].whole : no_figure).role = other;
        }
    }
    // A run that lacks such a row did not last so long, or never had so many in use.
    for (Metric& metric : row.metrics)
        if (periods_.cycle() == 0 && (periods_.divides_time() ? rows_.keys_.empty() : metric.name.starts_with("mean")))
            metric.role = other;
    return row;
}

void Tabulation::Cells::summarize(Summary& summary) {
    if (has_own_threshold_ && subject_ != Subject::counter && subject_ != Subject::level)
        summary.add({"share_above", Metric::Role::mean, Metric::Unit::share}, all_.above / all_.values.count());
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
        for (const auto& [values, place] : key_places_) {
            const OfKey& key = keys_[place];
            const bool has_figures = period < key.rows.size() && key.rows[period];
            if (!has_figures && time == 0 && periods_.cycle() == 0) continue;
            RowFigures figures = has_figures ? *key.rows[period] : RowFigures{};
            for (std::size_t weighted = 0; weighted < weighted_kinds; ++weighted)
                figures.areas[weighted] += so_far(key.standing[weighted]);
            std::string label = periods_.label(period);
            for (const RowsBy::Key& value : values)
                std::visit([&](const auto& one) { label += fmt::format("{}{}", label.empty() ? "" : "/", one); },
                           value);
            summary.rows.push_back(row_of(label.empty() ? "none" : std::move(label), figures, time, ratios));
        }
    }
}

Tabulation::Tabulation(Element& subject, RowsBy rows, TabulationOptions options, Site site)
    : Element(subject.simulation(), "tabulation",
              options.name.empty() ? subject.name() + "_by_" + rows.name_ : options.name, site),
      cells_(std::make_unique<Cells>(*this, subject, std::move(rows), options)) {}

Tabulation::~Tabulation() = default;

double Tabulation::figure(std::string_view row, std::string_view metric) const {
    const Summary table = summary();
    const auto found = std::ranges::find(table.rows, row, &Summary::name);
    if (found != table.rows.end()) return (*found)[metric];
    const Summary blank = cells_->blank_row();
    const auto known =
        std::ranges::find(blank.metrics, metric, [](const Metric& one) -> std::string_view { return one.name; });
    return known != blank.metrics.end() && known->role == Metric::Role::total ? 0 : no_figure;
}

void Tabulation::reset_statistics() {
    Element::reset_statistics();
    cells_->clear();
}

void Tabulation::summarize(Summary& summary) const { cells_->summarize(summary); }

}  // namespace pucksim
