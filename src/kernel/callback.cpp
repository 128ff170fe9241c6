#include <fmt/format.h>

#include "internals.hpp"

namespace pucksim {

std::function<void()> detail::Callback::retire() {
    cancel();
    id = 0;
    scheduler_of(host()).rare->spare_callbacks.push_back(this);
    return std::exchange(function, nullptr);
}

void detail::Callback::fire() { retire()(); }

bool Timer::pending() const { return callback_ != nullptr && callback_->id == id_; }

bool Timer::cancel() const {
    detail::forbid_in_condition("a cancellation");
    if (!pending()) return false;
    callback_->retire();
    return true;
}

Timer Simulation::schedule(Delay delay, std::function<void()> callback, CallbackOptions options) {
    detail::forbid_in_condition("scheduling", delay.site());
    if (!callback) throw_model_error("schedule() was given an empty function", delay.site());
    if (scheduler_.ended) {
        if (scheduler_.mode != detail::Mode::outside) return {};
        throw_model_error("this simulation has ended, so nothing can be scheduled. Make a new one", delay.site());
    }
    detail::RareState& state = *scheduler_.rare;
    if (state.spare_callbacks.empty())
        state.spare_callbacks.push_back(state.callbacks.emplace_back(std::make_unique<detail::Callback>(*this)).get());
    detail::Callback& event = *state.spare_callbacks.back();
    event.priority = options.priority;
    event.stage = options.stage;
    event.schedule_in(delay);
    state.spare_callbacks.pop_back();
    event.function = std::move(callback);
    event.scheduled_at = delay.site();
    event.id = ++state.callbacks_scheduled;
    return {event, event.id};
}

Timer Simulation::schedule_at(detail::TimeOption at, std::function<void()> callback, CallbackOptions options,
                              Site site) {
    const Time time = at.in(scheduler_.options.unit, site);
    if (time < now(site))
        throw_model_error(
            fmt::format("schedule_at({}): that time has passed, and the clock cannot go back", to_string(time)), site);
    return schedule({time - now(site), site}, std::move(callback), options);
}

}  // namespace pucksim
