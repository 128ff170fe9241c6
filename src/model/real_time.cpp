#include <pucksim/model/real_time.hpp>

#include <fmt/format.h>

#include <cmath>

#include <pucksim/kernel/calendar.hpp>

namespace pucksim {

using Seconds = std::chrono::duration<double>;

RealTime::RealTime(Simulation& simulation, RealTimeOptions options, Site site)
    : simulation_(simulation), options_(std::move(options)) {
    if (simulation.options().unit.count() <= 0)
        throw_model_error("RealTime needs the model's time unit. Declare it first, as in .unit = 1s", site);
    if (!(options_.speed > 0 && std::isfinite(options_.speed)))
        throw_model_error(fmt::format("the speed of RealTime must be above 0, not {}", options_.speed), site);
}

bool RealTime::post(std::function<void()> callback) {
    const std::lock_guard lock{posting_};
    if (is_over_) return false;
    posts_.push_back(std::move(callback));
    posted_.notify_one();
    return true;
}

bool RealTime::close(bool insists) {
    const std::lock_guard lock{posting_};
    return is_over_ = insists || posts_.empty();
}

Seconds RealTime::time_left_to(Time time) const {
    return Seconds{simulation_.options().unit} * double{time - first_time_} / options_.speed - (Clock::now() - began_);
}

std::vector<std::function<void()>> RealTime::wait_for_posts(Time until) {
    std::unique_lock lock{posting_};
    while (posts_.empty() && time_left_to(until) > 0s)
        posted_.wait_for(lock, std::min<Seconds>(time_left_to(until), 1h));
    return std::exchange(posts_, {});
}

void RealTime::note_lag(Time time) {
    const Seconds lag = -time_left_to(time);
    worst_lag_ = std::max(worst_lag_, lag);
    if (std::exchange(is_behind_, lag > options_.tolerance) || !is_behind_) return;
    if (options_.on_behind) return options_.on_behind(lag);
    fmt::print(stderr, "pucksim: at time {}, the run is {:.3f} s behind the wall clock\n",
               time_and_date(simulation_, time), lag.count());
}

void RealTime::keep_pace(Site site) {
    const Time end = simulation_.options().until.in(simulation_.options().unit, site);
    while (!simulation_.stopping() && simulation_.now() < end) {
        const Time next = std::min(simulation_.next_event_time(), end);
        if (next == Time::never() && close(false)) return;
        std::vector<std::function<void()>> posts = wait_for_posts(next);
        Time time = next;
        if (!posts.empty()) {
            const double units = -time_left_to(first_time_) * options_.speed / simulation_.options().unit;
            // A post that came in time is run, and so before the end.
            time = std::clamp(first_time_ + units, simulation_.now(), std::min(next, end - Time::from_ticks(1)));
        }
        note_lag(time);
        simulation_.step_until(time, site);
        for (std::function<void()>& post : posts) simulation_.schedule({Time{}, site}, std::move(post));
        if (time < end) simulation_.step_until([&] { return simulation_.next_event_time() > time; }, site);
    }
}

Result RealTime::run(Site site) {
    began_ = Clock::now();
    first_time_ = simulation_.now();
    try {
        keep_pace(site);
    } catch (...) {
        close(true);
        throw;
    }
    close(true);
    return simulation_.run(site);
}

}  // namespace pucksim
