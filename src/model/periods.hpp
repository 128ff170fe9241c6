#pragma once

#include <array>
#include <optional>
#include <string>

#include <pucksim/model/tabulation.hpp>

#include "week.hpp"

namespace pucksim::detail {

/// Cuts simulated time into the periods of a Tabulation. Those that recur, as the hours of the day do, share an index.
class Periods {
public:
    struct Period {
        std::size_t index;
        Time end;
    };

    Periods(const RowsBy& rows, const Element& owner);

    Period at(Time time);
    /// How many indices there are, or 0 if they go on for ever.
    std::size_t cycle() const;
    /// The value of `Summary::cycle`.
    double length_of_cycle() const;
    bool divides_time() const { return week_ || length_ > 0; }
    std::string label(std::size_t index) const;

private:
    /// A day, with the time at which each of its hours begins, and then the time at which it ends.
    struct Day {
        Week::Day date{};
        std::array<Time, 25> hours{};
    };

    const Day& day_at(Time time);

    RowsBy::Period kind_;
    const Simulation& simulation_;
    std::optional<Week> week_;
    Time length_;
    /// A cache, since the time zone is slow to ask. A stay counts where it began, so earlier days are asked for too.
    std::array<Day, 4> recent_{};
    std::size_t days_made_ = 0;
};

}  // namespace pucksim::detail
