#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// Pucks that wait until another lets them go: the whole of OrderList, Signal, Latch and Gate.
class WaitingRoom : public Element {
public:
    std::int64_t waiting() const { return read(line_.length()); }
    /// In order of arrival.
    std::vector<Puck> waiters() const { return read(line_.pucks()); }
    Waits waits() const { return read(line_.waits()); }

protected:
    using Test = std::function<bool(Puck)>;
    static constexpr std::int64_t everyone = std::numeric_limits<std::int64_t>::max();

    WaitingRoom(Simulation& simulation, const char* kind, std::string name, Discipline discipline, Site site);

    bool stay(Delay patience);
    /// Lets up to `count` pucks go. With `keep_rest`, any shortfall is filled by the pucks that come later.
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

}  // namespace pucksim::detail
