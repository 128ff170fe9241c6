// Outages of single units. The holder of a broken unit keeps the unit and waits for the repair, which is called a
// stall.

#include <algorithm>

#include "resource_steps.hpp"

namespace pucksim::detail {

void UnitPool::add(Outage& outage) {
    if (resource_.line_.rules().head_of_line == HeadOfLine::takes_part)
        reject("its units cannot fail one by one under HeadOfLine::takes_part. Use other rules");
    PooledUnit& unit = *outage.unit_;
    unit.outages.push_back(&outage);
    ++unit.failures_;
    resource_.failures_.add();
    resource_.attach(outage);
    advance(unit);
    resource_.tell_evicted();
    resource_.line_.look_again_after_change();
}

void UnitPool::remove(Outage& outage) {
    PooledUnit& unit = *outage.unit_;
    std::erase(unit.outages, &outage);
    if (ended()) return;
    advance(unit);
    resource_.tell_evicted();
    resource_.line_.look_again_after_change();
}

/// Begins the unit's next outage if that is possible now, and marks the unit as down or as repaired.
void UnitPool::advance(PooledUnit& unit, bool spares_the_ready) {
    bool is_down = std::any_of(unit.outages.begin(), unit.outages.end(), [](Outage* one) { return one->begun_; });
    for (Outage* outage : unit.outages) {
        if (is_down || (unit.hold != nullptr && !outage->evicts_)) continue;
        // A holder that is due to move at this time may be about to release.
        if (spares_the_ready && unit.hold != nullptr && !unit.is_down && unit.hold->puck_.state() == PuckState::ready) {
            spared_.push_back(&unit);
            schedule_in(Time{});
            break;
        }
        is_down = outage->begun_ = true;
        if (outage->on_begun_ != nullptr) outage->on_begun_->schedule_in(Time{});
    }
    if (is_down == unit.is_down) return;
    note_change();
    unit.is_down = is_down;
    update(unit);
    resource_.announce(is_down ? ElementEvent::Kind::fail : ElementEvent::Kind::repair,
                       resource_.simulation().active_puck(), 1, LineKind::main, unit.number_);
    resource_.count_working();
    if (unit.hold != nullptr) is_down ? stall(unit) : resume(unit);
}

void UnitPool::fire() {
    for (PooledUnit* unit : std::exchange(spared_, {})) advance(*unit, false);
    resource_.tell_evicted();
    resource_.line_.look_again_after_change();
}

void UnitPool::stall(PooledUnit& unit) {
    Hold& hold = *unit.hold;
    if (hold.outcome_ == Preempted::drop) return resource_.evict(hold);
    const bool was_stalled = hold.is_stalled();
    unit.is_stalled = true;
    --hold.taken_;
    update(unit);
    resource_.change_use(-1);
    if (was_stalled) return;
    resource_.count_preemption(hold, unit.number_);
    resource_.pause(hold);
}

void UnitPool::resume(PooledUnit& unit) {
    Hold& hold = *unit.hold;
    // During the repair, the unit's shift may have ended or the whole resource may have failed.
    if (resource_.free_ <= 0 || unit.number_ > capacity_) return resource_.evict(hold);
    unit.is_stalled = false;
    ++hold.taken_;
    update(unit);
    resource_.change_use(1);
    if (!hold.is_stalled()) resource_.carry_on(hold, unit.number_);
}

int UnitPool::take_back_broken(Hold& hold, int most) {
    int count = 0;
    for (int* link = &hold.first_number_; *link != 0 && count < most;) {
        PooledUnit& unit = (*this)[*link];
        if (!unit.is_stalled) {
            link = &unit.next_of_hold;
            continue;
        }
        *link = unit.next_of_hold;
        unit.hold = nullptr;
        unit.is_stalled = false;
        update(unit);
        ++count;
    }
    return count;
}

bool UnitPool::is_worth_evicting(const Hold& hold, const Hold& claim) {
    bool is_worth = true;
    const auto test = [&] {
        for (int number = hold.first_number_; number != 0 && is_worth; number = (*this)[number].next_of_hold) {
            const PooledUnit& unit = (*this)[number];
            is_worth = unit.outages.empty() &&
                       (!resource_.features_->matcher || (number <= capacity_ && may_take(unit, claim)));
        }
        return is_worth;
    };
    return rules_.may_take ? resource_.line_.reminder().ask(test) : test();
}

void UnitPool::evict_those_off_shift() {
    for (int number = capacity_ + 1; number <= std::ssize(units_); ++number)
        if (Hold* hold = (*this)[number].hold;
            hold != nullptr && hold->state_ == Hold::State::held && hold->puck_.state() != PuckState::ready)
            resource_.evict(*hold);
    resource_.tell_evicted();
}

}  // namespace pucksim::detail
