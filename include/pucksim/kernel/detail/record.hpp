#pragma once

#include <cstdint>
#include <memory>

#include <pucksim/kernel/detail/event.hpp>
#include <pucksim/kernel/detail/pool.hpp>
#include <pucksim/kernel/puck.hpp>
#include <pucksim/platform/context.hpp>

namespace pucksim {

class Wait;

namespace detail {

struct Extras;

/// Holds all that the scheduler knows of a puck. Records lie side by side, away from the stacks, so that walking a list
/// of them stays in the cache. A finished puck's record is reused, together with its stack and its context.
struct alignas(64) Record : Event {
    /// This many bytes at the top of the stack are kept for the closure, which is the puck's function and its
    /// arguments.
    static constexpr std::size_t closure_room = 128;

    Record();
    ~Record();

    Puck handle() { return {*this, id}; }
    PuckState state() const;
    /// Returns the wait that the puck is in, or null if that has ended or if the puck only waits for a time.
    Wait* pending_wait() const;
    /// Returns whether a preemption has stopped the clock of the puck's `wait_for`.
    bool is_paused() const;
    /// Returns whether the puck waits for anything other than a time or its turn to run.
    bool is_held_up() const { return pending_wait() != nullptr || is_paused(); }
    Extras& extras() { return has_extras ? *rarely_needed : begin_extras(); }
    Extras& begin_extras();
    void* large_closure(std::size_t size);
    const char* copy_name(std::string_view text);

    /// This is 0 while the record is unused.
    std::uint64_t id = 0;
    /// The wait that the puck has not yet returned from, unless that is a plain delay.
    Wait* wait = nullptr;
    /// The full length of the latest `wait_for`. It is negative after a wait until an absolute time, which cannot be
    /// paused.
    std::int64_t delay = 0;
    Site site;
    /// The puck has been cancelled, interrupted or paused, or a Reminder follows its waits. A wait has to test only
    /// this one flag for all of those.
    bool disturbed = false;
    bool cancelled = false;
    /// The puck is waiting in a destructor while an exception is in flight, so no other exception can be thrown in it.
    bool unwinding = false;
    std::uint8_t waits_since_cancel = 0;
    /// The puck is a repair, or was spawned by one. It keeps a run going only while another puck waits for it.
    bool in_background = false;
    bool delay_was_cut = false;
    /// The current puck has used `extras()`. The pointer `rarely_needed` may also be left from an earlier puck.
    bool has_extras = false;
    Context context;

    Scheduler* scheduler = nullptr;
    const char* name = "";
    /// Runs the closure. It returns only when the record has been reused for another type of closure.
    void (*body)(Record&) = nullptr;
    void* closure = nullptr;
    void* closure_on_stack = nullptr;
    Pool<Record>* pool = nullptr;
    std::unique_ptr<Extras> rarely_needed;
};

}  // namespace detail
}  // namespace pucksim
