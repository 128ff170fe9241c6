#include <pucksim/fit/arrivals.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include <pucksim/text/text_table.hpp>
#include "special.hpp"

namespace pucksim {
namespace {

namespace chrono = std::chrono;
using Period = ArrivalFit::Period;
using Hours = chrono::duration<double, std::ratio<3600>>;

constexpr std::int64_t most_periods = 5'000'000;
constexpr std::string_view weekdays[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

/// Pearson's chi-squared statistic, summed over sets of counts. In a Poisson process, the expected counts of a set are
/// in proportion to their hours.
class Dispersion {
public:
    void add(const std::vector<Period>& set) {
        Period all;
        for (const Period& one : set) all = {all.arrivals + one.arrivals, all.hours + one.hours};
        if (all.arrivals < 2) return;
        double freedom = -1;
        for (const Period& one : set) {
            if (one.hours <= 0) continue;
            const double expected = one.hours * all.per_hour();
            sum_ += detail::square(one.arrivals - expected) / expected;
            ++freedom;
        }
        mean_ += freedom;
        variance_ += 2 * freedom * (1 - 1 / all.arrivals);
    }
    /// The probability of a greater sum, from the Gamma distribution that has the statistic's mean and variance.
    double above() const {
        if (mean_ > 1e5) return detail::normal_above((sum_ - mean_) / std::sqrt(variance_));
        return detail::gamma_above(mean_ * mean_ / variance_, sum_ * mean_ / variance_);
    }
    FitTest test() const { return mean_ < 5 ? FitTest{} : FitTest{sum_ / mean_, 2 * std::min(above(), 1 - above())}; }

private:
    double sum_ = 0;
    double mean_ = 0;
    double variance_ = 0;
};

/// A long log makes tiny departures significant, so a departure counts only if it is also large enough to affect a
/// queue.
bool departs(const FitTest& test) { return test.rejects() && std::abs(test.statistic - 1) > 0.1; }

/// The arrivals in each period, from the Monday before the first arrival to the end of the day of the last arrival.
class Log {
public:
    Log(std::span<const LocalTime> times, const ArrivalFitOptions& options)
        : period_(options.period), per_day(static_cast<std::size_t>(chrono::days{1} / period_)) {
        LocalTime earliest = *std::min_element(times.begin(), times.end());
        LocalTime latest = *std::max_element(times.begin(), times.end());
        if (options.covers) {
            earliest = std::min(earliest, options.covers->front());
            latest = std::max(latest, options.covers->back());
        }
        const auto first_day = chrono::floor<chrono::days>(earliest);
        const auto end = chrono::floor<chrono::days>(latest) + chrono::days{1};
        monday_ = first_day - (chrono::weekday{first_day} - chrono::Monday);
        days = static_cast<std::size_t>((end - first_day).count());
        if ((end - first_day) / period_ > most_periods)
            throw std::invalid_argument(fmt::format("the arrivals span {} days, which is too many periods", days));
        periods.resize(index_of(end));
        for (std::size_t i = index_of(first_day); i < periods.size(); ++i) periods[i].hours = Hours{period_}.count();
        for (const LocalTime time : times) ++periods[index_of(time)].arrivals;
        trim(index_of(first_day), index_of(earliest));
        trim(index_of(latest) + 1, periods.size());
    }

    void allow_for_clock_changes(std::span<const LocalTime> times, std::span<const DateTime> instants) {
        std::vector<std::pair<chrono::microseconds, chrono::microseconds>> offsets;
        for (std::size_t i = 0; i < instants.size(); ++i)
            offsets.emplace_back(instants[i].time_since_epoch(),
                                 times[i].time_since_epoch() - instants[i].time_since_epoch());
        std::sort(offsets.begin(), offsets.end());
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto [earlier, before] = offsets[i - 1];
            const auto [later, after] = offsets[i];
            const LocalTime change{chrono::round<chrono::hours>((earlier + later) / 2 + before)};
            const double hours = (after > before ? -1 : 1) * Hours{chrono::minutes{1}}.count();
            const auto [from, to] = std::minmax({change, change + after - before});
            for (LocalTime time = from; time < to; time += chrono::minutes{1})
                if (time >= monday_ && index_of(time) < periods.size()) periods[index_of(time)].hours += hours;
        }
        for (Period& one : periods)
            if (one.hours < 1e-9) one.hours = one.arrivals > 0 ? Hours{period_}.count() : 0;
    }

    void leave_out(chrono::year_month_day date) {
        const LocalTime day{chrono::local_days{date}};
        if (day < monday_ || index_of(day) >= periods.size()) return;
        std::fill_n(periods.begin() + static_cast<std::ptrdiff_t>(index_of(day)), per_day, Period{});
    }

    /// The periods at position `place` of each cycle, where a cycle has `cycle` periods.
    std::vector<Period> at(std::size_t place, std::size_t cycle) const {
        std::vector<Period> set;
        for (std::size_t i = place; i < periods.size(); i += cycle) set.push_back(periods[i]);
        return set;
    }
    std::vector<Period> folded(std::size_t cycle) const {
        std::vector<Period> sums(cycle);
        for (std::size_t i = 0; i < periods.size(); ++i) {
            sums[i % cycle].arrivals += periods[i].arrivals;
            sums[i % cycle].hours += periods[i].hours;
        }
        return sums;
    }

    /// Whether the days of the week differ, either in their totals or in how the arrivals are spread over the day.
    bool weekdays_differ() const {
        const std::vector<Period> day = folded(per_day);
        const std::vector<Period> week = folded(7 * per_day);
        Dispersion of_totals;
        Dispersion of_periods;
        std::vector<Period> totals(7);
        for (std::size_t place = 0; place < per_day; ++place) {
            std::vector<Period> set;
            for (std::size_t weekday = 0; weekday < 7; ++weekday) {
                set.push_back(week[weekday * per_day + place]);
                totals[weekday].arrivals += set.back().arrivals;
                totals[weekday].hours += set.back().hours * day[place].per_hour();
            }
            of_periods.add(set);
        }
        of_totals.add(totals);
        return std::min(of_totals.above(), of_periods.above()) < 0.005;
    }

    /// Cuts each period into at most twelve equal parts, none of them shorter than the resolution of the times.
    FitTest dispersion_within(std::span<const LocalTime> times, chrono::microseconds resolution) const {
        std::int64_t parts = 12;
        while (parts > 1 && (period_ / resolution) % parts != 0) --parts;
        std::vector<LocalTime> sorted(times.begin(), times.end());
        std::sort(sorted.begin(), sorted.end());
        Dispersion dispersion;
        for (auto time = sorted.begin(); time != sorted.end();) {
            std::vector<Period> set(static_cast<std::size_t>(parts), {0, 1});
            for (const std::size_t index = index_of(*time); time != sorted.end() && index_of(*time) == index; ++time)
                ++set[static_cast<std::size_t>((*time - monday_) % period_ * parts / period_)].arrivals;
            dispersion.add(set);
        }
        return dispersion.test();
    }

private:
    std::size_t index_of(LocalTime time) const { return static_cast<std::size_t>((time - monday_) / period_); }

    /// A log is assumed to cover the whole of its first and last days. This marks the empty periods at one end as not
    /// covered, if more than five arrivals would be expected in them.
    void trim(std::size_t from, std::size_t to) {
        const std::vector<Period> day = folded(per_day);
        double expected = 0;
        for (std::size_t i = from; i < to; ++i) expected += day[i % per_day].per_hour() * periods[i].hours;
        for (std::size_t i = from; i < to && expected > 5; ++i) periods[i].hours = 0;
    }

    chrono::minutes period_;
    LocalTime monday_;

public:
    std::size_t per_day;
    std::size_t days;
    std::vector<Period> periods;
};

std::vector<std::string> notes_on(const ArrivalFit& fit) {
    std::vector<std::string> notes;
    const auto unseen = std::ranges::count(fit.periods, 0.0, &Period::hours);
    if (unseen > 0) notes.push_back(fmt::format("The log does not cover {} of the periods. Their rate is 0.", unseen));
    const std::optional<bool> is_fair = fit.poisson_is_fair();
    if (!is_fair) notes.emplace_back("There are too few arrivals to tell whether Poisson is fair.");
    if (is_fair == true) notes.emplace_back("Poisson is fair: the counts vary as its own do.");
    const auto object = [&](const FitTest& test, std::string_view where, const char* if_more) {
        if (!departs(test)) return;
        notes.push_back(fmt::format("Poisson is not fair: {}, the counts have {:.2g} times its variance, as with {}.",
                                    where, test.statistic, test.statistic > 1 ? if_more : "appointments"));
    };
    object(fit.between_cycles, fit.is_weekly ? "from week to week" : "from day to day", "busy and quiet days");
    object(fit.within_periods, "within a period", "batches");
    if (is_fair == false) notes.emplace_back("ArrivalTimes replays the log as it is.");
    return notes;
}

}  // namespace

std::vector<double> ArrivalFit::per_hour() const {
    std::vector<double> rates;
    rates.reserve(periods.size());
    for (const Period& one : periods) rates.push_back(one.per_hour());
    return rates;
}

std::string ArrivalFit::code() const {
    const bool by_hour = period == chrono::hours{1};
    std::string list;
    std::int64_t start = 0;
    for (const double rate : per_hour()) {
        const std::string day = is_weekly ? fmt::format(", std::chrono::{}", weekdays[start / 1440]) : "";
        if (by_hour) list += fmt::format(", {:.6g}", rate);
        if (!by_hour && rate > 0)
            list += fmt::format(", {{{}min, {}min, {:.6g}{}}}", start % 1440, start % 1440 + period.count(), rate, day);
        start += period.count();
    }
    list.erase(0, 2);
    return by_hour ? "WeeklyRates::by_hour({" + list + "})" : "WeeklyRates{{" + list + "}}";
}

std::string ArrivalFit::start_of(std::size_t index) const {
    const std::int64_t minutes = static_cast<std::int64_t>(index) * period.count();
    const std::string clock = fmt::format("{:02}:{:02}", minutes / 60 % 24, minutes % 60);
    return is_weekly ? fmt::format("{} {}", weekdays[minutes / 1440].substr(0, 3), clock) : clock;
}

std::optional<bool> ArrivalFit::poisson_is_fair() const {
    if (count < 30 || (std::isnan(between_cycles.p) && std::isnan(within_periods.p))) return std::nullopt;
    return !departs(between_cycles) && !departs(within_periods);
}

ArrivalFit fit_arrivals(std::span<const LocalTime> times, const ArrivalFitOptions& options) {
    if (times.empty()) throw std::invalid_argument("there are no arrivals to fit");
    if (options.period.count() <= 0 || 1440 % options.period.count() != 0)
        throw std::invalid_argument(
            fmt::format("a period of {} minutes does not divide a day", options.period.count()));
    if (!options.instants.empty() && options.instants.size() != times.size())
        throw std::invalid_argument("instants must be empty, or have one for each time");
    chrono::microseconds resolution = chrono::days{1};
    for (const LocalTime time : times)
        resolution = chrono::microseconds{std::gcd(resolution.count(), time.time_since_epoch().count())};
    if (resolution == chrono::days{1} && options.period < resolution)
        throw std::invalid_argument("the dates have no time of day, so the period must be a whole day of 1440 minutes");

    Log log{times, options};
    log.allow_for_clock_changes(times, options.instants);
    for (const chrono::year_month_day holiday : options.holidays) log.leave_out(holiday);
    ArrivalFit fit{.count = times.size(), .days = log.days, .period = options.period};
    fit.is_weekly =
        options.cycle ? options.cycle == ArrivalFitOptions::Cycle::week : log.days >= 14 && log.weekdays_differ();
    fit.periods = log.folded(log.per_day * (fit.is_weekly ? 7 : 1));
    Dispersion between;
    for (std::size_t place = 0; place < fit.periods.size(); ++place) between.add(log.at(place, fit.periods.size()));
    fit.between_cycles = between.test();
    if (resolution < options.period) fit.within_periods = log.dispersion_within(times, resolution);
    fit.notes = notes_on(fit);
    return fit;
}

std::string to_string(const ArrivalFit& fit) {
    std::vector<detail::TextRow> rows{{"from"}};
    const std::size_t per_day = fit.periods.size() / (fit.is_weekly ? 7 : 1);
    for (std::size_t i = 0; i < fit.periods.size(); ++i) {
        if (i % per_day == 0) rows.front().emplace_back(fit.is_weekly ? weekdays[i / per_day].substr(0, 3) : "rate");
        if (i < per_day) rows.push_back({fit.start_of(i).substr(fit.is_weekly ? 4 : 0)});
        rows[1 + i % per_day].push_back(fit.periods[i].hours > 0 ? detail::readable(fit.periods[i].per_hour()) : "-");
    }
    std::string text = fmt::format("{} arrivals in {} days, as rates per hour\n", fit.count, fit.days);
    text += detail::aligned(rows);
    for (const std::string& note : fit.notes) text += note + '\n';
    return text + fmt::format("Use: {}\n", fit.code());
}

}  // namespace pucksim
