#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pucksim/dates/date_time.hpp>
#include <pucksim/fit/fit.hpp>

namespace pucksim {

struct ArrivalFitOptions {
    enum class Cycle { day, week };

    /// By default a week if there are at least two and their weekdays differ, and otherwise a day.
    std::optional<Cycle> cycle{};
    /// How long each rate lasts. It must divide a day.
    std::chrono::minutes period{60};
    /// The same arrivals as instants. With them, a day on which the clocks change counts as 23 or 25 hours.
    std::span<const DateTime> instants{};
    /// The first and the last time of the log, if these arrivals are only a part of it.
    std::optional<std::array<LocalTime, 2>> covers{};
    /// Days that are out of the ordinary, and take no part in the rates.
    std::vector<std::chrono::year_month_day> holidays{};
};

/// Rates of arrival by the clock. The cycle starts at midnight, and if it is a week then on Monday.
struct ArrivalFit {
    struct Period {
        double arrivals = 0;
        /// For how long the log covers it.
        double hours = 0;

        /// 0 if the log does not cover it.
        double per_hour() const { return hours > 0 ? arrivals / hours : 0; }
    };

    /// The rate of each period. If those are hours, it is what `WeeklyRates::by_hour` takes.
    std::vector<double> per_hour() const;
    /// The C++ for a WeeklyRates.
    std::string code() const;
    /// Such as "08:00" or "Mon 08:00".
    std::string start_of(std::size_t index) const;
    /// Empty if the log has too few arrivals to tell.
    std::optional<bool> poisson_is_fair() const;

    std::size_t count = 0;
    std::size_t days = 0;
    bool is_weekly = false;
    std::chrono::minutes period{};
    std::vector<Period> periods{};
    /// The variance of counts over that of a Poisson process: for a period from one cycle to the next, and for the
    /// parts of a period.
    FitTest between_cycles{};
    FitTest within_periods{};
    std::vector<std::string> notes{};
};

/// From the times that the clock on the wall showed, in any order. Throws std::invalid_argument if there are none, if
/// they span more than five million periods, or if they are recorded too coarsely for the period.
ArrivalFit fit_arrivals(std::span<const LocalTime> times, const ArrivalFitOptions& options = {});

/// As `pucksim fit` prints it.
std::string to_string(const ArrivalFit& fit);

}  // namespace pucksim
