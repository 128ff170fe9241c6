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
    // A break that began before the resource was made has only its rest to go.
    if (units > 0 && length > 0) returns_.emplace_back(*this, units).schedule_in_background({length, resource_.site()});
}

int Crews::begin_shift(const Shift& shift) {
    rostered_ = shift.capacity;
    const int staying = std::max(0, rostered_ - shift.fresh_units);
    // Those who go off duty take their breaks with them.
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

    const int overtime = resource_.in_use_ - leaving(false) - (staying - on_break());
    if (shift.fresh_units > 0 && overtime > 0 && resource_.features_->options.shifts.cut == Cut::finish)
        leaving_.push_back({resource_.seizures_, overtime, {}});
    for (const auto& [length, wanted] : shift.breaks) {
        const int units = std::min(wanted, rostered_ - on_break() - leaving(true));
        const int idle = std::clamp(capacity() - resource_.in_use_, 0, std::max(units, 0));
        send_on_break(idle, shift.start + length - resource_.clock());
        if (units > idle) leaving_.push_back({resource_.seizures_, units - idle, length});
    }
    std::erase_if(leaving_, [](const Leaving& group) { return group.units == 0; });
    return capacity();
}

void Crews::on_release(std::int64_t seniority, int units) {
    if (leaving_.empty()) return;
    const int before = capacity();
    // If the units in use no longer make up all who are to leave, some of those are idle whatever the job was.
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
