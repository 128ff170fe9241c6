#pragma once

#include <concepts>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>

#include <pucksim/kernel/detail/control_base.hpp>

namespace pucksim {

/// A variable that conditions can wait on. It reads like a `T`, and a change of value wakes the pucks whose conditions
/// read it. It can be moved but not copied, since a copy captured by `[=]` would never change.
template <std::equality_comparable T>
class Control : detail::ControlBase {
public:
    Control() : ControlBase(detail::ShownTypes::place_of<T>()) {}
    explicit Control(T value) : ControlBase(detail::ShownTypes::place_of<T>()), value_(std::move(value)) {}
    /// Makes a named control. Logs and traces show its changes, and the report gives its statistics over time.
    Control(Simulation& simulation, std::string name, T value = {}, Site site = Site::here())
        : ControlBase(simulation, std::move(name), measure(value), site), value_(std::move(value)) {}
    Control(Control&&) noexcept = default;
    ~Control() {
        // This is not left to the base class, because it may unwind pucks whose destructors still use the value.
        if (!empty()) [[unlikely]]
            destroyed_under_waiters();
    }

    /// Returns the value. A condition that calls this is tested again when the value changes.
    const T& get() const {
        note_read();
        return value_;
    }
    operator const T&() const { return get(); }
    const T* operator->() const { return &get(); }

    /// Changes the value and wakes the conditions that read it. Setting an equal value does nothing.
    void set(T value) {
        detail::forbid_in_condition("a write");
        if (value == value_) return;
        value_ = std::move(value);
        wake();
        if (owner() != nullptr) [[unlikely]]
            record(measure(value_));
    }
    Control& operator=(T value) {
        set(std::move(value));
        return *this;
    }
    /// Copies only the value, and not the name or the waiting pucks.
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): an equal value is no change.
    Control& operator=(const Control& other) {
        set(other.get());
        return *this;
    }
    /// Changes a part of the value, as in `route.modify([](auto& stops) { stops.pop_back(); })`.
    template <std::invocable<T&> Change>
    Control& modify(Change change) {
        T value = value_;
        change(value);
        return *this = std::move(value);
    }

    Control& operator+=(const auto& amount) {
        return modify([&](T& value) { value += amount; });
    }
    Control& operator-=(const auto& amount) {
        return modify([&](T& value) { value -= amount; });
    }
    Control& operator*=(const auto& factor) {
        return modify([&](T& value) { value *= factor; });
    }
    Control& operator/=(const auto& divisor) {
        return modify([&](T& value) { value /= divisor; });
    }
    Control& operator++() { return *this += 1; }
    Control& operator--() { return *this -= 1; }
    T operator++(int) {
        T before = value_;
        ++*this;
        return before;
    }
    T operator--(int) {
        T before = value_;
        --*this;
        return before;
    }

    // Built-in types are compared through the conversion to `T`. Most classes are compared by templates, which ignore
    // conversions, so they need these operators.
    template <class Other>
    requires std::is_class_v<T>
    bool operator==(const Other& other) const { return get() == detail::plain(other); }
    template <class Other>
    requires std::is_class_v<T>
    auto operator<=>(const Other& other) const { return get() <=> detail::plain(other); }

private:
    static detail::Reading measure(const T& value) {
        if constexpr (detail::Measurable<T>) return {static_cast<double>(value)};
        if constexpr (std::same_as<T, std::string>) return {.text = &value};
        return {};
    }

    T value_{};
};

// The arithmetic operators of Time and std::string are templates too, so they would ignore the conversion.
template <class A, detail::ControlOperands<A> B>
auto operator+(const A& a, const B& b) {
    return detail::plain(a) + detail::plain(b);
}
template <class A, detail::ControlOperands<A> B>
auto operator-(const A& a, const B& b) {
    return detail::plain(a) - detail::plain(b);
}
template <class A, detail::ControlOperands<A> B>
auto operator*(const A& a, const B& b) {
    return detail::plain(a) * detail::plain(b);
}
template <class A, detail::ControlOperands<A> B>
auto operator/(const A& a, const B& b) {
    return detail::plain(a) / detail::plain(b);
}
template <class T>
auto operator<<(std::ostream& out, const Control<T>& control) -> decltype(out << std::declval<const T&>()) {
    return out << control.get();
}

}  // namespace pucksim
