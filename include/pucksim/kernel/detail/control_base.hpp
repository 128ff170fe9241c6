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
/// The types whose values the debugger can show in a Control that has no name.
using ShownTypes = TypeList<bool, int, long, long long, unsigned, unsigned long, float, double, Time, std::string>;
/// Empty unless the list is that of such a Control.
std::string unnamed_value(const DelayList& list);

/// A named control's value: a number, a text, or neither.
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
