#pragma once

#include <pucksim/model/hold.hpp>
#include <random>
#include <utility>
#include <vector>

namespace pucksim::testing {

/// One thing that a puck does, after a pause.
struct Step {
    enum Kind { seize, preempt, put, get, set_capacity, set_priority, cancel };

    Kind kind;
    int pause;
    /// Units, a capacity or a priority.
    int amount;
    int work;
    /// Negative for none.
    int patience;
    std::size_t target;
};

enum class Order { priority, fifo, lifo, key };

/// A random model of one resource and one buffer, on times so small that most events tie.
struct Script {
    static constexpr int end = 60;
    static constexpr int most_units = 4;

    struct Actor {
        int priority;
        std::vector<Step> steps{};
    };

    Script(unsigned seed, Rules preset) : rules(preset) {
        std::mt19937 bits{seed};
        const auto below = [&](int limit) { return static_cast<int>(bits() % static_cast<unsigned>(limit)); };
        // Under the SLX rules the manual fixes the order of turns only between different priorities.
        const bool fixed_ranks = rules.after_release == AfterRelease::free_for_all;
        capacity = 1 + below(most_units);
        room = 1 + below(2);
        order = fixed_ranks ? Order::priority : static_cast<Order>(below(4));
        preempted = static_cast<Preempted>(below(3));
        evicts = below(2) == 0;
        for (int start = 1 + below(20); start < end; start += 1 + below(15))
            shifts.emplace_back(start, below(most_units + 1));

        constexpr int count = 8;
        constexpr Step::Kind kinds[] = {Step::seize,        Step::seize,        Step::seize,        Step::seize,
                                        Step::seize,        Step::seize,        Step::preempt,      Step::preempt,
                                        Step::put,          Step::put,          Step::get,          Step::get,
                                        Step::set_priority, Step::set_priority, Step::set_capacity, Step::cancel};
        for (int index = 0; index < count; ++index) {
            Actor& actor = actors.emplace_back(Actor{fixed_ranks ? index * 3 % count : below(3)});
            while (actor.steps.size() < 6) {
                Step step{kinds[below(16)],    below(2) * below(4),
                          1 + below(capacity), 1 + below(4),
                          below(10) - 2,       static_cast<std::size_t>((index + 1 + below(count - 1)) % count)};
                if (step.kind == Step::preempt) step.patience = -1;
                if (step.kind == Step::set_priority || step.kind == Step::set_capacity) step.amount = below(4);
                if (!fixed_ranks || (step.kind != Step::preempt && step.kind != Step::set_priority))
                    actor.steps.push_back(step);
            }
        }
    }

    Rules rules;
    int capacity;
    int room;
    /// The key is the length of the work.
    Order order;
    Preempted preempted;
    bool evicts;
    std::vector<std::pair<int, int>> shifts;
    std::vector<Actor> actors;
};

/// What a puck saw when it began its work (outcome -1) or ended a step.
struct Record {
    int time;
    int actor;
    int step;
    int outcome;
    int in_use;
    int waiting;
    int items;

    bool operator==(const Record&) const = default;
};

}  // namespace pucksim::testing
