// The models on which pucksim is compared with its peers. docs/performance.md describes them.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

double queue(std::int64_t items) {
    Simulation sim;
    Buffer<Time> line{sim, "line"};
    Random gap{sim, "gap", Exponential{.mean = 1 / 0.9}};
    Random service{sim, "service", Exponential{.mean = 1}};
    double total = 0;

    sim.spawn("producer", [&] {
        for (std::int64_t i = 0; i < items; ++i) {
            wait_for(gap());
            line.put(now());
        }
    });
    sim.spawn("consumer", [&] {
        for (;;) {
            const Time arrived = line.get();
            wait_for(service());
            total += now() - arrived;
        }
    });
    sim.run();
    return total / static_cast<double>(items);
}

double bank(std::int64_t items) {
    Simulation sim;
    Resource tellers{sim, "tellers", 8};
    Random gap{sim, "gap", Exponential{.mean = 1 / 7.2}};
    Random service{sim, "service", Exponential{.mean = 1}};
    double total = 0;

    const auto customer = [&] {
        const Time arrived = now();
        auto teller = tellers.seize();
        wait_for(service());
        total += now() - arrived;
    };
    const Source customers{sim, "customer", gap, customer, {.count = items}};
    sim.run();
    return total / static_cast<double>(items);
}

double renege(std::int64_t items) {
    Simulation sim;
    Resource tellers{sim, "tellers", 8};
    Random gap{sim, "gap", Exponential{.mean = 0.1}};
    Random service{sim, "service", Exponential{.mean = 1}};
    Random patience{sim, "patience", Exponential{.mean = 1}};
    double lost = 0;

    const auto caller = [&] {
        if (auto teller = tellers.try_seize_for(patience()))
            wait_for(service());
        else
            ++lost;
    };
    const Source callers{sim, "caller", gap, caller, {.count = items}};
    sim.run();
    return lost / static_cast<double>(items);
}

double harbour(std::int64_t items) {
    Simulation sim;
    Control<int> berths{9};
    Control<int> tugs{2};
    Random gap{sim, "gap", Exponential{.mean = 1}};
    Random towing{sim, "towing", Exponential{.mean = 0.2}};
    Random unloading{sim, "unloading", Exponential{.mean = 7}};
    double total = 0;

    const auto ship = [&] {
        const Time arrived = now();
        wait_until([&] { return berths > 0 && tugs > 0; });
        --berths;
        --tugs;
        wait_for(towing());
        ++tugs;
        wait_for(unloading());
        wait_until([&] { return tugs > 0; });
        --tugs;
        wait_for(towing());
        ++berths;
        ++tugs;
        total += now() - arrived;
    };
    const Source ships{sim, "ship", gap, ship, {.count = items}};
    sim.run();
    return total / static_cast<double>(items);
}

double hold(std::int64_t pucks, std::int64_t items) {
    Simulation sim;
    Random delay{sim, "delay", Exponential{.mean = 1}};
    std::int64_t done = 0;
    double total = 0;

    for (std::int64_t i = 0; i < pucks; ++i) {
        sim.spawn("holder", [&] {
            while (done < items) {
                const double length = delay();
                total += length;
                ++done;
                wait_for(length);
            }
        });
    }
    sim.run();
    return total / static_cast<double>(done);
}

/// `machine` counts its parts, and clears its flag when it has been repaired.
template <class Machine>
double interrupts(std::int64_t count, Machine machine) {
    Simulation sim;
    Random work{sim, "work", Exponential{.mean = 10}};
    Random life{sim, "life", Exponential{.mean = 10}};
    Random repair{sim, "repair", Exponential{.mean = 1}};
    std::int64_t parts = 0;
    std::int64_t breaks = 0;
    std::array<bool, 10> machines_broken{};

    for (bool& broken : machines_broken) {
        const Puck worker = sim.spawn("machine", [&] { machine(work, repair, parts, broken); });
        sim.spawn("wear", [&, worker] {
            for (;;) {
                wait_for(life());
                if (std::exchange(broken, true)) continue;
                worker.interrupt("");
                if (++breaks == count) sim.stop();
            }
        });
    }
    sim.run();
    return static_cast<double>(parts) / static_cast<double>(breaks);
}

double interrupts_caught(std::int64_t count) {
    return interrupts(count, [](const Random& work, const Random& repair, std::int64_t& parts, bool& broken) {
        for (;;) {
            try {
                wait_for(work());
                ++parts;
            } catch (const Interrupt&) {
                wait_for(repair());
                broken = false;
            }
        }
    });
}

double interrupts_returned(std::int64_t count) {
    return interrupts(count, [](const Random& work, const Random& repair, std::int64_t& parts, bool& broken) {
        for (;;) {
            if (wait_for_or_interrupt(work())) {
                wait_for(repair());
                broken = false;
            } else {
                ++parts;
            }
        }
    });
}

constexpr int day_length = 100;

void day(Simulation& sim) {
    Resource clerks{sim, "clerks", 2};
    Random service{sim, "service", Exponential{.mean = 2.4}};
    double served = 0;

    const auto customer = [&] {
        auto clerk = clerks.seize();
        wait_for(service());
        ++served;
    };
    const Source customers{sim, "customer", Exponential{.mean = 1}, customer};
    sim.run();
    sim.output("served", served);
}

double days(std::int64_t customers) {
    const auto count = static_cast<std::uint64_t>(customers / day_length);
    double served = 0;
    for (std::uint64_t replication = 1; replication <= count; ++replication) {
        Simulation sim{{.replication = replication, .until = day_length}};
        day(sim);
        served += sim.outputs().front().value;
    }
    return served / static_cast<double>(count);
}

double study(std::int64_t customers) {
    const auto count = static_cast<std::uint64_t>(customers / day_length);
    return run_study({"days", "", day}, {.replications = count, .until = day_length, .jobs = 1})
        .estimate("served")
        .mean;
}

/// Each job makes ten visits.
template <class Job>
double mean_time_of_jobs(Simulation& sim, std::int64_t visits, Job job) {
    Random service{sim, "service", Exponential{.mean = 1.6}};
    double total = 0;

    const auto timed = [&] {
        const Time arrived = now();
        job(service);
        total += now() - arrived;
    };
    const Source jobs{sim, "job", Exponential{.mean = 1}, timed, {.count = visits / 10}};
    sim.run();
    return total / static_cast<double>(jobs.count());
}

double tandem(std::int64_t visits) {
    Simulation sim;
    std::deque<Resource> line;
    while (line.size() < 10) line.emplace_back(sim, "s" + std::to_string(line.size()), 2);
    return mean_time_of_jobs(sim, visits, [&](const Random& service) {
        for (Resource& servers : line) {
            auto server = servers.seize();
            wait_for(service());
        }
    });
}

double stations(std::int64_t visits) {
    Simulation sim;
    std::deque<Station> line;
    while (line.size() < 10)
        line.emplace_back(sim, "s" + std::to_string(line.size()), StationOptions{.servers = 2, .output = 1'000'000});
    return mean_time_of_jobs(sim, visits, [&](const Random& service) {
        Load job;
        for (Station& station : line) station.process(job, service());
    });
}

double preempt(std::int64_t items) {
    Simulation sim;
    Facility server{sim, "server"};
    Random service{sim, "service", Exponential{.mean = 0.8}};
    Random urgent{sim, "urgent", Bernoulli{.probability = 0.4}};
    double total = 0;

    const auto job = [&] {
        const Time arrived = now();
        const bool first = urgent() != 0;
        if (first) this_puck().set_priority(1);
        auto hold = first ? server.preempt() : server.seize();
        wait_for(service());
        total += now() - arrived;
    };
    const Source jobs{sim, "job", Exponential{.mean = 1}, job, {.count = items}};
    sim.run();
    return total / static_cast<double>(items);
}

constexpr std::pair<const char*, double (*)(std::int64_t)> models[] = {{"queue", queue},
                                                                       {"bank", bank},
                                                                       {"renege", renege},
                                                                       {"harbour", harbour},
                                                                       {"study", study},
                                                                       {"days", days},
                                                                       {"interrupts", interrupts_caught},
                                                                       {"interrupts_returned", interrupts_returned},
                                                                       {"tandem", tandem},
                                                                       {"stations", stations},
                                                                       {"preempt", preempt}};

}  // namespace

int main(int argc, char** argv) {
    const std::string model = argc == 3 ? argv[1] : "";
    const std::int64_t items = argc == 3 ? std::atoll(argv[2]) : 0;
    const auto print = [](double result) { return std::printf("%.4f\n", result) < 0; };
    if (items > 0) {
        for (const auto& [name, run] : models)
            if (model == name) return print(run(items));
        if (model.starts_with("hold") && std::atoll(&model[4]) > 0) return print(hold(std::atoll(&model[4]), items));
    }
    std::fputs("usage: pucksim_bench ", stderr);
    for (const auto& [name, run] : models) std::fprintf(stderr, "%s|", name);
    std::fputs("holdPUCKS ITEMS\n", stderr);
    return 2;
}
