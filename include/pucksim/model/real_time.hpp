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
    /// An event that runs later than this on the wall clock is behind.
    std::chrono::duration<double> tolerance = 100ms;
    /// Is told by how much, whenever the run falls behind after it has kept up. By default that goes to standard error.
    std::function<void(std::chrono::duration<double> lag)> on_behind{};
};

/// Runs a simulation, which must have a `unit`, in step with the wall clock. No event runs early. One that is late runs
/// at once, so that the run catches up.
class RealTime {
public:
    explicit RealTime(Simulation& simulation, RealTimeOptions options = {}, Site site = Site::here());

    /// As `Simulation::run`. With `until`, it waits for posts to the end.
    Result run(Site site = Site::here());
    /// From any thread: has `callback` run in the simulation, at the simulated time that the wall clock has reached or,
    /// if the run is behind, that the run has. False if the run is over.
    bool post(std::function<void()> callback);
    /// The furthest that any event was behind.
    std::chrono::duration<double> worst_lag() const { return worst_lag_; }

private:
    using Clock = std::chrono::steady_clock;

    /// Returns early, with them, if there are posts.
    std::vector<std::function<void()>> wait_for_posts(Time until);
    std::chrono::duration<double> time_left_to(Time time) const;
    void note_lag(Time time);
    /// False if there are posts, unless it `insists`.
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
