#pragma once

#include <functional>
#include <vector>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

/// The order of a waiting line.
struct Discipline {
    enum class Order { priority, fifo, lifo };

    /// Higher priority first, then arrival. The default.
    static Discipline priority() { return {}; }
    static Discipline fifo() { return {Order::fifo}; }
    static Discipline lifo() { return {Order::lifo}; }
    /// Lower key first, then arrival. The key is taken when the puck asks, and when its priority changes.
    static Discipline by_key(std::function<double(Puck)> key) { return {Order::fifo, std::move(key)}; }
    /// Before units are given out, `choose` is shown the pucks whose requests fit, in order of arrival. It returns one
    /// of them, or `Puck{}` for nobody. After choosing nobody, it is asked again when anything that it read changes.
    /// Only a Resource or a Storage takes this discipline.
    static Discipline by_choice(std::function<Puck(const std::vector<Puck>&)> choose) {
        return {Order::fifo, nullptr, std::move(choose)};
    }

    Order order = Order::priority;
    std::function<double(Puck)> key{};
    std::function<Puck(const std::vector<Puck>&)> choose{};
};

/// What becomes of released units.
enum class AfterRelease {
    hand_over,     ///< The next waiter has them at once.
    choose_later,  ///< The choice waits until the releaser has had its turn, then goes by rank.
    free_for_all,  ///< They are free until the waiter's turn on the chain comes, so the releaser can take them back.
};

/// What happens when the first waiter needs more than is free.
enum class HeadOfLine {
    blocks,      ///< Nobody takes the free units.
    is_passed,   ///< The first waiter that fits takes them.
    takes_part,  ///< It takes them, and waits for the rest.
};

/// The choices on which simulation tools differ, after Schriber, Brunner and Smith, "Inside Discrete-Event Simulation
/// Software" (Winter Simulation Conference 2017).
struct Rules {
    AfterRelease after_release = AfterRelease::hand_over;
    HeadOfLine head_of_line = HeadOfLine::blocks;
    /// A puck that is served goes to the front of the current-event chain.
    bool served_go_first = false;

    static constexpr Rules arena() { return {}; }
    static constexpr Rules simio() { return {.served_go_first = true}; }
    static constexpr Rules extendsim() { return {.head_of_line = HeadOfLine::is_passed}; }
    static constexpr Rules promodel() { return {AfterRelease::choose_later, HeadOfLine::takes_part}; }
    static constexpr Rules slx() { return {AfterRelease::free_for_all, HeadOfLine::is_passed}; }
    static constexpr Rules gpssh() { return slx(); }
    static constexpr Rules automod() { return slx(); }
};

}  // namespace pucksim
