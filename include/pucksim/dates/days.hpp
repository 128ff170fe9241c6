#pragma once

#include <chrono>
#include <initializer_list>

namespace pucksim {

/// Some days of the week, and perhaps holidays. A holiday does not count as its day of the week.
class Days {
public:
    constexpr Days(std::chrono::weekday day) : bits_(1U << day.c_encoding()) {}
    constexpr Days(std::initializer_list<Days> several) {
        for (const Days days : several) bits_ |= days.bits_;
    }

    /// From the first to the last, which may go round the end of the week.
    static constexpr Days between(std::chrono::weekday first, std::chrono::weekday last) {
        Days days{last};
        for (; first != last; ++first) days = {days, first};
        return days;
    }
    static constexpr Days weekdays() { return between(std::chrono::Monday, std::chrono::Friday); }
    static constexpr Days weekend() { return between(std::chrono::Saturday, std::chrono::Sunday); }
    static constexpr Days daily() { return {weekdays(), weekend()}; }
    static constexpr Days holidays() {
        Days days{};
        days.bits_ = 1U << 7;
        return days;
    }
    static constexpr Days always() { return {daily(), holidays()}; }

    friend constexpr Days operator|(Days a, Days b) { return {a, b}; }
    constexpr bool contains(Days other) const { return (other.bits_ & ~bits_) == 0; }
    bool operator==(const Days&) const = default;

private:
    unsigned bits_ = 0;
};

}  // namespace pucksim
