#pragma once

#include <string_view>

#include <pucksim/kernel/puck.hpp>
#include <pucksim/stats/metric.hpp>

namespace pucksim {

class Element;

/// Something that has happened at an element. Logs, traces, the debugger and the page all go by these.
struct ElementEvent {
    enum class Kind : std::uint8_t {
        /// A puck joins a line.
        queue,
        /// It is served, and so leaves the line if it was in it.
        serve,
        /// It is served at once, as the next event says in words. Logs and traces leave this out.
        pass,
        /// It leaves a line unserved.
        give_up,
        /// It leaves a line, as it was served in another.
        leave_line,
        /// It does not join a line that is full.
        balk,
        /// It is served with units, which it holds until it releases them. A mate in a batch has 0.
        seize,
        release,
        /// It now holds the units that `from` held, or has lost to a preemption.
        hand_over,
        /// It loses its units, and may get them back.
        evict,
        resume,
        /// The contents rise or fall by the amount. Any wait of the puck here is over.
        enter,
        leave,
        put,
        get,
        /// It begins a stay that `leave` ends, or is served if it was in a line here.
        join,
        /// The amount is the new capacity.
        capacity,
        fail,
        repair,
        unavailable,
        available,
        /// The unit that the puck holds does no work: it is being set up, or its load has nowhere to go. `work` ends
        /// either. Logs and traces leave these out.
        set_up,
        block,
        work,
        /// A variable has the amount as its value. That is NaN if it is no number.
        set,
        insert,
        remove,
        start,
        stop,
        /// Only its word says what.
        other,
    };

    Kind kind = Kind::other;
    /// A default handle if no puck was involved.
    Puck puck{};
    double amount = 1;
    LineKind line = LineKind::main;
    /// The number of the unit, the server or the vehicle, from 1, if those have numbers.
    int unit = 0;
    Puck from{};
    /// For `evict`: the puck will not get them back. For `give_up`: it was pushed out of the line.
    bool is_dropped = false;
    /// At a fleet: the puck holds the vehicle to drive it, and is not one of its loads.
    bool is_of_driver = false;
    /// `announce` fills in these two.
    const Element* element = nullptr;
    std::string_view word{};
};

}  // namespace pucksim
