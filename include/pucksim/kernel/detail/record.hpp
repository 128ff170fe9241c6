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

/// All that the scheduler knows of a puck. Records lie side by side, away from the stacks, so that walking a list of
/// them stays in the cache. A finished puck's record is reused with its stack and its running context.
struct alignas(64) Record : Event {
    /// Bytes at the top of the stack for the function and its arguments.
    static constexpr std::size_t closure_room = 128;

    Record();
    ~Record();

    Puck handle() { return {*this, id}; }
    PuckState state() const;
    /// Null unless it is in a wait for something other than time, which has not ended.
    Wait* pending_wait() const;
    /// The clock of its `wait_for` stands still.
    bool is_paused() const;
    /// Whether it waits for anything but a time or its turn.
    bool is_held_up() const { return pending_wait() != nullptr || is_paused(); }
    Extras& extras() { return has_extras ? *rarely_needed : begin_extras(); }
    Extras& begin_extras();
    void* large_closure(std::size_t size);
    const char* copy_name(std::string_view text);

    /// 0 while the record is spare.
    std::uint64_t id = 0;
    /// The wait that the puck has not yet returned from, unless that is a plain delay.
    Wait* wait = nullptr;
    /// The full length of the latest `wait_for`. Negative for a wait to an absolute time, which no pause stretches.
    std::int64_t delay = 0;
    Site site;
    /// Cancelled, interrupted, paused or followed: the one flag that a wait has to test.
    bool disturbed = false;
    bool cancelled = false;
    /// Waiting in a destructor while an exception is in flight, so no other can be thrown.
    bool unwinding = false;
    std::uint8_t waits_since_cancel = 0;
    /// A repair, or a puck that one has spawned. It keeps a run going only while another waits for it.
    bool in_background = false;
    bool delay_was_cut = false;
    /// This puck has used `extras()`, and not only an earlier one with the same record.
    bool has_extras = false;
    Context context;

    Scheduler* scheduler = nullptr;
    const char* name = "";
    /// Runs the closure, and returns once the record has another body.
    void (*body)(Record&) = nullptr;
    void* closure = nullptr;
    void* closure_on_stack = nullptr;
    Pool<Record>* pool = nullptr;
    std::unique_ptr<Extras> rarely_needed;
};

}  // namespace detail
}  // namespace pucksim
