#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

struct RealTimeOptions {
    /// How many times as fast as the wall clock the simulated time passes.
    double speed = 1;
    /// The run is behind when an event runs more than this late on the wall clock.
    std::chrono::duration<double> tolerance = 100ms;
    /// Is called with the lag each time that the run falls behind. By default a line goes to standard error.
    std::function<void(std::chrono::duration<double> lag)> on_behind{};
};

/// Runs a simulation, which must have a `unit`, in step with the wall clock. No event runs early. One that is late runs
/// at once, so that the run catches up.
class RealTime {
public:
    explicit RealTime(Simulation& simulation, RealTimeOptions options = {}, Site site = Site::here());

    /// Works as `Simulation::run` does. If the simulation has an `until`, this waits for posts up to that time.
    Result run(Site site = Site::here());
    /// Has `callback` run in the simulation, and may be called from any thread. It runs at the simulated time that
    /// matches the wall clock or, if the run is behind, at the time that the run has reached. Returns false if the run
    /// is over.
    bool post(std::function<void()> callback);
    /// The most that any event was late.
    std::chrono::duration<double> worst_lag() const { return worst_lag_; }

private:
    using Clock = std::chrono::steady_clock;

    /// Sleeps until the wall clock reaches `until`, or until there are posts, which it returns.
    std::vector<std::function<void()>> wait_for_posts(Time until);
    std::chrono::duration<double> time_left_to(Time time) const;
    void note_lag(Time time);
    /// Refuses further posts. Unless it `insists`, it returns false instead while there are posts to run.
    bool close(bool insists);
    void keep_pace(Site site);

    Simulation& simulation_;
    RealTimeOptions options_;
    Clock::time_point began_;
    Time first_time_;
    std::chrono::duration<double> worst_lag_{};
    bool is_behind_ = false;

    std::mutex posting_;
    std::condition_variable posted_;
    std::vector<std::function<void()>> posts_;
    bool is_over_ = false;
};

}  // namespace pucksim
