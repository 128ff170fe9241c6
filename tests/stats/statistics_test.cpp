#include <pucksim/stats/statistics.hpp>

#include <doctest/doctest.h>

#include <numeric>
#include <random>
#include <stdexcept>

#include <pucksim/stats/detail/time_weighted.hpp>
#include <pucksim/stats/histogram.hpp>
#include <pucksim/stats/summary.hpp>

using namespace pucksim;
using detail::TimeWeighted;

namespace {

doctest::Approx near(long double value) { return doctest::Approx(static_cast<double>(value)).epsilon(1e-9); }

/// Compares with two passes over the values. A level has one value for each tick.
void check_against(const Statistics& statistics, std::vector<double> values, std::size_t divisor) {
    std::sort(values.begin(), values.end());
    const auto count = static_cast<double>(values.size());
    const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / count;
    long double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    CHECK(statistics.count() == count);
    CHECK(statistics.zeros() == static_cast<double>(std::count(values.begin(), values.end(), 0.0)));
    CHECK(statistics.mean() == near(mean));
    CHECK(statistics.variance() == near(squares / divisor));
    CHECK(statistics.min() == values.front());
    CHECK(statistics.max() == values.back());
    for (std::size_t percent = 1; percent < 100; ++percent) {
        const double exact = values[(values.size() * percent + 99) / 100 - 1];
        CHECK(std::abs(statistics.quantile(static_cast<double>(percent) / 100) - exact) <= 0.016 * std::abs(exact));
    }
}

std::vector<double> weights_of(const std::vector<Bin>& bins) {
    std::vector<double> weights(bins.size());
    std::transform(bins.begin(), bins.end(), weights.begin(), [](const Bin& bin) { return bin.weight; });
    return weights;
}

}  // namespace

TEST_CASE("statistics agree with direct computation") {
    double (*const shapes[])(double) = {
        [](double u) { return -std::log(1 - u); },
        [](double u) { return std::floor(7 * u) - 3; },
        [](double u) { return u < 0.4 ? 0 : std::pow(10, 40 * u - 30); },
        [](double u) { return 1e9 + u; },
        [](double u) { return -1 - u; },
    };
    std::mt19937_64 random{1};
    for (const auto shape : shapes) {
        for (const std::size_t count : {20U, 33U, 2000U}) {
            Statistics statistics;
            std::vector<double> values(count);
            for (double& value : values) statistics.add(value = shape(static_cast<double>(random() >> 11) * 0x1p-53));
            check_against(statistics, values, count - 1);

            Statistics parts;
            Statistics rest;
            parts.add_all(std::span{values}.first(7));
            rest.add_all(std::span{values}.subspan(7));
            parts.merge(rest);
            check_against(parts, values, count - 1);
        }
    }
}

TEST_CASE("what is undefined is NaN") {
    Statistics statistics;
    for (const double figure : {statistics.mean(), statistics.min(), statistics.max(), statistics.quantile(0.5)})
        CHECK(std::isnan(figure));
    CHECK(statistics.histogram().empty());
    statistics.add(4);
    CHECK(std::isnan(statistics.variance()));
    CHECK_THROWS_AS(statistics.quantile(95), std::invalid_argument);
}

TEST_CASE("small whole numbers have exact quantiles and histograms") {
    Statistics statistics;
    for (int value = 0; value < 100; ++value) statistics.add(value);
    CHECK(statistics.quantile(0.07) == 6);
    CHECK(statistics.quantile(1) == 99);
    CHECK((weights_of(statistics.histogram(3)) == std::vector<double>{34, 33, 33}));
}

TEST_CASE("the variance of a level weighs time, not records") {
    TimeWeighted level{0, 2};
    for (int tick = 0; tick < 30; ++tick) level.set(tick, 2);
    level.set(30, 6);
    const Statistics statistics = level.statistics(40, 10);
    CHECK(statistics.count() == 4);
    CHECK(statistics.mean() == near(3));
    CHECK(statistics.variance() == near(3));
    CHECK(level.area(40, 10) == 12);
}

TEST_CASE("a level agrees with its value at every tick, across a reset") {
    for (const int lowest : {0, 5, -4, 1018}) {
        CAPTURE(lowest);
        std::mt19937_64 random{7};
        std::int64_t now = 0;
        double value = lowest + 3;
        TimeWeighted level{now, value};
        std::vector<double> at_each_tick;
        for (int change = 0; change < 1000; ++change) {
            if (change == 400) {
                level.reset(now);
                at_each_tick.clear();
            }
            for (auto ticks = 1 + random() % 4; ticks > 0; --ticks, ++now) at_each_tick.push_back(value);
            const auto count = lowest + static_cast<std::int64_t>(random() % (change < 300 ? 20 : 10));
            const bool whole = random() % 8 != 0;
            value = static_cast<double>(count) + (whole ? 0 : 0.5);
            if (!whole || !level.try_set_count(&now, count)) level.set(now, value);
            REQUIRE(level.value() == value);
        }
        at_each_tick.push_back(value);
        const Statistics statistics = level.statistics(++now, 1);
        check_against(statistics, at_each_tick, at_each_tick.size());
        CHECK(level.mean(now) == near(statistics.mean()));
    }
}

TEST_CASE("merged statistics are those of all the values") {
    std::mt19937_64 random{3};
    std::vector<double> values;
    Statistics all;
    Histogram bars{{.low = 0, .width = 100, .count = 1}};
    for (const double centre : {1e3, -5.0, 0.0, 40.0}) {
        Statistics part;
        Histogram own{{.low = 0, .width = 100, .count = 1}};
        for (int i = 0; i < 100; ++i) {
            part.add(values.emplace_back(centre * static_cast<double>(1 + random() % 100) / 100));
            own.add(centre);
        }
        all.merge(part);
        bars.merge(own);
    }
    check_against(all, values, values.size() - 1);
    CHECK((weights_of(bars.bins()) == std::vector<double>{200, 100, 100}));
    CHECK_THROWS_AS(all.merge(TimeWeighted{0, 2}.statistics(5, 1)), std::invalid_argument);
    CHECK_THROWS_AS(bars.merge(Histogram{{.width = 1, .count = 1}}), std::invalid_argument);
}

TEST_CASE("a bin includes its upper edge, and the outer bins are open") {
    Histogram histogram{{.low = 0, .width = 0.1, .count = 3}};
    for (const double value : {-HUGE_VAL, 0.0, 0.05, 0.1, 0.11, 0.3, 0.1 + 0.2, 0.31, 1e300}) histogram.add(value);
    histogram.add(0.25, 0.5);
    CHECK((weights_of(histogram.bins()) == std::vector<double>{2, 2, 1, 2.5, 2}));
    histogram.clear();
    CHECK((weights_of(histogram.bins()) == std::vector<double>(5)));
    CHECK_THROWS_AS(histogram.add(std::nan("")), std::invalid_argument);
    CHECK_THROWS_AS(Histogram({.width = 0, .count = 3}), std::invalid_argument);
}

TEST_CASE("a summary lists its metrics when one is missing") {
    Summary summary{"queue", "line"};
    summary.add("mean", 2);
    summary.add_minor("max", 3);
    CHECK(summary["max"] == 3);
    CHECK_THROWS_WITH(summary["min"], "queue 'line' has no metric 'min'. It has: mean, max");
}
