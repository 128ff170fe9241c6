#include "roster_reader.hpp"

#include <fmt/format.h>

namespace pucksim::detail {
namespace {

constexpr std::chrono::days week_and_night{9};
constexpr int most_rostered = 1'000'000;

}  // namespace

RosterReader::RosterReader(Simulation& simulation, const Roster& roster, Site site)
    : roster_(roster),
      week_(simulation, roster_.holidays, site),
      until_(simulation.options().until.in(simulation.options().unit, site)),
      next_day_(week_.day_at(simulation.now(site)) - std::chrono::days{1}),
      first_plain_day_(std::max(next_day_, week_.last_holiday())),
      settled_(week_.time_of(LocalTime{next_day_})) {
    const auto require = [&](bool kept, const std::string& problem) {
        if (!kept) throw_model_error(problem, site);
    };
    require(!roster_.duties.empty() || !roster_.extras.empty(), "the roster has no duties");
    for (std::size_t i = 0; const Roster::Duty& duty : roster_.duties) {
        const std::string what = fmt::format("duty {} of the roster", ++i);
        week_.check(what, duty.from, duty.to);
        require(duty.units >= 0, what + " has a negative number of units");
        all_units_ += duty.units;
    }
    for (std::size_t i = 0; const Roster::Break& rest : roster_.breaks) {
        const std::string what = fmt::format("break {} of the roster", ++i);
        week_.check(what, rest.from, rest.to);
        require(rest.units >= 0 && rest.from != rest.to, what + " has no length, or a negative number of units");
    }
    for (std::size_t i = 0; const Roster::Extra& extra : roster_.extras) {
        const Time from = week_.time_of(extra.from);
        const Time to = week_.time_of(extra.to);
        require(from < to, fmt::format("extra {} of the roster must end after it begins", ++i));
        all_units_ += std::abs(std::int64_t{extra.units});
        if (all_units_ > most_rostered) break;
        unsettled_[from].capacity += extra.units;
        if (to != Time::never()) unsettled_[to].capacity -= extra.units;
        first_plain_day_ = std::max(first_plain_day_, week_.day_at(to != Time::never() ? to : from));
    }
    require(all_units_ <= most_rostered, "the roster has more than 1,000,000 units");
}

void RosterReader::read_day() {
    for (const Roster::Duty& duty : roster_.duties) {
        const std::optional<Week::Span> span = week_.span_of(duty, next_day_);
        if (!span || span->from == span->to) continue;
        unsettled_[span->from].capacity += duty.units;
        unsettled_[span->from].fresh_units += duty.fresh_crew ? duty.units : 0;
        unsettled_[span->to].capacity -= duty.units;
    }
    for (const Roster::Break& rest : roster_.breaks)
        if (const std::optional<Week::Span> span = week_.span_of(rest, next_day_))
            unsettled_[span->from].breaks.push_back({span->to - span->from, rest.units});
    settled_ = week_.time_of(LocalTime{++next_day_});
}

std::size_t RosterReader::extend(std::vector<Shift>& changes, std::size_t next) {
    const auto is_enough = [&] {
        if (settled_ >= until_) return true;
        const Week::Day from = next < changes.size() ? week_.day_at(changes[next].start) : first_plain_day_;
        return next_day_ >
               (until_ == Time::never() || next == changes.size() ? std::max(from, first_plain_day_) : from) +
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
            if (shift.capacity == 0 && shift.fresh_units == 0 && shift.breaks.empty()) continue;
            capacity_ += shift.capacity;
            shift.start = change.key();
            shift.capacity = static_cast<int>(std::max<std::int64_t>(capacity_, 0));
            changes.push_back(std::move(shift));
        }
    } while (!is_enough());
    return dropped;
}

}  // namespace pucksim::detail
