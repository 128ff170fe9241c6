// Prints every digit of runs that lean on floating-point arithmetic. All systems must print the same.

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <deque>
#include <functional>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

using Sampler = std::function<double(Generator&)>;

/// Each way of drawing that a distribution has. None is ever negative.
std::vector<std::pair<std::string, Sampler>> distributions() {
    return {
        {"uniform", Uniform{0.1, 7.3}},
        {"uniform integer", UniformInteger{1, 11}},
        {"exponential", Exponential{.mean = 2.7}},
        {"normal", Normal{.mean = 9, .deviation = 0.7}},
        {"normal, cut", TruncatedNormal{.mean = 1, .deviation = 2, .low = 0}},
        {"normal, narrow", TruncatedNormal{.mean = 1, .deviation = 2, .low = 0, .high = 2}},
        {"normal, tail", TruncatedNormal{.mean = 0, .deviation = 1, .low = 5}},
        {"lognormal", Lognormal{.mean = 3, .deviation = 4}},
        {"gamma", Gamma{.shape = 2.5, .scale = 1.1}},
        {"gamma, small shape", Gamma{.shape = 0.3, .scale = 9}},
        {"erlang", Erlang{.k = 3, .mean = 4}},
        {"erlang, many phases", Erlang{.k = 30, .mean = 4}},
        {"weibull", Weibull{.shape = 1.7, .scale = 3}},
        {"beta", Beta{.alpha = 0.6, .beta = 2.2, .low = 1, .high = 9}},
        {"triangular", Triangular{1, 2.2, 7}},
        {"pert", Pert{1, 2.2, 7}},
        {"poisson", Poisson{.mean = 3.3}},
        {"poisson, large mean", Poisson{.mean = 41.5}},
        {"binomial", Binomial{.trials = 9, .probability = 0.7}},
        {"binomial, many trials", Binomial{.trials = 150, .probability = 0.3}},
        {"geometric", Geometric{.probability = 0.23}},
        {"bernoulli", Bernoulli{.probability = 0.6}},
        {"discrete", Discrete{{1.5, 0.3}, {2, 0.5}, {7, 0.2}}},
        {"empirical", Empirical{0.3, 1.1, 1.2, 4, 9.9}},
    };
}

void print(std::string_view model, const Result& result) {
    fmt::print("{}: {} activations until tick {}, fingerprint {:016x}\n", model, result.activations,
               result.end_time.ticks(), result.fingerprint);
    for (const Summary& element : result.elements)
        for (const Metric& metric : element.metrics)  // The sign of a NaN differs between processors.
            fmt::print("{}: {}.{} = {}\n", model, element.name, metric.name,
                       std::isnan(metric.value) ? "undefined" : fmt::to_string(metric.value));
}

void draws() {
    for (const auto& [name, draw] : distributions()) {
        std::uint64_t hash = 0;
        for (Generator generator : {Generator{1, 1, name}, Generator::gpssh(1), Generator::simlib(1)})
            for (int i = 0; i < 10'000; ++i)
                hash = hash * 0x9e3779b97f4a7c15 + std::bit_cast<std::uint64_t>(draw(generator));
        fmt::print("draws: {} {:016x}\n", name, hash);
    }
}

void queues() {
    Simulation sim{{.warmup = 100, .until = 5000}};
    Resource desks{sim, "desks", 16};
    Breakdowns faults{desks, Weibull{.shape = 0.8, .scale = 90}, Lognormal{.mean = 3, .deviation = 2}};
    Tally stay{sim, "stay"};
    std::deque<Source> doors;
    for (const auto& [name, draw] : distributions()) {
        const Random service{sim, "service " + name, draw};
        doors.emplace_back(sim, name, ArrivalRates::repeating({{0, 0.03}, {77.7, 0.13}}, 200.1), [&, service] {
            const Time start = now();
            const auto desk = desks.seize();
            wait_for(service());
            stay.record(now() - start);
        });
    }
    print("queues", sim.run());
}

/// From the earliest times to those whose ticks a double cannot hold.
void times() {
    Simulation sim{{.unit = 7min}};
    const Random size{sim, "size", Uniform{0.001, 1}};
    sim.spawn("clock", [&] {
        for (int step = 0; step < 4000; ++step) {
            const double scale = 1 << step / 250;
            Time span = size() * scale;
            wait_for(span *= size());
            wait_for(span /= size() + 0.5);
            wait_for(std::chrono::duration<double>{size() * scale * 420});
            wait_for(std::chrono::duration<float, std::ratio<86'400>>{size() / 7});
            wait_for(std::chrono::nanoseconds{static_cast<std::int64_t>(size() * scale * 4e11)});
            Time late = now();
            late *= 1 + size() / 1e4;
            wait_for(late - now());
        }
    });
    print("times", sim.run());
}

void tanks(double scale) {
    Simulation sim{{.until = 5000}};
    Storage silo{sim, "silo", 100 * scale};
    RateLevel tank{sim, "tank", {.value = scale / 3, .high = 100 * scale}};
    Tally readings{sim, "readings"};
    const Random amount{sim, "amount", Triangular{0.1 * scale, scale / 0.3, 29 * scale}};
    Source deliveries{sim, "delivery", Exponential{.mean = 3}, [&] { silo.enter(amount()); }};
    sim.spawn("mill", [&] {
        for (;;) {
            silo.draw(amount());
            tank.add(silo.contents() / 70);
            const double mark = 50 * scale + amount();
            tank.set_rate(30 * scale + amount());
            wait_until([&] { return tank >= mark; });
            tank.add_rate(-tank.rate() - 20 * scale - amount());
            wait_for(amount() / scale / 7);
            readings.record(tank.value() + tank.rate());
        }
    });
    print(fmt::format("tanks of {}", scale), sim.run());
}

void line() {
    Simulation sim{{.unit = 1min, .until = 48h}};
    Station saw{sim, "saw", {.setup = [](int, int) { return 31s; }}};
    Conveyor belt{sim, "belt", {.length = 6.1, .speed = 3.7, .item_length = 0.47}};
    Station lathe{sim, "lathe", {.input = 1}};
    Breakdowns faults{lathe, Exponential{.mean = 120}, Pert{5, 9, 30}, {.wear = Wear::busy}};
    const Random type{sim, "type", Bernoulli{.probability = 0.3}};
    const Random work{sim, "work", Gamma{.shape = 4, .scale = 0.4}};
    Source blanks{sim, "part", Exponential{.mean = 2.5}, [&] {
                      Load part{{.type = static_cast<int>(type())}};
                      saw.process(part, work());
                      belt.convey(part);
                      lathe.process(part, work());
                  }};
    print("line", sim.run());
}

/// Boost works out Student's t in long double, whose width differs, so the last bit may too.
void intervals() {
    Generator generator{1, 1, "intervals"};
    std::vector<double> values{1};
    while (values.size() < 200) {
        values.push_back(generator.uniform());
        fmt::print("intervals: {} values, {:.12} {:.12}\n", values.size(), estimate_mean(values, 0.95).half_width,
                   estimate_mean(values, 0.5 + values.back() / 2).half_width);
    }
}

}  // namespace

int main() {
    draws();
    queues();
    times();
    for (const double scale : {1e-3, 1.0, 7e8}) tanks(scale);
    line();
    intervals();
}
