#pragma once

#include <pucksim/kernel/detail/puck_list.hpp>
#include <pucksim/kernel/this_puck.hpp>

namespace pucksim {

/// Owns pucks. When it ends it cancels those that have not finished, newest first, so they cannot outlive the locals or
/// the object that they use. Declare it after those.
class Scope : detail::PuckList {
public:
    Scope() = default;
    ~Scope() override { cancel({}); }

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

    /// Waits until all its pucks have finished.
    void join(Site site = Site::here());
    void cancel(Site site = Site::here());

private:
    Puck adopt(Puck puck);
};

}  // namespace pucksim
