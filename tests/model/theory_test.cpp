// Long runs against queueing theory. Each tolerance is about four standard errors at the run's length.

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

constexpr double length = 150'000;

/// Within this share of the value.
Approx about(double value, double share) { return Approx(value).epsilon(share).scale(0); }

/// Poisson arrivals at some servers.
template <class Service>
Summary queue_of(double rate, int servers, Service distribution, double mean_patience = 0) {
    Simulation sim{{.warmup = 1000, .until = length / rate}};
    Resource r{sim, "r", servers};
    const Random service{sim, "service", distribution};
    const Random patience{sim, "patience", Exponential{.mean = 1}};
    const Source arrivals{sim, "customer", Exponential{.mean = 1 / rate}, [&] {
                              const Hold hold =
                                  mean_patience > 0 ? r.try_seize_for(mean_patience * patience()) : r.seize();
                              if (hold) wait_for(service());
                          }};
    return sim.run()["r"];
}

/// The mean queue of M/M/c with a service rate of 1, where each waiter leaves at `reneging`, by the balance equations.
double mean_queue(double rate, int servers, double reneging) {
    double weight = 1;
    double total = 1;
    double queue = 0;
    for (int present = 1; present < 500; ++present) {
        const int waiting = std::max(0, present - servers);
        weight *= rate / (present - waiting + waiting * reneging);
        total += weight;
        queue += waiting * weight;
    }
    return queue / total;
}

}  // namespace

TEST_SUITE_BEGIN("queueing theory");

TEST_CASE("M/M/1") {
    const Summary r = queue_of(0.5, 1, Exponential{.mean = 1});
    CHECK(r["utilisation"] == about(0.5, 0.015));
    CHECK(r["mean_wait"] == about(1, 0.06));
    CHECK(r["mean_queue"] == about(0.5, 0.06));
    CHECK(r["p95_wait"] == about(2 * std::log(10), 0.06));
}

TEST_CASE("M/M/c") {
    const Summary r = queue_of(2, 3, Exponential{.mean = 1});
    CHECK(r["utilisation"] == about(2.0 / 3, 0.015));
    CHECK(r["mean_queue"] == about(8.0 / 9, 0.1));
    CHECK(r["mean_wait"] == about(4.0 / 9, 0.1));
}

TEST_CASE("M/G/1, by Pollaczek and Khinchine") {
    const auto mean_wait = [](double second_moment) { return 0.5 * second_moment / (2 * (1 - 0.5)); };
    CHECK(queue_of(0.5, 1, Constant{.value = 1})["mean_wait"] == about(mean_wait(1), 0.04));
    CHECK(queue_of(0.5, 1, Uniform{0, 2})["mean_wait"] == about(mean_wait(4.0 / 3), 0.05));
}

TEST_CASE("Erlang-A") {
    const Summary r = queue_of(4, 4, Exponential{.mean = 1}, 2);
    const double queue = mean_queue(4, 4, 0.5);
    CHECK(r["mean_queue"] == about(queue, 0.05));
    CHECK(r["gave_up"] / (r["gave_up"] + r["served"]) == about(queue * 0.5 / 4, 0.05));
    CHECK(r["mean_wait_of_all"] == about(queue / 4, 0.05));
}

TEST_CASE("preemptive priority with resumed work") {
    constexpr double load = 0.3;  // Of each class, whose service times are uniform on 0 to 2.
    Simulation sim{{.warmup = 1000, .until = length / (2 * load)}};
    Facility server{sim, "server"};
    const Random service{sim, "service", Uniform{0, 2}};
    Tally high{sim, "high"};
    Tally low{sim, "low"};
    const auto customer = [&] {
        const Time arrived = now();
        const Hold hold = server.preempt();
        wait_for(service());
        (this_puck().priority() > 0 ? high : low).record(now() - arrived);
    };
    const Source urgent{sim, "urgent", Exponential{.mean = 1 / load}, customer, {.priority = 1}};
    const Source routine{sim, "routine", Exponential{.mean = 1 / load}, customer};
    sim.run();
    const double residual = load * (4.0 / 3) / 2;
    CHECK(high.mean() == about(1 + residual / (1 - load), 0.02));
    CHECK(low.mean() == about((1 + 2 * residual / (1 - 2 * load)) / (1 - load), 0.04));
}

TEST_SUITE_END();
