#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>

#include <pucksim/fit/arrivals.hpp>
#include <pucksim/random/arrival_rates.hpp>

using namespace pucksim;
using namespace std::chrono;
using doctest::Approx;

namespace {

using Times = std::vector<LocalTime>;

constexpr local_days monday{2024y / March / 4};

/// `rates` is in hours from that Monday.
Times drawn_from(const ArrivalRates& rates, double from, double until) {
    Generator generator{1, 1, "arrivals"};
    Times times;
    for (double hour = from; (hour = rates.next_after(hour, generator)) < until;)
        times.emplace_back(monday + seconds{static_cast<std::int64_t>(hour * 3600)});
    return times;
}

Times every(minutes gap, hours from, hours until) {
    Times times;
    for (minutes time = from; time < until; time += gap) times.emplace_back(monday + time);
    return times;
}

const ArrivalRates by_day = ArrivalRates::repeating({{0, 2}, {8, 10}}, 24);

}  // namespace

TEST_CASE("a rate is the arrivals over the hours that the log covers") {
    // From Wednesday noon to Saturday 6:00, so that the mornings are seen on three days or two.
    const ArrivalFit fit = fit_arrivals(every(10min, 60h, 126h));
    REQUIRE(fit.periods.size() == 24);
    for (const auto& period : fit.periods) CHECK(period.per_hour() == Approx(6));
    CHECK(fit.periods[5].hours == 3);
    CHECK(fit.periods[6].hours == 2);
    CHECK(fit.code().starts_with("WeeklyRates::by_hour({6, 6, "));
    CHECK(fit.poisson_is_fair() == false);

    const ArrivalFit week =
        fit_arrivals(every(10min, 48h, 72h), {.cycle = ArrivalFitOptions::Cycle::week, .period = 12h});
    CHECK(week.code() ==
          "WeeklyRates{{{0min, 720min, 6, std::chrono::Wednesday}, {720min, 1440min, 6, std::chrono::Wednesday}}}");
    CHECK(week.start_of(5) == "Wed 12:00");
}

TEST_CASE("the hour that a change of the clocks skips or repeats counts as it is") {
    for (const hours change : {1h, -1h}) {
        Times times = every(10min, 0h, 72h - change);
        std::vector<DateTime> instants;
        for (auto& time : times) {
            instants.emplace_back(sys_time<microseconds>{time.time_since_epoch()});
            if (time >= monday + 26h) time += change;
        }
        const ArrivalFit fit = fit_arrivals(times, {.instants = instants});
        for (const auto& period : fit.periods) CHECK(period.per_hour() == Approx(6));
        CHECK(fit.periods[change > 0h ? 2 : 1].hours == Approx(change > 0h ? 2 : 4));
    }
}

TEST_CASE("Poisson arrivals give back their rates and their cycle") {
    const ArrivalFit daily = fit_arrivals(drawn_from(by_day, 0, 28 * 24));
    CHECK_FALSE(daily.is_weekly);
    CHECK(daily.poisson_is_fair() == true);
    for (std::size_t hour = 0; hour < 24; ++hour) {
        const double rate = hour < 8 ? 2 : 10;
        CHECK(std::abs(daily.periods[hour].per_hour() - rate) < 4 * std::sqrt(rate / 28));
    }

    const ArrivalFit weekly = fit_arrivals(drawn_from(ArrivalRates::repeating({{0, 6}, {120, 0}}, 168), 0, 28 * 24));
    CHECK(weekly.is_weekly);
    CHECK(weekly.poisson_is_fair() == true);
    CHECK(weekly.per_hour().at(119) > 2);
    CHECK(weekly.per_hour().at(120) == 0);
}

TEST_CASE("batches and busy days are not Poisson") {
    Times pairs = drawn_from(by_day, 0, 10 * 24);
    const Times again = pairs;
    pairs.insert(pairs.end(), again.begin(), again.end());
    const ArrivalFit batched = fit_arrivals(pairs);
    CHECK(batched.within_periods.statistic == Approx(2).epsilon(0.1));
    CHECK(to_string(batched).find("as with batches") != std::string::npos);

    const ArrivalFit uneven = fit_arrivals(drawn_from(ArrivalRates::repeating({{0, 4}, {24, 12}}, 48), 0, 12 * 24));
    CHECK(uneven.between_cycles.statistic == Approx(1 + 16.0 / 8).epsilon(0.15));
    CHECK_FALSE(uneven.within_periods.rejects());
    CHECK(uneven.poisson_is_fair() == false);
}

TEST_CASE("times that are rounded are not taken for batches") {
    Times times = drawn_from(by_day, 0, 10 * 24);
    for (auto& time : times) time -= time.time_since_epoch() % 15min;
    CHECK(fit_arrivals(times).poisson_is_fair() == true);
}

TEST_CASE("arrivals that cannot give rates are refused") {
    CHECK_THROWS_AS(fit_arrivals({}), std::invalid_argument);
    CHECK_THROWS_WITH(fit_arrivals(every(10min, 0h, 9h), {.period = 7min}), doctest::Contains("divide a day"));
    CHECK_THROWS_WITH(fit_arrivals(every(24h, 0h, 240h)), doctest::Contains("no time of day"));
    CHECK_THROWS_WITH(fit_arrivals(Times{monday + 1h, monday + days{400'000}}), doctest::Contains("too many periods"));
    CHECK_FALSE(fit_arrivals(every(70min, 0h, 9h)).poisson_is_fair().has_value());
}

TEST_CASE("a holiday takes no part in the rates") {
    Times times = every(10min, 0h, 72h);
    std::erase_if(times, [](LocalTime time) { return floor<days>(time) == monday + days{1}; });
    CHECK(fit_arrivals(times).per_hour().at(8) == Approx(4));
    CHECK(fit_arrivals(times, {.holidays = {2024y / March / 5, 2030y / March / 5}}).per_hour().at(8) == Approx(6));
}
