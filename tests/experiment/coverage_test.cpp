// How often intervals hold a mean that is known from theory. The seeds are fixed.

#include <doctest/doctest.h>

#include <pucksim/stats/batch_means.hpp>

#include "models.hpp"

using namespace pucksim;
using namespace pucksim::test;

namespace {

/// The share of studies whose interval holds the true mean of 1, when each study goes on until its half-width is 0.3.
template <class Distribution>
double coverage_at_precision(Distribution distribution, int studies) {
    const Model model{"m", "", [=](Simulation& sim) {
                          sim.output("x", Stream{sim, "x"}(distribution));
                          sim.run();
                      }};
    int covered = 0;
    for (int seed = 1; seed <= studies; ++seed) {
        const Study study{
            .seed = static_cast<std::uint64_t>(seed), .precision = {{"x", 0.3}}, .jobs = 1, .check_repeats = false};
        covered += run_study(model, study).estimate("x").covers(1) ? 1 : 0;
    }
    return static_cast<double>(covered) / studies;
}

struct Score {
    int shown = 0;
    int missed = 0;

    void add(const Estimate& estimate, double truth) {
        shown += estimate.withheld.empty() ? 1 : 0;
        missed += estimate.withheld.empty() && !estimate.covers(truth) ? 1 : 0;
    }
};

/// One server with Poisson arrivals and a mean service of 1, by Lindley's recursion, which is quick enough for
/// thousands of runs. The deviation of the service is 0 or 1, or else it is lognormal.
struct SingleServer {
    double load;
    double length;
    double deviation = 1;

    /// The mean wait, by Pollaczek and Khinchine's formula.
    double mean_wait() const {
        return load < 1 ? load * (1 + deviation * deviation) / (2 * (1 - load)) : Range::unbounded;
    }

    /// The time of arrival and the wait of each customer.
    std::vector<std::pair<double, double>> run(std::uint64_t seed) const {
        Generator random{seed, 1, "queue"};
        std::vector<std::pair<double, double>> customers;
        for (double now = 0, wait = 0; now < length;) {
            customers.emplace_back(now, wait);
            const double service = deviation == 0   ? 1
                                   : deviation == 1 ? Exponential{.mean = 1}(random)
                                                    : Lognormal{.mean = 1, .deviation = deviation}(random);
            const double gap = Exponential{.mean = 1 / load}(random);
            wait = std::max(0.0, wait + service - gap);
            now += gap;
        }
        return customers;
    }
};

/// The means of timed values in equal parts of a run.
std::vector<double> batches_of(const std::vector<std::pair<double, double>>& values, double length, std::size_t count) {
    std::vector<double> sums(count);
    std::vector<double> sizes(count);
    for (const auto& [time, value] : values) {
        const auto batch = static_cast<std::size_t>(time / length * static_cast<double>(count));
        sums[batch] += value;
        ++sizes[batch];
    }
    std::ranges::transform(sums, sizes, sums.begin(), std::divides{});
    return sums;
}

constexpr std::size_t batch_counts[] = {2, 5, 10, 20, 40, 200};

}  // namespace

TEST_CASE("a study that stops at a precision covers the mean of a skewed output" * doctest::test_suite("coverage")) {
    CHECK(coverage_at_precision(Exponential{.mean = 1}, 1000) >= 0.93);
    CHECK(coverage_at_precision(Lognormal{.mean = 1, .deviation = 2}, 300) >= 0.86);
    CHECK(coverage_at_precision(Uniform{0, 2}, 300) >= 0.92);
}

TEST_CASE("an interval from the batches of a queue covers, or is withheld, in nine runs of ten" *
          doctest::test_suite("coverage")) {
    for (const SingleServer queue : {SingleServer{0.1, 2000},
                                     {0.5, 200},
                                     {0.5, 6000},
                                     {0.8, 2000},
                                     {0.9, 2000},
                                     {0.9, 10'000},
                                     {0.95, 2000},
                                     {1.05, 2000},
                                     {0.9, 2000, 0},
                                     {0.7, 10'000, 3}}) {
        std::map<std::size_t, Score> scores;
        for (std::uint64_t seed = 1; seed <= 300; ++seed) {
            const auto customers = queue.run(seed);
            for (const std::size_t count : batch_counts)
                scores[count].add(estimate_from_batches(batches_of(customers, queue.length, count)), queue.mean_wait());
        }
        for (const std::size_t count : batch_counts) {
            INFO("load ", queue.load, ", length ", queue.length, ", batches ", count);
            CHECK(scores[count].missed <= 30);
        }
    }
}

TEST_CASE("so does that of a difference between two queues" * doctest::test_suite("coverage")) {
    for (const double length : {2000, 10'000}) {
        const SingleServer heavy{0.85, length};
        const SingleServer light{0.7, length};
        Score score;
        for (std::uint64_t seed = 1; seed <= 200; ++seed)
            score.add(difference_from_batches(batches_of(heavy.run(seed), length, 20),
                                              batches_of(light.run(seed), length, 20)),
                      heavy.mean_wait() - light.mean_wait());
        CHECK(score.missed <= 20);
    }
}

TEST_CASE("so does that of a level which wanders slowly about its mean" * doctest::test_suite("coverage")) {
    constexpr std::size_t steps = 200;
    for (const double mean : {0, 100})
        for (const double memory : {0.1, 10.0, 50.0, 200.0}) {
            const double correlation = std::exp(-1 / memory);
            std::map<std::size_t, Score> scores;
            for (std::uint64_t seed = 1; seed <= 400; ++seed) {
                Generator random{seed, 1, "level"};
                const Normal standard{.mean = 0, .deviation = 1};
                std::vector<std::pair<double, double>> levels;
                for (double offset = standard(random); levels.size() < steps;) {
                    levels.emplace_back(static_cast<double>(levels.size()) + 0.5, mean + offset);
                    offset = correlation * offset + std::sqrt(1 - correlation * correlation) * standard(random);
                }
                for (const std::size_t count : {5U, 10U, 20U, 40U})
                    scores[count].add(estimate_from_batches(batches_of(levels, steps, count)), mean);
            }
            for (const auto& score : scores) {
                INFO("mean ", mean, ", memory ", memory, ", batches ", score.first);
                CHECK(score.second.missed <= 40);
                if (memory < 1 && mean > 0) CHECK(score.second.shown >= 360);
            }
        }
}

TEST_CASE("a run that is long enough has its intervals, and one that is not has none that mislead" *
          doctest::test_suite("coverage")) {
    // M/M/1 has a mean queue of load^2 / (1 - load).
    const auto score_of = [](double load, double length, int batches) {
        std::array<Score, 2> scores;
        for (std::uint64_t seed = 1; seed <= 100; ++seed) {
            const Study study{
                .seed = seed, .until = length, .scenarios = {{"base", {{"load", load}}}}, .check_repeats = false};
            const StudyResult result = run_batches(station_model(), study, batches);
            scores[0].add(result.estimate("servers.mean_queue"), load * load / (1 - load));
            scores[1].add(result.estimate("servers.utilisation"), load);
        }
        return scores;
    };
    for (const Score& score : score_of(0.5, 10'000, 20)) {
        CHECK(score.shown >= 85);
        CHECK(score.missed <= 10);
    }
    for (const Score& score : score_of(0.9, 2000, 10)) CHECK(score.missed <= 10);
}
