#pragma once

#include <cassert>
#include <type_traits>

namespace pucksim::detail {

__extension__ using Wide = __int128;

/// This is always false. A static_assert on it fails only when its template is instantiated.
template <class>
inline constexpr bool is_allowed = false;

/// Restores the value of a variable at the end of a scope.
template <class T>
class Restore {
public:
    explicit Restore(T& variable) : variable_(variable), before_(variable) {}
    Restore(T& variable, std::type_identity_t<T> meanwhile) : Restore(variable) { variable = meanwhile; }
    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;
    ~Restore() { variable_ = before_; }

private:
    T& variable_;
    T before_;
};

/// Marks one term of a condition as unlikely, where [[unlikely]] cannot be used.
[[gnu::always_inline]] inline bool rarely(bool condition) { return __builtin_expect(condition, false); }

#if defined(NDEBUG) || defined(__OPTIMIZE__)
constexpr bool is_debug_build = false;
#else
constexpr bool is_debug_build = true;
#endif

/// States an invariant. The optimiser relies on it, and a debug build checks it.
[[gnu::always_inline]] constexpr void assume(bool known) {
    if (is_debug_build) assert(known);
    if (!known) __builtin_unreachable();
}

}  // namespace pucksim::detail
