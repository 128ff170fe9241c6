#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/wait.hpp>

namespace pucksim {

/// What a tool can see of a simulation beyond its pucks and elements. It changes nothing. The lists are for when the
/// simulation stands still between two events, as in `Observer::on_pause`.
class SimulationView {
public:
    /// An event that has yet to run: a puck, or else a callback or an action of the library's.
    struct Pending {
        /// Such as "truck#3" or "a callback".
        std::string describe() const;

        Time time;
        Puck puck;
        const Action* action;
        int priority;
        Site site;
        /// The puck goes on only if its condition is true.
        bool is_retest;
    };
    /// Something that sleeping conditions have read: an element, or else a Control with no name.
    struct Watched {
        const Element* element;
        /// Of such a Control, if it is of a simple type.
        std::string value;
        std::vector<Puck> waiters;
    };
    struct StackUse {
        std::size_t used = 0;
        std::size_t size = 0;
    };

    explicit SimulationView(Simulation& simulation) : scheduler_(detail::scheduler_of(simulation)) {}

    Time now() const { return Time::from_ticks(scheduler_.now); }
    /// Where the clock's ticks are, for a signal handler.
    const std::int64_t* clock() const { return &scheduler_.now; }
    /// How many pucks and callbacks have run, and a hash of who ran when.
    std::uint64_t activations() const { return scheduler_.activations; }
    std::uint64_t fingerprint() const { return scheduler_.fingerprint; }
    bool has_failed() const { return scheduler_.error != nullptr; }
    /// Nothing can move, though pucks are alive.
    bool has_stalled() const { return !scheduler_.halted && !scheduler_.can_move() && !held_up().empty(); }

    /// The current-event chain, and the later events, each in the order in which they will run.
    std::vector<Pending> current_events() const;
    std::vector<Pending> future_events() const;
    /// The time of the first of the later events, or never.
    Time next_future_time() const {
        const std::int64_t next = scheduler_.future.earliest_time();
        return Time::from_ticks(scheduler_.background.empty() ? next
                                                              : std::min(next, scheduler_.background.front().rank));
    }
    /// Differs whenever another event is at the head of the chain.
    const void* head_of_chain() const { return scheduler_.chain.empty() ? nullptr : &scheduler_.chain.front(); }

    /// The pucks that wait for anything but a time or their turn, oldest first.
    std::vector<Puck> held_up() const;
    static WaitingPuck describe(Puck puck) {
        return {puck.label(), puck.waiting_for(), puck.site(), puck.description()};
    }
    /// Null unless the puck is in a wait for something other than time.
    static const Wait* wait_of(Puck puck);
    /// What the condition of that puck has read, with no waiters listed, and what those of all have.
    static std::vector<Watched> read_by(Puck puck);
    std::vector<Watched> delay_lists() const;
    /// A cycle of pucks that can never move, among those in the way of `puck`, or of any puck for a default handle.
    std::vector<Puck> deadlock_from(Puck puck) const {
        return scheduler_.deadlock_among(puck ? std::vector{puck} : held_up());
    }

    /// The bytes of its stack that a puck has in use, for an observer that runs on that stack.
    static std::size_t stack_in_use(Puck puck);
    /// Wipes the traces that earlier pucks have left on the stacks, for `deepest_stack`.
    void measure_stacks() const;
    /// The most that any stack has had in use since then.
    StackUse deepest_stack() const;
    /// Where the registers of a puck are saved, or for a default handle those of the caller of `run()`. Null if this is
    /// called on that very stack.
    const void* saved_registers(Puck puck) const;

private:
    Pending pending(detail::Event& event) const;

    detail::Scheduler& scheduler_;
};

namespace detail {

/// Set only under `pucksim debug`, which so finds the simulation of a program that has a `main` of its own.
extern void (*on_new_simulation)(Simulation&);

}  // namespace detail
}  // namespace pucksim
