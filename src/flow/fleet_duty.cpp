// Rosters and failures of vehicles.

#include <fmt/format.h>

#include <algorithm>

#include "fleet_state.hpp"

namespace pucksim {

/// The fleet reports for it.
struct Fleet::Duty::Units final : Resource {
    Units(const Fleet& fleet, const FleetOptions& options)
        : Resource(fleet.simulation(), "vehicles", fleet.name() + " vehicles", options.vehicles,
                   {.numbered = true, .roster = without_evictions(options.roster), .max_capacity = options.vehicles},
                   fleet.site()) {}

    /// No vehicle is left standing on a path. Under `Cut::evict` each gives its unit back at the next location.
    static DutyRoster without_evictions(DutyRoster roster) {
        if (std::exchange(roster.cut, Cut::finish) == Cut::evict)
            for (DutyRoster::Duty& duty : roster.duties) duty.fresh_crew = false;
        return roster;
    }
    void summarize(Summary&) const override {}
};

Fleet::Duty::Duty(State& state) : Duty(state, std::make_unique<Units>(state.fleet, state.options)) {}

Fleet::Duty::Duty(State& state, std::unique_ptr<Units> units)
    : ElementListener(*units),
      Action(state.fleet.simulation(), Stage::early),
      state_(state),
      units_(std::move(units)),
      on_shift_(units_->capacity()) {
    check_on_duty(on_shift_);
    for (const DutyRoster::Duty& duty : state.options.roster.duties) check_on_duty(duty.units);
}

void Fleet::Duty::check_on_duty(int vehicles) const {
    if (vehicles > state_.options.vehicles)
        state_.fleet.reject(fmt::format("{} vehicles are to be on duty, but it has only {}. Give it more vehicles, or "
                                        "its duties fewer units. Those that overlap add up",
                                        vehicles, state_.options.vehicles),
                            site());
}

Fleet::Duty::~Duty() = default;

Resource& Fleet::Duty::units() const { return *units_; }
std::string Fleet::Duty::describe() const { return "a change in the vehicles on duty of " + state_.fleet.label(); }
Site Fleet::Duty::site() const { return state_.fleet.site(); }

bool Fleet::Duty::expects_return(Prospects& prospects) const {
    const auto working = [this] { return units_->capacity() - units_->broken(); };
    const int at_present = working();
    return away > 0 && units_->imagine(prospects, [&] { return working() > at_present; });
}

/// The resource is in the middle of a change, so this only notes which vehicles that may concern.
void Fleet::Duty::on_event(const ElementEvent& event) {
    using enum ElementEvent::Kind;
    if (state_.closing) return;
    const auto note = [&](int first, int last) {
        for (int number = first; number <= std::min(last, state_.options.vehicles); ++number)
            changed_.push_back(number);
    };
    if (event.kind == capacity) {
        const int before = std::exchange(on_shift_, static_cast<int>(event.amount));
        note(std::min(before, on_shift_) + 1, std::max(before, on_shift_));
    } else if (event.kind == fail || event.kind == repair || event.kind == evict || event.kind == resume) {
        event.unit != 0 ? note(event.unit, event.unit) : note(1, state_.options.vehicles);
    }
    if ((!changed_.empty() || on_shift_ > state_.options.vehicles) && !pending()) schedule_in(Time{});
}

void Fleet::Duty::fire() {
    // A fresh crew adds to the units for as long as the old one finishes its jobs.
    if (std::ranges::none_of(state_.options.roster.duties, &DutyRoster::Duty::fresh_crew)) check_on_duty(on_shift_);
    for (const int number : std::exchange(changed_, {})) state_.car_numbered(number, site()).review();
}

namespace detail {

/// False if it had its unit already. Otherwise time may have passed, and its plans with it.
bool Car::clock_on(bool for_job, Site site) {
    if (unit) return false;
    Resource& units = state.duty->units();
    {
        const Restore waiting{waits_for_unit, is_away || units.free() == 0};
        if (waits_for_unit) {
            review();
            stop_for(blocked);
        }
        unit = units.seize({.unit = number, .pieces = for_job ? 1 : 0}, site);
        unit.hand_to(driver);
    }
    review();
    return true;
}

void Car::clock_off() {
    unit.release();
    review();
}

bool Car::is_on_overtime_empty() const {
    return unit && hold != nullptr && cargo == 0 && !state.duty->units().unit(number).on_shift();
}

/// One that queues for a shovel, or has it, is in the middle of a job, and would hold up others all night.
bool Car::has_driver_at_rest() const {
    if (driver.state() == PuckState::condition_delayed || driver.state() == PuckState::ready) return false;
    return std::ranges::none_of(state.fleet.simulation().elements(), [this](const Element* element) {
        const auto* resource = dynamic_cast<const Resource*>(element);
        return resource != nullptr && resource != unit.resource() && !(zone && resource == zone.resource()) &&
               std::ranges::count(resource->holders(), driver) > 0;
    });
}

/// Brings the vehicle into line with its unit.
void Car::review() {
    const ResourceUnit& own = state.duty->units().unit(number);
    const bool is_on_shift = own.on_shift();
    // One whose repair has outlasted its shift drives on to the next location, and is then out of the way.
    if (!is_on_shift && unit &&
        (unit.preempted() ? !own.broken() : state.options.roster.cut == Cut::evict && time_left() == Time{}))
        unit.release();

    const bool stops_or_starts = unit.preempted() != stalled_since.has_value();
    if (stops_or_starts) {
        if (stalled_since) busy_until += state.fleet.clock() - *stalled_since;
        stalled_since = stalled_since ? std::nullopt : std::optional{state.fleet.clock()};
    }

    absence.reset();
    if (stalled_since) {
        absence = broken;
    } else if (!unit && time_left() == Time{}) {
        if (!is_on_shift || waits_for_unit) absence = off_shift;
        if (is_on_shift && own.broken()) absence = broken;
    }
    const bool was_away = std::exchange(is_away, !is_on_shift || own.broken() || stalled_since);
    state.duty->away += static_cast<int>(is_away) - static_cast<int>(was_away);
    set_activity(activity);
    set_under_way(is_under_way && absence != off_shift);
    if (stops_or_starts && leg != nullptr)
        is_moving ? tell(ElementEvent::Kind::start, time_left()) : tell(ElementEvent::Kind::stop);
    if (stops_or_starts || (is_left_alone() && is_on_overtime_empty())) set_alarm();
    if (absence == off_shift) {
        lane.release();
        zone.release();
    }

    if (is_away) state.list_of(*this).remove(*this);
    if (is_away && absence && claim != nullptr) give_up_claim();
    if (was_away && wants_work()) wake();
}

}  // namespace detail
}  // namespace pucksim
