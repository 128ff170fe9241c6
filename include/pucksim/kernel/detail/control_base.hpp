#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>

#include <pucksim/kernel/element.hpp>

namespace pucksim {
template <std::equality_comparable T>
class Control;
}

namespace pucksim::detail {

/// Returns the value of a Control, and any other value unchanged.
template <class T>
const T& plain(const T& value) {
    return value;
}
template <class T>
const T& plain(const Control<T>& control) {
    return control.get();
}

template <class T>
inline constexpr bool controls_a_class = false;
template <class T>
inline constexpr bool controls_a_class<Control<T>> = std::is_class_v<T>;
template <class A, class B>
concept ControlOperands = controls_a_class<A> || controls_a_class<B>;

template <class T>
concept Measurable = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Time>;

template <class... Types>
struct TypeList {
    template <class T>
    static constexpr std::uint8_t place_of() {
        std::uint8_t place = 0;
        return ((++place, std::same_as<T, Types>) || ...) ? place : 0;
    }
};
/// The debugger can show the value of an unnamed Control only if it has one of these types.
using ShownTypes = TypeList<bool, int, long, long long, unsigned, unsigned long, float, double, Time, std::string>;
/// Returns the value of the unnamed Control that owns the list, as text. It is empty for any other list or type.
std::string unnamed_value(const DelayList& list);

/// The value of a named Control, which is a number, a text or neither.
struct Reading {
    std::optional<double> number{};
    const std::string* text = nullptr;
};

/// The part of a Control that does not depend on its type.
class ControlBase : protected DelayList {
protected:
    explicit ControlBase(std::uint8_t value_type) : DelayList(nullptr, value_type) {}
    ControlBase(Simulation& simulation, std::string name, Reading value, Site site);
    ControlBase(ControlBase&&) = default;
    ~ControlBase() {
        if (owner() != nullptr) [[unlikely]]
            dispose();
    }

    void record(Reading value) const;

private:
    void dispose();
};

}  // namespace pucksim::detail
