#pragma once

#include <string>

#include <pucksim/kernel/this_puck.hpp>

namespace pucksim::testing {

/// What happened and when, as "a@0 b@2.5".
struct Trace {
    void operator()(const std::string& what) { text += (text.empty() ? "" : " ") + what + '@' + to_string(now()); }
    /// A body for a puck or a callback that only notes that it ran.
    auto noting(std::string what) {
        return [this, what = std::move(what)] { (*this)(what); };
    }

    std::string text;
};

/// The base of a fixture whose pucks write to a trace.
struct TracedModel {
    std::string run() {
        sim.run();
        return trace.text;
    }

    Trace trace;
    Simulation sim;
};

}  // namespace pucksim::testing
