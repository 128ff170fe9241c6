#pragma once

#include <chrono>
#include <initializer_list>

namespace pucksim {

/// A set of days of the week, which may also include holidays. A holiday does not count as its day of the week.
class DaySet {
public:
    constexpr DaySet(std::chrono::weekday day) : bits_(1U << day.c_encoding()) {}
    constexpr DaySet(std::initializer_list<DaySet> several) {
        for (const DaySet days : several) bits_ |= days.bits_;
    }

    /// Returns the days from `first` to `last`, both included. The range may wrap around the end of the week.
    static constexpr DaySet between(std::chrono::weekday first, std::chrono::weekday last) {
        DaySet days{last};
        for (; first != last; ++first) days = {days, first};
        return days;
    }
    static constexpr DaySet weekdays() { return between(std::chrono::Monday, std::chrono::Friday); }
    static constexpr DaySet weekend() { return between(std::chrono::Saturday, std::chrono::Sunday); }
    static constexpr DaySet daily() { return {weekdays(), weekend()}; }
    static constexpr DaySet holidays() {
        DaySet days{};
        days.bits_ = 1U << 7;
        return days;
    }
    static constexpr DaySet always() { return {daily(), holidays()}; }

    friend constexpr DaySet operator|(DaySet a, DaySet b) { return {a, b}; }
    constexpr bool contains(DaySet other) const { return (other.bits_ & ~bits_) == 0; }
    bool operator==(const DaySet&) const = default;

private:
    unsigned bits_ = 0;
};

}  // namespace pucksim
