#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/wait.hpp>

namespace pucksim {

/// A read-only view of a simulation's clock and lists, for tools. Read the lists only while the simulation is paused
/// between two events, as in `Observer::on_pause`.
class SimulationView {
public:
    /// An event that has yet to run. It is a puck, a callback or an action of the library.
    struct Pending {
        /// Returns a text such as "truck#3" or "a callback".
        std::string describe() const;

        Time time;
        Puck puck;
        const Action* action;
        int priority;
        Site site;
        /// The puck goes on only if its condition is true.
        bool is_retest;
    };
    /// Something that waiting conditions have read, which is an element or an unnamed Control.
    struct Watched {
        const Element* element;
        /// The value of an unnamed Control, if it has a simple type.
        std::string value;
        std::vector<Puck> waiters;
    };
    struct StackUse {
        std::size_t used = 0;
        std::size_t size = 0;
    };

    explicit SimulationView(Simulation& simulation) : scheduler_(detail::scheduler_of(simulation)) {}

    Time now() const { return Time::from_ticks(scheduler_.now); }
    /// Returns the address of the clock's ticks, which a signal handler or another process can read.
    const std::int64_t* clock() const { return &scheduler_.now; }
    /// These return how many pucks and callbacks have run, and a hash of which ran when.
    std::uint64_t activations() const { return scheduler_.activations; }
    std::uint64_t fingerprint() const { return scheduler_.fingerprint; }
    bool has_failed() const { return scheduler_.error != nullptr; }
    /// Returns true if nothing can move although pucks are waiting.
    bool has_stalled() const { return !scheduler_.halted && !scheduler_.can_move() && !held_up().empty(); }

    /// These return the events that are ready now and the later events, each in the order in which they will run.
    std::vector<Pending> current_events() const;
    std::vector<Pending> future_events() const;
    /// Returns the time of the first of the later events, or `Time::never()`.
    Time next_future_time() const { return Time::from_ticks(scheduler_.earliest_scheduled()); }
    /// Returns an address that identifies the first ready event, so that a tool can see when that changes.
    const void* head_of_chain() const { return scheduler_.chain.empty() ? nullptr : &scheduler_.chain.front(); }

    /// Returns the pucks that wait for anything other than a time or their turn to run, oldest first.
    std::vector<Puck> held_up() const;
    static WaitingPuck describe(Puck puck) {
        return {puck.label(), puck.waiting_for(), puck.site(), puck.description()};
    }
    /// Returns the puck's wait, or null unless the puck waits for something other than time.
    static const Wait* wait_of(Puck puck);
    /// Returns what the puck's condition has read. The lists of waiters are left empty.
    static std::vector<Watched> read_by(Puck puck);
    /// Returns what all the waiting conditions have read.
    std::vector<Watched> delay_lists() const;
    /// Returns a cycle of pucks that can never move, found among those that `puck` waits for. With a default handle, it
    /// searches from every waiting puck.
    std::vector<Puck> deadlock_from(Puck puck) const {
        return scheduler_.deadlock_among(puck ? std::vector{puck} : held_up());
    }
    /// Returns when the last of these pucks began to wait, or nothing unless that is known of them all.
    static std::optional<Time> all_waiting_since(std::span<const Puck> pucks);

    /// Returns the bytes of stack that a puck has in use. The caller must be running on that stack, as `on_wait` does.
    static std::size_t stack_in_use(Puck puck);
    /// Clears the unused parts of all stacks, so that `deepest_stack` measures from now on.
    void measure_stacks() const;
    /// Returns the most that any stack has had in use since `measure_stacks`.
    StackUse deepest_stack() const;
    /// Returns where a suspended puck's registers are saved. A default handle stands for the caller of `run()`. Returns
    /// null if the caller is running on that very stack.
    const void* saved_registers(Puck puck) const;

private:
    Pending pending(detail::Event& event) const;

    detail::Scheduler& scheduler_;
};

namespace detail {

/// This hook is set only under `pucksim debug`, which uses it to find the simulation in a program with its own `main`.
extern void (*on_new_simulation)(Simulation&);

}  // namespace detail
}  // namespace pucksim
