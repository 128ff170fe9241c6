// The six models on which pucksim is compared with its peers. docs/performance.md describes them.

#include <cstdio>
#include <cstdlib>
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

}  // namespace

int main(int argc, char** argv) {
    const std::string model = argc == 3 ? argv[1] : "";
    const std::int64_t items = argc == 3 ? std::atoll(argv[2]) : 0;
    const auto print = [](double result) { return std::printf("%.4f\n", result) < 0; };
    if (items > 0) {
        if (model == "queue") return print(queue(items));
        if (model == "bank") return print(bank(items));
        if (model == "renege") return print(renege(items));
        if (model == "harbour") return print(harbour(items));
        if (model.starts_with("hold") && std::atoll(&model[4]) > 0) return print(hold(std::atoll(&model[4]), items));
    }
    std::fputs("usage: pucksim_bench queue|bank|renege|harbour|holdPUCKS ITEMS\n", stderr);
    return 2;
}
