#include "crews.hpp"

#include "resource_features.hpp"

namespace pucksim::detail {

int Crews::leaving(bool for_a_break) const {
    int units = 0;
    for (const Leaving& group : leaving_) units += group.length.has_value() == for_a_break ? group.units : 0;
    return units;
}

int Crews::on_break() const {
    int units = 0;
    for (const Return& group : returns_) units += group.pending() ? group.units : 0;
    return units;
}

Time Crews::next_return() const {
    Time next = Time::never();
    for (const Return& group : returns_)
        if (group.pending()) next = std::min(next, resource_.clock() + group.remaining());
    return next;
}

void Crews::send_on_break(int units, Time length) {
    returns_.remove_if([](const Return& group) { return !group.pending(); });
    if (units > 0 && length > 0) returns_.emplace_back(*this, units).schedule_in_background({length, resource_.site()});
}

/// Cancels the breaks of units that go off duty, so that no more than `staying` units have a break.
void Crews::lapse_breaks(int staying) {
    int excess = on_break() + leaving(true) - staying;
    const auto lapse = [&](int& units) {
        const int gone = std::clamp(excess, 0, units);
        units -= gone;
        excess -= gone;
    };
    for (Leaving& group : leaving_)
        if (group.length) lapse(group.units);
    for (Return& group : returns_)
        if (group.pending()) lapse(group.units);
}

/// Keeps up to `most` units on overtime, for the jobs that began before the fresh crew came and that the units which
/// stay on duty cannot account for.
void Crews::begin_overtime(int most) {
    int old_jobs = -leaving(false);
    for (const Hold& hold : resource_.holders_) old_jobs += hold.seniority_ <= last_before_fresh_ ? hold.taken_ : 0;
    const int overtime = std::min(most, old_jobs - std::max(0, rostered_ - fresh_units_ - on_break()));
    if (overtime > 0) leaving_.push_back({last_before_fresh_, overtime, {}});
}

/// Idle units take the break first, then busy units, and last the units that have another break to take or to finish.
void Crews::begin_break(int units, Time length, Time lateness) {
    const auto take = [&](int most) {
        const int taken = std::clamp(most, 0, units);
        units -= taken;
        return taken;
    };
    const int idle = std::max(0, capacity() - resource_.in_use_);
    const int unowed = take(rostered_ - on_break() - leaving(true));
    std::list<Leaving> later;
    for (Leaving& group : leaving_) {
        const int again = group.length ? take(group.units) : 0;
        group.units -= again;
        if (again > 0) later.push_back({group.last_seniority, again, *group.length + length});
    }
    std::vector<CrewChange::Break> longer{{length - lateness, std::min(idle, unowed)}};
    for (Return& group : returns_) {
        longer.push_back({group.remaining() + length, group.pending() ? take(group.units) : 0});
        group.units -= longer.back().units;
    }
    for (const CrewChange::Break& rest : longer) send_on_break(rest.units, rest.length);
    if (unowed > idle) later.push_back({resource_.seizures_, unowed - idle, length});
    leaving_.splice(leaving_.end(), later);
}

int Crews::begin_shift(const Shift& shift) {
    const CrewChange& change = shift.crews;
    const int before = std::exchange(rostered_, shift.capacity);
    lapse_breaks(std::min(before - change.leaving_units, rostered_));
    if (change.fresh_units > 0) {
        fresh_units_ = change.fresh_units;
        fresh_until_ = change.fresh_until;
        last_before_fresh_ = resource_.seizures_;
    }
    if (shift.start < fresh_until_ && resource_.features_->options.shifts.cut == Cut::finish)
        begin_overtime(std::max(change.leaving_units, before + change.fresh_units - rostered_));
    // A break that began before the resource was made lasts only for its remainder.
    for (const auto& [length, units] : change.breaks) begin_break(units, length, resource_.clock() - shift.start);
    std::erase_if(leaving_, [](const Leaving& group) { return group.units == 0; });
    return capacity();
}

void Crews::on_release(std::int64_t seniority, int units) {
    if (leaving_.empty()) return;
    const int before = capacity();
    // If more units are due to leave than are still in use, the excess are idle and can leave, whichever job has ended.
    int idle = leaving(false) + leaving(true) - (resource_.in_use_ - units);
    for (Leaving& group : leaving_) {
        const int gone = std::clamp(seniority <= group.last_seniority ? units : std::min(idle, units), 0, group.units);
        group.units -= gone;
        units -= gone;
        idle -= gone;
        if (group.length) send_on_break(gone, *group.length);
    }
    std::erase_if(leaving_, [](const Leaving& group) { return group.units == 0; });
    if (capacity() == before) return;
    resource_.change_capacity(std::max(0, resource_.capacity_ + capacity() - before));
    resource_.count_working();
}

void Crews::on_drop() {
    for (Leaving& group : leaving_) group.last_seniority = std::numeric_limits<std::int64_t>::max();
}

void Crews::Return::fire() { crews.resource_.set_capacity(crews.capacity(), Cut::finish, site()); }

}  // namespace pucksim::detail
