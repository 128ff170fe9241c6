#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <pucksim/kernel/element.hpp>

namespace pucksim {
namespace detail {

template <class T>
concept Measurable = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Time>;

/// The part of a Control that does not depend on its type.
class ControlBase : protected DelayList {
protected:
    ControlBase() = default;
    ControlBase(Simulation& simulation, std::string name, std::optional<double> value, Site site);
    ControlBase(ControlBase&&) = default;
    ~ControlBase() {
        if (owner() != nullptr || !empty()) [[unlikely]]
            dispose();
    }

    void record(std::optional<double> value) const;

private:
    void dispose();
};

}  // namespace detail

/// A variable that conditions can wait on. It reads like a `T`, and a change of value wakes the pucks whose conditions
/// read it. It can be moved but not copied, since a copy captured by `[=]` would never change.
template <std::equality_comparable T>
class Control : detail::ControlBase {
public:
    Control() = default;
    explicit Control(T value) : value_(std::move(value)) {}
    /// A named control is seen by observers, and the report gives its statistics over time.
    Control(Simulation& simulation, std::string name, T value = {}, Site site = Site::here())
        : ControlBase(simulation, std::move(name), measure(value), site), value_(std::move(value)) {}
    Control(Control&&) noexcept = default;
    ~Control() = default;

    const T& get() const {
        note_read();
        return value_;
    }
    operator const T&() const { return get(); }
    const T* operator->() const { return &get(); }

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
    /// Assigns the value alone.
    Control& operator=(
        const Control& other) {  // NOLINT(bugprone-unhandled-self-assignment): an equal value is no change.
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

    // Built-in types compare through the conversion. Classes mostly compare by templates, which ignore conversions.
    template <class Other>
    requires std::is_class_v<T>
    bool operator==(const Other& other) const { return get() == plain(other); }
    template <class Other>
    requires std::is_class_v<T>
    auto operator<=>(const Other& other) const { return get() <=> plain(other); }

private:
    static std::optional<double> measure(const T& value) {
        if constexpr (detail::Measurable<T>) return static_cast<double>(value);
        return std::nullopt;
    }

    static const T& plain(const Control& other) { return other.get(); }
    template <class Other>
    static const Other& plain(const Other& other) {
        return other;
    }

    T value_{};
};

}  // namespace pucksim
