#pragma once

// What pucks need of the C++ runtime's exceptions, which the Itanium ABI lays down.

#include <cxxabi.h>
#include <unwind.h>

#include <memory>
#include <typeinfo>

#include <pucksim/platform/context.hpp>
#include <pucksim/platform/sanitizers.hpp>

namespace pucksim::detail {

/// Null outside a handler.
inline const std::type_info* type_of_caught_exception() { return abi::__cxa_current_exception_type(); }
/// For a terminate handler that carries on.
inline void end_catch() { abi::__cxa_end_catch(); }

/// For the outermost function on a stack, since Boost's own entry does not end them.
[[gnu::always_inline]] inline void end_backtraces_here() {
#if defined(__x86_64__) && defined(__GCC_HAVE_DWARF2_CFI_ASM)
    asm volatile(".cfi_undefined rip");
#elif defined(__aarch64__) && defined(__GCC_HAVE_DWARF2_CFI_ASM)
    asm volatile(".cfi_undefined x30");
#endif
}

/// Whether this program's C++ runtime finds a handler while it unwinds, with no search first. The newest do not.
extern const bool can_throw_in_one_phase;

/// An exception that is made, and has yet to be thrown.
template <class Exception>
struct Unthrown {
    template <class... Arguments>
    static void* make(Arguments&&... arguments) noexcept {
        return new (abi::__cxa_allocate_exception(sizeof(Exception))) Exception{std::forward<Arguments>(arguments)...};
    }

    /// Throws it, for a stack that is known to have a handler, and a type whose bases all start where it does.
    ///
    /// Where it can be, the unwinder's search for that handler is left out, and the call is a jump that leaves no frame
    /// to unwind. That makes an interrupt, and the end of an unfinished puck, about twice as fast.
    [[gnu::always_inline]] static void raise(void* object, [[maybe_unused]] ExceptionState& state,
                                             [[maybe_unused]] bool in_one_phase = can_throw_in_one_phase) {
        auto* type = const_cast<std::type_info*>(&typeid(Exception));
        void (*destroy)(void*) = [](void* thrown) { static_cast<Exception*>(thrown)->~Exception(); };
        // Unoptimised builds get a plain throw, on which debuggers can stop.
#if defined(__GLIBCXX__) && defined(__OPTIMIZE__) && (defined(__x86_64__) || defined(__aarch64__))
        if (in_one_phase) {
            *reinterpret_cast<int*>(abi::__cxa_init_primary_exception(object, type, destroy)) = 1;  // Its references.
            auto* header = static_cast<_Unwind_Exception*>(object) - 1;
            reinterpret_cast<void**>(header)[-1] = object;  // What a handler is given, which the search would set.
            ++state.in_flight;
            return _Unwind_Resume(header);
        }
#endif
        abi::__cxa_throw(object, type, destroy);
    }
};

}  // namespace pucksim::detail
