// CPU time per operation on models that the scheduler was not tuned for, each at two sizes, ten times apart.

#include <ctime>
#include <ostream>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

constexpr int operations = 1'000'000;

/// Returns how many operations it made.
using Case = double (*)(int size);

double many_priorities(int size) {
    Simulation sim;
    const Random priority{sim, "priority", UniformInteger{0, size}};
    for (int i = 0; i < size; ++i)
        sim.spawn({.name = "p", .priority = static_cast<int>(priority())}, [=] {
            for (int round = 0; round < operations / size; ++round) wait_for(1);
        });
    sim.run();
    return operations;
}

/// Each change wakes everybody, in vain.
double one_variable(int size) {
    Simulation sim{{.until = operations / size}};
    Control turn{-1};
    for (int i = 0; i < size; ++i) sim.spawn("waiter", [&, i] { wait_until([&] { return turn == i; }); });
    const Source changes{sim, "change", 1, [&] { --turn; }};
    sim.run();
    return operations;
}

double many_variables(int size) {
    Simulation sim;
    std::vector<Control<int>> flags(static_cast<std::size_t>(size));
    for (Control<int>& flag : flags)
        sim.spawn("waiter", [&flag] {
            for (;; flag = 0) wait_until([&] { return flag == 1; });
        });
    const Random which{sim, "which", UniformInteger{0, size - 1}};
    sim.spawn("setter", [&] {
        for (int i = 0; i < operations; ++i, wait_for(1)) flags[static_cast<std::size_t>(which())] = 1;
    });
    sim.run();
    return operations;
}

double cancelled_time_outs(int size) {
    Simulation sim;
    Signal bell{sim, "bell"};
    const Random patience{sim, "patience", Uniform{100.0 * size, 200.0 * size}};
    for (int i = 0; i < size; ++i)
        sim.spawn("waiter", [&] {
            while (bell.try_wait_for(patience())) {
            }
        });
    const Source rings{sim, "ring", 1, [&] { bell.notify_one(); }, {.count = operations}};
    sim.run();
    return operations;
}

double uneven_delays(int size) {
    Simulation sim;
    const Random exponent{sim, "exponent", Uniform{-12, 6}};
    int left = operations;
    for (int i = 0; i < size; ++i)
        sim.spawn("p", [&] {
            while (left-- > 0) wait_for(std::exp(exponent()));
        });
    sim.run();
    return operations;
}

double interrupts(int size) {
    constexpr int count = operations / 10;
    Simulation sim{{.until = count}};
    std::vector<Puck> sleepers;
    while (std::ssize(sleepers) < size)
        sleepers.push_back(sim.spawn("sleeper", [] {
            for (;;) {
                try {
                    wait_for(1e6);
                } catch (const Interrupt&) {
                }
            }
        }));
    const Source alarms{sim, "alarm", 1,
                        [&](std::int64_t index) { sleepers[static_cast<std::size_t>(index % size)].interrupt(); }};
    sim.run();
    return count;
}

double preemptions(int size) {
    Simulation sim{{.until = operations}};
    Resource machines{sim, "machines", size};
    for (int i = 0; i < size; ++i)
        sim.spawn("job", [&] {
            const Hold machine = machines.seize();
            wait_for(1e7);
        });
    const auto rush = [&] {
        const Hold machine = machines.preempt();
        wait_for(0.5);
    };
    const Source rushes{sim, "rush", 1, rush, {.priority = 1}};
    sim.run();
    return operations;
}

double life_and_teardown(int size) {
    Simulation sim{{.until = 1}};
    Facility door{sim, "door"};
    for (int i = 0; i < 10 * size; ++i)
        sim.spawn("p", [&] {
            const Hold hold = door.seize();
            suspend();
        });
    sim.run();
    return 10 * size;
}

void bank(Simulation& sim) {
    Resource tellers{sim, "tellers", 8};
    const Random service{sim, "service", Exponential{.mean = 1}};
    const auto customer = [&] {
        const Hold teller = tellers.seize();
        wait_for(service());
    };
    const Source customers{sim, "customer", Exponential{.mean = 1 / 7.2}, customer};
    sim.run();
}

template <TraceFormat format>
double traced_customers(int size) {
    struct Discard : std::streambuf {
        std::streamsize xsputn(const char*, std::streamsize count) override { return count; }
        int overflow(int letter) override { return letter; }
    } nowhere;
    std::ostream out{&nowhere};
    Simulation sim{{.until = size}};
    const Trace trace{sim, out, {.format = format}};
    bank(sim);
    return 7.2 * size;
}

double empty_replications(int size) {
    run_study({"empty", "", [](Simulation& sim) { sim.run(); }},
              {.replications = 100 * static_cast<std::uint64_t>(size), .jobs = 1});
    return 100 * size;
}

double short_replications(int size) {
    run_study({"bank", "", bank}, {.replications = 10 * static_cast<std::uint64_t>(size), .until = 1, .jobs = 1});
    return 10 * size;
}

double table_rows(int size) {
    std::string text = "truck,tonnes,km_per_hour\n";
    for (int i = 0; i < 100 * size; ++i) text += std::to_string(i) + ",12.5,60\n";
    return static_cast<double>(parse_table(text, "fleet", {"truck", "tonnes"}).numbers("tonnes").size());
}

}  // namespace

int main(int argc, char** argv) {
    const std::pair<std::string, Case> cases[] = {{"activation, among ties of many priorities", many_priorities},
                                                  {"false alarm, all on one variable", one_variable},
                                                  {"wake-up, a variable each", many_variables},
                                                  {"time-out that is cancelled", cancelled_time_outs},
                                                  {"wait, with delays over 8 decades", uneven_delays},
                                                  {"interrupt", interrupts},
                                                  {"preemption", preemptions},
                                                  {"new stack and teardown, 10 x size", life_and_teardown},
                                                  {"customer traced as text", traced_customers<TraceFormat::text>},
                                                  {"customer traced as CSV", traced_customers<TraceFormat::csv>},
                                                  {"customer traced as JSON", traced_customers<TraceFormat::json>},
                                                  {"empty replication, 100 x size", empty_replications},
                                                  {"replication of 7 customers, 10 x size", short_replications},
                                                  {"table row, 100 x size", table_rows}};
    fmt::print("{:<44}{:>12}{:>12}\n", "ns for each", "size 1,000", "size 10,000");
    for (const auto& [name, run] : cases) {
        if (argc > 1 && name.find(argv[1]) == std::string::npos) continue;
        fmt::print("{:<44}", name);
        for (const int size : {1000, 10'000}) {
            const std::clock_t start = std::clock();
            const double count = run(size);
            fmt::print("{:>12.0f}", 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count);
        }
        fmt::print("\n");
    }
}
