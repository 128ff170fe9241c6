#pragma once

#include <cstdint>
#include <string>

#include <pucksim/model/detail/waiting_room.hpp>

namespace pucksim {

/// AutoMod's order list: pucks wait on it until another puck orders them to go on. If a puck is interrupted or
/// cancelled after it was ordered and before it has run, the order passes to the next puck.
class OrderList : public detail::WaitingRoom {
public:
    OrderList(Simulation& simulation, std::string name, Discipline discipline = {}, Site site = Site::here())
        : WaitingRoom(simulation, "order list", std::move(name), std::move(discipline), site) {}

    /// Returns at once if the puck fills a back order.
    void wait(Site site = Site::here()) { stay({Time::never(), site}); }
    [[nodiscard]] bool try_wait_for(Delay patience) { return stay(patience); }

    /// Lets the first `count` pucks go on, of those that pass `test` if it is given. Returns how many went.
    std::int64_t order(std::int64_t count, Test test = {}, Site site = Site::here()) {
        return let_go(count, std::move(test), false, site);
    }
    std::int64_t order_all(Test test = {}, Site site = Site::here()) { return order(everyone, std::move(test), site); }
    /// As `order`, but the shortfall stays as a back order.
    std::int64_t order_with_back_order(std::int64_t count, Test test = {}, Site site = Site::here()) {
        return let_go(count, std::move(test), true, site);
    }
    /// How many pucks are on back order.
    std::int64_t back_orders() const { return outstanding(); }
    void cancel_back_orders() { forget_outstanding(); }

    /// How many pucks are waiting, who they are in order of arrival, and statistics of the waits.
    using WaitingRoom::waiters;
    using WaitingRoom::waiting;
    using WaitingRoom::waits;
};

}  // namespace pucksim
