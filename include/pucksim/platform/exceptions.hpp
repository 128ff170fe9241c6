#pragma once

// The parts of the C++ runtime's exception handling that pucks need. The Itanium ABI defines them.

#include <cxxabi.h>
#include <unwind.h>

#include <memory>
#include <typeinfo>

#include <pucksim/platform/context.hpp>
#include <pucksim/platform/sanitizers.hpp>

namespace pucksim::detail {

/// Returns the type of the exception that is being handled, or null outside a handler.
inline const std::type_info* type_of_caught_exception() { return abi::__cxa_current_exception_type(); }
/// Ends the current handler, for a terminate handler that lets the program carry on.
inline void end_catch() { abi::__cxa_end_catch(); }

/// Marks the calling function as the outermost on its stack. Boost's own entry function does not end backtraces.
[[gnu::always_inline]] inline void end_backtraces_here() {
#if defined(__x86_64__) && defined(__GCC_HAVE_DWARF2_CFI_ASM)
    asm volatile(".cfi_undefined rip");
#elif defined(__aarch64__) && defined(__GCC_HAVE_DWARF2_CFI_ASM)
    asm volatile(".cfi_undefined x30");
#endif
}

/// Says whether this program's C++ runtime can find a handler while it unwinds, without searching for one first. The
/// newest runtimes cannot.
extern const bool can_throw_in_one_phase;

/// Makes an exception object in one step and throws it in another.
template <class Exception>
struct Unthrown {
    template <class... Arguments>
    static void* make(Arguments&&... arguments) noexcept {
        return new (abi::__cxa_allocate_exception(sizeof(Exception))) Exception{std::forward<Arguments>(arguments)...};
    }

    /// Throws the object. The stack must have a handler for it, and all its base classes must start at its own address.
    ///
    /// Where possible, the unwinder's search for the handler is skipped, and the call is a jump that leaves no frame to
    /// unwind. That makes an interrupt, and the end of an unfinished puck, about twice as fast.
    [[gnu::always_inline]] static void raise(void* object, [[maybe_unused]] ExceptionState& state,
                                             [[maybe_unused]] bool in_one_phase = can_throw_in_one_phase) {
        auto* type = const_cast<std::type_info*>(&typeid(Exception));
        void (*destroy)(void*) = [](void* thrown) { static_cast<Exception*>(thrown)->~Exception(); };
        // Unoptimised builds get a plain throw, on which debuggers can stop.
#if defined(__GLIBCXX__) && defined(__OPTIMIZE__) && (defined(__x86_64__) || defined(__aarch64__))
        if (in_one_phase) {
            // The reference count.
            *reinterpret_cast<int*>(abi::__cxa_init_primary_exception(object, type, destroy)) = 1;
            auto* header = static_cast<_Unwind_Exception*>(object) - 1;
            reinterpret_cast<void**>(header)[-1] = object;  // The handler's pointer, which the search would have set.
            ++state.in_flight;
            return _Unwind_Resume(header);
        }
#endif
        abi::__cxa_throw(object, type, destroy);
    }
};

}  // namespace pucksim::detail
