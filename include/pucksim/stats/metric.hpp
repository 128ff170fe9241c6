#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace pucksim {

/// Which of an element's waiting lines a metric or an event belongs to.
enum class LineKind : std::uint8_t { main, get, put, draw, entry };
/// Returns the prefix of the names of that line's metrics, such as "get_".
std::string_view prefix_of(LineKind line);

/// One figure of an element. Its role tells reports, warnings and the HTML page how to treat it.
struct Metric {
    enum class Role : std::uint8_t {
        other,
        /// A puck's id, which has no mean.
        identity,
        /// Any other figure that describes the element's current state.
        state,
        capacity,
        in_use,
        utilisation,
        /// The fraction of the time that the element spent in one state. An element's shares add up to 1.
        share,
        broken_share,
        /// What is inside the element now, and its mean and its peak over time.
        contents,
        mean_contents,
        max_contents,
        mean_stay,
        /// The current value of a variable, and its mean over time.
        level,
        mean_level,
        /// The current length of a waiting line, and its mean and its peak over time.
        waiting,
        mean_queue,
        max_queue,
        mean_wait,
        gave_up,
        /// The main count of an element whose purpose is counting, such as a Counter.
        count,
        /// The mean of an element whose purpose is collecting observations, such as a Tally.
        mean,
        /// A figure in a table's row that counts as 0 in a run which lacks the row.
        total,
        /// The weight of one bin of a histogram.
        bin,
    };
    /// A `time` is in the model's unit, and a `rate` is per that unit. A `share` is from 0 to 1.
    enum class Unit : std::uint8_t { none, count, time, share, rate };
    /// Says whether the text report shows the metric. An element has the same metrics in every run, but many of them
    /// describe features that a given model does not use.
    enum class Shown : std::uint8_t { always, unless_zero, never };
    struct Kind;
    /// A text that lasts as long as the program, so that making a report copies no names.
    struct Name : std::string_view {
        operator std::string() const { return {begin(), end()}; }
        friend std::string operator+(std::string before, const Name& after) { return before.append(after); }
    };

    /// Assigns the metric to that waiting line, and puts the line's prefix before its name.
    void move_to(LineKind kind);

    bool is_shown() const {
        return shown == Shown::always || (shown == Shown::unless_zero && (value < 0 || value > 0));
    }

    Name name;
    double value;
    Role role;
    Unit unit;
    LineKind line;
    Shown shown;
};

/// A metric's name with its role and unit. A name given alone gets the role and unit that the library's own elements
/// use.
struct Metric::Kind {
    template <std::size_t size>
    consteval Kind(const char (&literal)[size]) : Kind(usual(literal)) {}
    template <std::size_t size>
    consteval Kind(const char (&literal)[size], Role its_role, Unit its_unit = Unit::none)
        : name(literal), role(its_role), unit(its_unit) {}
    template <std::size_t size>
    consteval Kind(const char (&literal)[size], Unit its_unit) : Kind(literal, Role::other, its_unit) {}
    /// These two constructors take a name that is made at run time.
    template <std::convertible_to<std::string_view> Text>
    requires(!std::is_array_v<Text>) Kind(const Text& text) : Kind(usual(lasting(text))) {}
    template <std::convertible_to<std::string_view> Text>
    requires(!std::is_array_v<Text>) Kind(const Text& text, Role its_role, Unit its_unit = Unit::none)
        : name(lasting(text)), role(its_role), unit(its_unit) {}

    std::string_view name;
    Role role = Role::other;
    Unit unit = Unit::none;

private:
    friend struct Metric;

    constexpr Kind(std::true_type, std::string_view text, Role its_role, Unit its_unit)
        : name(text), role(its_role), unit(its_unit) {}
    static std::string_view lasting(std::string_view text);

    static constexpr Kind usual(std::string_view text) {
        constexpr struct {
            std::string_view name;
            Role role;
            Unit unit;
        } known[] = {
            {"capacity", Role::capacity, Unit::count},
            {"in_use", Role::in_use, Unit::count},
            {"utilisation", Role::utilisation, Unit::share},
            {"broken_share", Role::broken_share, Unit::share},
            {"available_share", Role::other, Unit::share},
            {"available", Role::state, Unit::none},
            {"arrivals", Role::state, Unit::count},
            {"owner", Role::identity, Unit::none},
            {"contents", Role::contents, Unit::count},
            {"mean_contents", Role::mean_contents, Unit::count},
            {"max_contents", Role::max_contents, Unit::count},
            {"size", Role::contents, Unit::count},
            {"mean_size", Role::mean_contents, Unit::count},
            {"max_size", Role::max_contents, Unit::count},
            {"mean_time", Role::mean_stay, Unit::time},
            {"value", Role::level, Unit::none},
            {"count", Role::count, Unit::count},
            {"mean", Role::mean, Unit::none},
            {"rate", Role::other, Unit::rate},
            {"still_waiting", Role::waiting, Unit::count},
            {"mean_queue", Role::mean_queue, Unit::count},
            {"max_queue", Role::max_queue, Unit::count},
            {"mean_wait", Role::mean_wait, Unit::time},
            {"gave_up", Role::gave_up, Unit::count},
        };
        for (const auto& one : known)
            if (one.name == text) return {{}, text, one.role, one.unit};
        const bool is_share = text.ends_with("_share");
        return {{}, text, is_share ? Role::share : Role::other, is_share ? Unit::share : Unit::none};
    }
};

}  // namespace pucksim
