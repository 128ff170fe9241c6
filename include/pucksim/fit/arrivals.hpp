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

/// Options for `fit_arrivals`.
struct ArrivalFitOptions {
    enum class Cycle { day, week };

    /// How often the rates repeat. By default it is a week if the log covers at least two weeks and its weekdays
    /// differ, and otherwise a day.
    std::optional<Cycle> cycle{};
    /// How long each rate lasts. It must divide a day.
    std::chrono::minutes period{60};
    /// The same arrivals as moments with their offsets from UTC. If they are given, a day on which the clocks change
    /// counts as 23 or 25 hours.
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
        /// For how many hours the log covers this period, over all cycles.
        double hours = 0;

        /// The rate, which is 0 if the log does not cover this period.
        double per_hour() const { return hours > 0 ? arrivals / hours : 0; }
    };

    /// The rate of each period. If the periods are hours, this is what `WeeklyRates::by_hour` takes.
    std::vector<double> per_hour() const;
    /// The C++ code for a WeeklyRates with these rates.
    std::string code() const;
    /// When a period starts, such as "08:00" or "Mon 08:00".
    std::string start_of(std::size_t index) const;
    /// Whether the counts vary as those of a Poisson process do. It is empty if there are too few arrivals to tell.
    std::optional<bool> poisson_is_fair() const;

    std::size_t count = 0;
    std::size_t days = 0;
    bool is_weekly = false;
    std::chrono::minutes period{};
    std::vector<Period> periods{};
    /// Two tests whose statistic is the variance of counts divided by that of a Poisson process. The first compares the
    /// same period in different cycles, and the second compares the parts of one period.
    FitTest between_cycles{};
    FitTest within_periods{};
    std::vector<std::string> notes{};
};

/// Estimates the rates from the local times of arrivals, which may be in any order. Throws std::invalid_argument if
/// there are none, if they span more than five million periods, or if they are recorded too coarsely for the period.
ArrivalFit fit_arrivals(std::span<const LocalTime> times, const ArrivalFitOptions& options = {});

/// The report that `pucksim fit` prints.
std::string to_string(const ArrivalFit& fit);

}  // namespace pucksim
