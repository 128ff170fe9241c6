#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <pucksim/pucksim.hpp>
#include <string>

#include "support/kernel.hpp"

namespace pucksim::testing {

using doctest::Approx;

/// A simulation with a record of what happened, such as "A 0-4, B 9-13".
struct Bench {
    explicit Bench(const SimulationOptions& options = {}) : sim(options) {}

    void write(const std::string& entry) { log += (log.empty() ? "" : ", ") + entry; }
    /// Writes "what time".
    void note(const std::string& what) { write(what + ' ' + to_string(sim.now())); }

    /// Spawns a puck that runs `body` at `time`.
    Puck at(Time time, std::function<void()> body, int priority = 0) {
        return sim.spawn({.name = "actor", .priority = priority}, [time, body = std::move(body)] {
            if (time > 0) wait_until(time);
            body();
        });
    }

    struct Job {
        int units = 1;
        int priority = 0;
        bool preempts = false;
        Time patience = Time::never();
    };
    /// Writes "name start-end" when the job is done, or else what became of it.
    Puck job(const std::string& name, Resource& resource, Time arrival, Time work, Job how) {
        const auto body = [=, this, &resource] {
            Hold hold = how.preempts ? resource.preempt(how.units) : resource.try_seize_for(how.patience, how.units);
            if (!hold) return note(name + (hold.balked() ? " balks" : " leaves"));
            const std::string start = to_string(now());
            if (!hold.work(work)) return note(name + " is dropped");
            write(name + ' ' + start + '-' + to_string(now()));
        };
        return at(arrival, body, how.priority);
    }
    Puck job(const std::string& name, Resource& resource, Time arrival, Time work) {
        return job(name, resource, arrival, work, {});
    }

    /// Writes "name time" when the condition has become true.
    void watch(const std::string& name, std::function<bool()> condition) {
        at(0, [name, this, condition = std::move(condition)] {
            wait_until(condition);
            note(name);
        });
    }

    /// Runs to the end, and gives the record.
    std::string run() {
        result = sim.run();
        return log;
    }

    std::string log;
    Result result;
    Simulation sim;
};

/// Runs `misuse` as a puck, and checks that it ends the run with a ModelError that has `text` and names the puck.
inline void check_error(const std::string& text, const std::function<void(Simulation&)>& misuse) {
    Simulation sim;
    sim.spawn("culprit", misuse, std::ref(sim));
    std::string message = "no error";
    try {
        sim.run();
    } catch (const ModelError& error) {
        message = error.what();
    }
    INFO(message, " should have: ", text);
    CHECK(message.find(text) != std::string::npos);
    CHECK(message.find("culprit#1 at time") != std::string::npos);
    CHECK(message.find("_test.cpp:") != std::string::npos);
}

}  // namespace pucksim::testing
