#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstdint>

#include <pucksim/platform/stack_pool.hpp>

namespace pucksim::detail {

/// The C++ runtime's record of this thread's caught and in-flight exceptions (Itanium ABI).
struct ExceptionState {
    void* caught = nullptr;
    unsigned int in_flight = 0;

    bool empty() const { return (reinterpret_cast<std::uintptr_t>(caught) | in_flight) == 0; }
    static ExceptionState& of_this_thread();
};

/// A place where execution can be suspended: a stack of the pool, or the thread's own.
class Context {
public:
    using Arrival = boost::context::detail::transfer_t;

    /// Returns true if the program runs under ASan or TSan. Only `announced_jump` tells them of a switch of stacks.
    static bool sanitized();

    /// The first jump to this context calls `entry`, with its frames below `top`. `entry` must call `arrive` first, and
    /// must never return.
    void create(Stack stack, std::byte* top, void (*entry)(Arrival));
    static void arrive(Arrival arrival);
    /// Returns the stack, ready for another use. Nothing on the stack is unwound.
    Stack destroy();
    /// Makes the stack's `deepest_use` count from now. The context must be suspended.
    void wipe_unused_stack() const { stack_.wipe_below(frame_); }

    /// Switches to `target`. It is inlined into the model's code, because each function that returns after a jump costs
    /// a mispredicted branch.
    [[gnu::always_inline]] void jump(Context& target) {
        suspended(boost::context::detail::jump_fcontext(target.frame_, this));
    }
    void announced_jump(Context& target, bool for_good = false);

    /// For the running context, the load may hit a red zone of ASan. Forced inlining would lose the exemption.
    [[gnu::no_sanitize_address]] void prefetch() const {
        const auto* frame = static_cast<const char*>(frame_);
        // A real load comes first, because some processors drop a prefetch that misses the TLB.
        static_cast<void>(*static_cast<const volatile char*>(frame));
#pragma GCC unroll 8
        for (int offset = -64; offset <= 256; offset += 64) __builtin_prefetch(frame + offset);
    }
    const Stack& stack() const { return stack_; }
    /// Where a suspended context has saved its registers, for gdb.
    const void* saved_registers() const { return frame_; }

private:
    static Context& suspended(Arrival arrival) {
        auto& origin = *static_cast<Context*>(arrival.data);
        origin.frame_ = arrival.fctx;
        return origin;
    }
    static void announce_arrival(Arrival arrival, void* fake_stack);

    boost::context::detail::fcontext_t frame_ = nullptr;
    Stack stack_;
    union {  // The two tools exclude each other.
        void* tsan_fiber_ = nullptr;
        std::uintptr_t valgrind_id_;
    };
};

}  // namespace pucksim::detail
