#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

namespace detail {

/// Pucks that wait until another lets them go: the whole of OrderList, Signal, Latch and Gate.
class WaitingRoom : public Element {
public:
    std::int64_t waiting() const { return read(line_.length()); }
    /// In order of arrival.
    std::vector<Puck> waiters() const { return read(line_.pucks()); }
    Waits waits() const { return read(line_.waits()); }
    void reset_statistics() override { line_.reset_statistics(); }

protected:
    using Test = std::function<bool(Puck)>;
    static constexpr std::int64_t everyone = std::numeric_limits<std::int64_t>::max();

    WaitingRoom(Simulation& simulation, const char* kind, std::string name, Discipline discipline, Site site);

    bool stay(Delay patience);
    /// With `keep_rest`, what cannot be filled now is filled by pucks as they come.
    std::int64_t let_go(std::int64_t count, Test test, bool keep_rest, Site site);
    std::int64_t outstanding() const;
    void forget_outstanding();

private:
    class Stay;
    struct Order {
        std::int64_t count;
        std::shared_ptr<const Test> test;
        bool keep_rest;
    };

    std::int64_t fill(Order order);
    bool passes(const Order& order, Puck puck) const;
    void summarize(Summary& summary) const override { line_.summarize(summary); }

    std::list<Order> back_orders_;
    RankedList<Waiter> order_;
    WaitingLine line_;
};

}  // namespace detail

/// AutoMod's order list: pucks wait on it until another orders them to go on. If one is interrupted or cancelled after
/// it was ordered and before it has run, the order goes to the next.
class OrderList : public detail::WaitingRoom {
public:
    OrderList(Simulation& simulation, std::string name, Discipline discipline = {}, Site site = Site::here())
        : WaitingRoom(simulation, "order list", std::move(name), std::move(discipline), site) {}

    /// Returns at once if the puck fills a back order.
    void wait(Site site = Site::here()) { stay({Time::never(), site}); }
    [[nodiscard]] bool try_wait_for(detail::Delay patience) { return stay(patience); }

    /// Lets the first `count` go, of those that pass `test` if there is one. Returns how many went.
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
};

}  // namespace pucksim
