#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <string>

#include <pucksim/observe/narrator.hpp>

#include "inspector.hpp"

namespace pucksim::detail {

/// A text that needs no heap, so that it can lie in memory that processes share.
class ShortText {
public:
    ShortText() = default;
    /// Throws BadCommand if it is too long.
    ShortText(std::string_view text);
    ShortText(const std::string& text) : ShortText(std::string_view{text}) {}

    std::string_view view() const { return {letters_.data(), size_}; }

private:
    std::array<char, 1000> letters_{};
    std::size_t size_ = 0;
};

/// A breakpoint refers to things by name and not by address, so that it stays valid in every replay.
struct Breakpoint {
    enum class Kind { time, puck, line, element, watch, condition };
    /// The outcomes of comparing a figure with a bound that make a condition true.
    struct Relation {
        bool holds(double figure, double bound) const {
            return (less && figure < bound) || (equal && figure == bound) || (greater && figure > bound);
        }
        bool less = false;
        bool equal = false;
        bool greater = false;
    };

    /// Returns what to tell the user when the breakpoint stops the run. `happening` may be null.
    std::string announcement(const Happening* happening) const;
    bool is_hit_by(const Happening& happening);
    /// For a condition, returns whether it is true with this figure and was false before.
    bool becomes_true(double figure);

    Kind kind;
    ShortText description;
    /// The name of the puck or the element, or the end of the file's path.
    ShortText name{};
    /// The metric of a condition, or the value of a watch, if either has one.
    ShortText detail{};
    Time time{};
    long line = 0;
    Relation relation{};
    double number = 0;
    /// The condition is on the value of a RateLevel, which also changes between events.
    bool follows_tank = false;

    std::int64_t id = 0;
    bool was_true = false;
    /// The condition's element has changed. The metric is read only once the event is over, as it may be wrong until
    /// then.
    bool is_untested = false;
};

class Breakpoints {
public:
    /// These three throw BadCommand, or return what to tell the user.
    std::string add_break(const std::string& place, const Inspector& inspector);
    std::string add_watch(const std::string& words, const Inspector& inspector);
    std::string remove(const std::string& which);
    std::string list() const;

    auto begin() { return all_.begin(); }
    auto end() { return all_.end(); }
    bool empty() const { return all_.empty(); }
    Time next_time_after(Time time) const;
    /// Notes which conditions are true already, so that they do not stop a run that goes on from here.
    void prime(const Inspector& inspector);

private:
    std::string add(Breakpoint breakpoint);
    std::string add_condition(const std::string& words, const Inspector& inspector);
    std::string add_line(const std::string& place, const Inspector& inspector);

    static constexpr std::size_t most = 200;

    boost::container::static_vector<Breakpoint, most> all_;
    std::int64_t last_id_ = 0;
};

/// Returns the figure that a condition tests. It is NaN while there is no such element or metric.
double figure_of(const Breakpoint& condition, const Inspector& inspector);
/// For a condition that follows a tank, returns when the tank will reach or leave the bound at its present rate.
Time next_crossing(const Breakpoint& condition, const Inspector& inspector, Time now);

}  // namespace pucksim::detail
