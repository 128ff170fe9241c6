#pragma once

#include <string_view>

#include <pucksim/kernel/puck.hpp>
#include <pucksim/stats/metric.hpp>

namespace pucksim {

class Element;

/// Describes something that has happened at an element. Logs, traces, the debugger and the HTML page all use these.
struct ElementEvent {
    enum class Kind : std::uint8_t {
        /// The puck joins a waiting line.
        queue,
        /// The puck is served, and leaves the line if it was waiting.
        serve,
        /// The puck is served without waiting. Logs and traces leave this out, since the next event says what it got.
        pass,
        /// The puck leaves a line without being served.
        give_up,
        /// The puck leaves a line because it was served in another.
        leave_line,
        /// The puck does not join a line, because the line is full.
        balk,
        /// The puck gets units, which it holds until it releases them. In a batch, pucks that share another's units get
        /// 0.
        seize,
        release,
        /// The puck takes over the units that the puck `from` held, or that `from` has lost to a preemption.
        hand_over,
        /// The puck loses its units to a preemption or a failure. `resume` says that it has them back.
        evict,
        resume,
        /// The contents rise or fall by the amount. If the puck was waiting here, its wait is over.
        enter,
        leave,
        put,
        get,
        /// The puck begins a stay that `leave` ends. If it was waiting in a line here, it is served.
        join,
        /// The amount is the new capacity.
        capacity,
        fail,
        repair,
        unavailable,
        available,
        /// The unit that the puck holds does no work, because it is being set up or because its load has nowhere to go.
        /// `work` ends either state. Logs and traces leave these three out.
        set_up,
        block,
        work,
        /// A variable takes the amount as its value. The amount is NaN if the value is not a number.
        set,
        insert,
        remove,
        start,
        stop,
        /// An event of the element's own, which only `word` describes.
        other,
    };

    Kind kind = Kind::other;
    /// This is a default handle if no puck was involved.
    Puck puck{};
    double amount = 1;
    LineKind line = LineKind::main;
    /// The number of the unit, the server or the vehicle, counted from 1, or 0 if these have no numbers.
    int unit = 0;
    Puck from{};
    /// With `evict`, the puck will not get its units back. With `give_up`, it was pushed out of the line.
    bool is_dropped = false;
    /// At a fleet, the puck holds the vehicle in order to drive it, and is not one of its loads.
    bool is_of_driver = false;
    /// Tells apart the holds or tickets that one puck has at the element. All the events of one hold have the same
    /// number. It is 0 if the element does not number them, and a release then ends the puck's earliest hold.
    std::int64_t hold = 0;
    /// `announce` fills in these two.
    const Element* element = nullptr;
    std::string_view word{};
};

}  // namespace pucksim
