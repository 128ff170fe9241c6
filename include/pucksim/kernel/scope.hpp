#pragma once

#include <pucksim/kernel/detail/puck_list.hpp>
#include <pucksim/kernel/this_puck.hpp>

namespace pucksim {

/// Owns the pucks that it spawns. Its destructor cancels those that have not finished, newest first, so that they
/// cannot outlive the variables that they use. Declare the scope after those variables.
class Scope : detail::PuckList {
public:
    Scope() = default;
    ~Scope() override { cancel({}); }

    /// Spawns a puck, as `Simulation::spawn` does, and takes ownership of it.
    template <class Function, class... Arguments>
    Puck spawn(const SpawnOptions& options, Function&& function, Arguments&&... arguments) {
        return adopt(pucksim::spawn(options, std::forward<Function>(function), std::forward<Arguments>(arguments)...));
    }
    template <class Function, class... Arguments>
    Puck spawn(detail::PuckName name, Function&& function, Arguments&&... arguments) {
        return spawn(SpawnOptions{name}, std::forward<Function>(function), std::forward<Arguments>(arguments)...);
    }
    template <detail::PuckBody Function, class... Arguments>
    void spawn(const Function&, Arguments&&...) {
        detail::demand_name<Function>();
    }

    /// Waits until all the scope's pucks have finished.
    void join(Site site = Site::here());
    /// Cancels all the scope's pucks now.
    void cancel(Site site = Site::here());

private:
    Puck adopt(Puck puck);
};

}  // namespace pucksim
