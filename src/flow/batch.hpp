#pragma once

#include <memory>
#include <string>

#include <pucksim/kernel/wait.hpp>

namespace pucksim::detail {

/// Loads that a Combiner has joined. One puck leads, and the others wait until it splits its load.
struct Batch {
    struct Passenger final : Wait, Link {
        Passenger(Simulation& simulation, Batch& batch) : Wait(simulation), leader(batch.leader) {
            batch.passengers.push_back(*this);
        }

        std::string describe() const override { return leader.label() + " to split its load"; }
        void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(leader); }
        void withdraw() override { unlink(); }
        void let_go() {
            unlink();
            make_empty_list();  // After the end of the run, `withdraw` is called as well and unlinks it again.
            if (!run_has_ended()) grant();
        }

        Puck leader;
    };

    int size = 0;
    Puck leader;
    List<Passenger> passengers;
    bool is_split = false;
    /// True if the leader's load was destroyed by a cancellation or an exception.
    bool is_lost = false;
    /// The batch that the leader's load already stood for, if any.
    std::shared_ptr<Batch> inner;
};

}  // namespace pucksim::detail
