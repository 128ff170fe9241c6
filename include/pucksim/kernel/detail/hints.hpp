#pragma once

#include <cassert>
#include <type_traits>

namespace pucksim::detail {

__extension__ using Wide = __int128;

/// For a static_assert that refuses a call.
template <class>
inline constexpr bool is_allowed = false;

/// Gives a variable back its value when this goes out of scope.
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

/// For one term of a condition, where [[unlikely]] cannot go.
[[gnu::always_inline]] inline bool rarely(bool condition) { return __builtin_expect(condition, false); }

#if defined(NDEBUG) || defined(__OPTIMIZE__)
constexpr bool is_debug_build = false;
#else
constexpr bool is_debug_build = true;
#endif

/// What is known to be true. The optimiser relies on it, and a debug build checks it.
[[gnu::always_inline]] constexpr void assume(bool known) {
    if (is_debug_build) assert(known);
    if (!known) __builtin_unreachable();
}

}  // namespace pucksim::detail
