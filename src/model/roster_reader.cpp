#include "roster_reader.hpp"

namespace pucksim::detail {
namespace {

constexpr std::chrono::days week_and_night{9};
constexpr int most_rostered = 1'000'000;

std::chrono::microseconds length_of(const DutyRoster::Break& rest) {
    return rest.to - rest.from + (rest.to > rest.from ? 0h : 24h);
}

}  // namespace

RosterReader::RosterReader(Simulation& simulation, const DutyRoster& roster, Site site)
    : roster_(roster),
      week_(simulation, roster_.holidays, site),
      next_day_(week_.day_at(simulation.now(site)) - std::chrono::days{1}),
      first_plain_day_(std::max(next_day_, week_.last_holiday())),
      settled_(week_.time_of(LocalTime{next_day_})) {
    if (roster_.duties.empty() && roster_.extras.empty()) throw_model_error("the roster has no duties", site);
    week_.check(
        roster_.duties, "duty {} of the roster", [](const DutyRoster::Duty& duty) { return duty.units >= 0; },
        "has a negative number of units");
    week_.check(
        roster_.breaks, "break {} of the roster",
        [](const DutyRoster::Break& rest) { return rest.units >= 0 && length_of(rest) <= 12h; },
        "lasts over 12 hours, or has a negative number of units");
    for (const DutyRoster::Duty& duty : roster_.duties) all_units_ += duty.units;
    for (std::size_t i = 0; i < roster_.extras.size(); ++i) {
        const DutyRoster::Extra& extra = roster_.extras[i];
        const Time from = week_.time_of(extra.from);
        const Time to = week_.time_of(extra.to);
        if (from == Time::never() || to < 0) continue;
        if (from >= to) week_.reject("extra {} of the roster", i, "must end after it begins");
        all_units_ += std::abs(std::int64_t{extra.units});
        if (all_units_ > most_rostered) break;
        unsettled_[from].capacity += extra.units;
        if (to != Time::never()) unsettled_[to].capacity -= extra.units;
        first_plain_day_ = std::max(first_plain_day_, week_.day_at(to != Time::never() ? to : from));
    }
    if (all_units_ > most_rostered) throw_model_error("the roster has more than 1,000,000 units", site);
}

void RosterReader::read_day() {
    week_.each_on(next_day_, roster_.duties, [&](const DutyRoster::Duty& duty, Week::Span span) {
        if (span.from == span.to) return;
        Shift& start = unsettled_[span.from];
        start.capacity += duty.units;
        if (duty.fresh_crew) {
            start.crews.fresh_units += duty.units;
            start.crews.fresh_until = std::max(start.crews.fresh_until, span.to);
        }
        Shift& end = unsettled_[span.to];
        end.capacity -= duty.units;
        // Nobody goes home between two duties round the clock.
        end.crews.leaving_units += duty.fresh_crew || (duty.to - duty.from) % 24h != 0h ? duty.units : 0;
    });
    week_.each_on(next_day_, roster_.breaks, [&](const DutyRoster::Break& rest, Week::Span span) {
        unsettled_[span.from].crews.breaks.push_back({week_.length_of(length_of(rest)), rest.units});
    });
    settled_ = week_.time_of(LocalTime{++next_day_});
}

std::size_t RosterReader::extend(std::vector<Shift>& changes, std::size_t next) {
    const auto is_enough = [&] {
        // One change past `until` shows that those who wait then are not stuck.
        if (settled_ == Time::never() || (!changes.empty() && changes.back().start >= week_.until())) return true;
        const Week::Day from = next < changes.size() ? week_.day_at(changes[next].start) : first_plain_day_;
        return next_day_ >
               (week_.until() == Time::never() || next == changes.size() ? std::max(from, first_plain_day_) : from) +
                   week_and_night;
    };
    if (is_enough()) return 0;
    changes.erase(changes.begin(), changes.begin() + static_cast<std::ptrdiff_t>(next));
    const std::size_t dropped = std::exchange(next, 0);
    do {
        read_day();
        while (!unsettled_.empty() && unsettled_.begin()->first < settled_) {
            auto change = unsettled_.extract(unsettled_.begin());
            Shift& shift = change.mapped();
            if (shift.capacity == 0 && shift.crews.fresh_units + shift.crews.leaving_units == 0 &&
                shift.crews.breaks.empty())
                continue;
            capacity_ += shift.capacity;
            shift.start = change.key();
            shift.capacity = static_cast<int>(std::max<std::int64_t>(capacity_, 0));
            changes.push_back(std::move(shift));
        }
    } while (!is_enough());
    return dropped;
}

}  // namespace pucksim::detail
