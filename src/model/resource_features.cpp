#include "resource_features.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pucksim::detail {

ResourceFeatures::ResourceFeatures(Resource& owner)
    : Action(owner.simulation(), Stage::early),
      resource(owner),
      eviction(owner),
      most_units(owner.capacity_),
      staffed(owner, owner.capacity_, owner.use_.start()),
      broken(owner, 0, owner.use_.start()),
      largest(owner, owner.capacity_, owner.use_.start()) {
    availability.set(owner.capacity_ > 0, {});
}

WearClock& ResourceFeatures::wear_clock() {
    if (!wear) wear = std::make_unique<WearClock>(resource.simulation(), resource.in_use_);
    follows_use = true;
    return *wear;
}

void ResourceFeatures::check_shifts() {
    Shifts& shifts = options.shifts;
    // A cycle may be written starting from any of its shifts, such as the night shift at 22:00.
    std::size_t first = 0;
    if (shifts.cycle != Time::never() && shifts.cycle > 0) {
        if (shifts.changes.back().start == shifts.cycle) shifts.changes.back().start = 0;
        for (std::size_t i = 1; i < shifts.changes.size(); ++i)
            if (shifts.changes[i].start < shifts.changes[first].start) first = i;
        std::rotate(shifts.changes.begin(), shifts.changes.begin() + static_cast<std::ptrdiff_t>(first),
                    shifts.changes.end());
    }
    for (std::size_t i = 0; i < shifts.changes.size(); ++i) {
        const Shift& shift = shifts.changes[i];
        const auto check = [&](bool kept, const char* rule) {
            const std::size_t number = (first + i) % shifts.changes.size() + 1;
            if (!kept)
                resource.reject(fmt::format("shift {}, at time {}, {}", number, to_string(shift.start), rule), site());
        };
        check(shift.capacity >= 0, "has a negative capacity");
        check(i == 0 ? shift.start >= 0 : shift.start > shifts.changes[i - 1].start,
              "must start after the one before, and not before 0");
        check(shift.start < shifts.cycle, "must start before the cycle ends");
        largest_shift = std::max(largest_shift, shift.capacity);
    }
    resource.allow_capacity(largest_shift, site());
}

void ResourceFeatures::read_roster_ahead() {
    std::vector<Shift>& changes = options.shifts.changes;
    const std::size_t known = changes.size();
    const std::size_t dropped = crews->reader.extend(changes, next_shift);
    next_shift -= dropped;
    for (const Shift& shift : std::span{changes}.subspan(known - dropped))
        resource.allow_capacity(shift.capacity, site());
}

void ResourceFeatures::start_shifts() {
    Shifts& shifts = options.shifts;
    if (!options.roster.empty()) {
        if (!shifts.changes.empty()) resource.reject("it has both shifts and a roster. Give one of them", site());
        if (resource.capacity_ > 1)
            resource.reject(
                fmt::format("its roster says how many units it has, so the number {0} would be ignored. Leave "
                            "that out, and give each duty its units, as in {{8h, 16h, {0}}}",
                            resource.capacity_),
                site());
        shifts = {.cut = options.roster.cut};
        crews = std::make_unique<Crews>(resource, options.roster);
        most_units = resource.capacity_ = resource.free_ = 0;
        read_roster_ahead();
        resource.largest_request_ = std::max(resource.largest_request_, crews->reader.most_on_other_days());
    } else if (shifts.changes.empty()) {
        return;
    } else {
        check_shifts();
    }

    if (shifts.cut == Cut::finish) {
        overtime.emplace(resource);
        follows_use = true;
    }

    // The resource starts in whichever shift has already begun, such as the night shift of the previous cycle. The
    // capacity that it was made with is then ignored.
    const Time now = resource.clock();
    if (shifts.cycle != Time::never()) cycle_start = now - now % shifts.cycle - shifts.cycle;
    while (next_start() <= now) resource.capacity_ = resource.free_ = take_next_shift();
    most_units = std::max({most_units, largest_shift, resource.capacity_});
    staffed.set(resource.capacity_);
    availability.set(resource.capacity_ > 0, {});
    resource.reset_statistics();
    schedule_next_shift();
}

Time ResourceFeatures::next_start() const {
    const std::vector<Shift>& changes = options.shifts.changes;
    return next_shift < changes.size() ? cycle_start + changes[next_shift].start : Time::never();
}

int ResourceFeatures::take_next_shift() {
    if (crews) {
        const int capacity = crews->begin_shift(options.shifts.changes[next_shift++]);
        read_roster_ahead();
        return capacity;
    }
    const int capacity = options.shifts.changes[next_shift].capacity;
    next_shift = (next_shift + 1) % options.shifts.changes.size();
    if (next_shift == 0) cycle_start += options.shifts.cycle;
    return capacity;
}

void ResourceFeatures::schedule_next_shift() {
    if (next_start() != Time::never()) schedule_in_background({next_start() - resource.clock(), site()});
}

void ResourceFeatures::fire() {
    const int capacity = take_next_shift();
    schedule_next_shift();
    resource.set_capacity(capacity, options.shifts.cut, site());
    if (options.on_shift_change) options.on_shift_change(capacity);
}

void ResourceFeatures::Eviction::schedule_first() {
    stage = Stage::normal;
    schedule_next();
}

void ResourceFeatures::Eviction::schedule_last() {
    stage = Stage::time_out;
    priority = std::numeric_limits<int>::min();
    schedule_in(Time{});
}

}  // namespace pucksim::detail
