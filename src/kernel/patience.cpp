#include <pucksim/kernel/patience.hpp>

#include <pucksim/kernel/this_puck.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

/// A deadline that never comes. Unlike `never`, it marks the wait as having a patience.
constexpr Time open_end = Time::from_ticks(Scheduler::never - 1);

}  // namespace

ConditionalPatience::ConditionalPatience(std::function<bool()> condition, Delay most, bool moves_on)
    : Reminder(this_simulation(most.site()), Stage::time_out),
      condition_(std::move(condition)),
      most_(most),
      moves_on_(moves_on) {}

ConditionalPatience::operator Delay() && {
    puck_ = host().begin_wait(most_.site(), most_.time());
    priority = puck_.priority();
    deadline_ = most_.time() < open_end - present() ? present() + most_.time() : open_end;
    schedule_in(Time{});
    return {deadline_ - present(), most_.site()};
}

/// Returns the puck's wait if it has this patience's deadline. The call may have gone on to another wait, such as a
/// station's work, which the patience must not end.
Wait* ConditionalPatience::limited_wait() const {
    const Record* record = Scheduler::alive(puck_);
    Wait* wait = record != nullptr ? record->pending_wait() : nullptr;
    if (wait == nullptr) return nullptr;
    const Action* time_out = wait->time_out();
    return (time_out != nullptr ? present() + time_out->remaining() == deadline_
                                : wait->is_open_ended() && deadline_ == open_end)
               ? wait
               : nullptr;
}

bool ConditionalPatience::test() {
    if (limited_wait() == nullptr) return false;
    const Restore caller{scheduler_of(host()).active, Scheduler::alive(puck_)};
    return condition_();
}

void ConditionalPatience::look_again() {
    ask([this] {
        if (const Record* record = Scheduler::alive(puck_);
            record != nullptr && record->wait == nullptr && record->rank == open_end.ticks())
            throw_model_error(
                "only a patience can end on a condition: give_up_when and move_on_when are for calls such as "
                "try_seize_for, and this call takes a delay. To wait for a condition, use wait_until",
                site());
        return true;
    });
    if (Wait* wait = limited_wait(); wait != nullptr && ask([this] { return test(); })) wait->end_early(moves_on_);
}

std::string ConditionalPatience::complaint() const {
    return "the condition of this patience (give_up_when or move_on_when) has become true, but nothing woke the puck. "
           "Make the variables that it reads Controls, and write reached(t) to wait for a time";
}

}  // namespace pucksim::detail
