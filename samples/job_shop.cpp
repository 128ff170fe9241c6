// The job shop of Law's "Simulation Modeling and Analysis", in hours.

#include <deque>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Operation {
    std::size_t station;
    double mean_hours;
};

struct JobType {
    double share;
    std::vector<Operation> route;
};

struct Shop {
    bool law_seeds = false;
    int extra_machine_at = 0;
    std::vector<int> machines{3, 2, 4, 3, 1};
    std::vector<JobType> types{{0.3, {{3, 0.50}, {1, 0.60}, {2, 0.85}, {5, 0.50}}},
                               {0.5, {{4, 1.10}, {1, 0.80}, {3, 0.75}}},
                               {0.2, {{2, 1.20}, {5, 0.25}, {1, 0.70}, {4, 0.90}, {3, 1.00}}}};
};

void job_shop(Simulation& sim, const Shop& shop) {
    const auto stream = [&](const char* name, std::int64_t law_seed) {
        return shop.law_seeds ? Stream{Generator::simlib(law_seed)} : Stream{sim, name};
    };
    const Random gap{stream("gaps", 1973272912), Exponential{.mean = 0.25}};
    const Random job_type{stream("types", 281629770),
                          Discrete{{0, shop.types[0].share}, {1, shop.types[1].share}, {2, shop.types[2].share}}};
    const Stream operations = stream("operations", 20006270);

    std::deque<Resource> stations;
    for (const int machines : shop.machines) {
        const int number = static_cast<int>(stations.size()) + 1;
        stations.emplace_back(sim, fmt::format("station {}", number),
                              machines + (number == shop.extra_machine_at ? 1 : 0));
    }
    std::deque<Tally> delays;
    while (delays.size() < shop.types.size()) delays.emplace_back(sim, fmt::format("type {} delay", delays.size() + 1));

    const auto job = [&] {
        const auto type = static_cast<std::size_t>(job_type());
        for (const Operation& operation : shop.types[type].route) {
            const Time arrived = now();
            auto machine = stations[operation.station - 1].seize();
            delays[type].record(now() - arrived);
            wait_for(operations(Erlang{.k = 2, .mean = operation.mean_hours}));
            machine.release();
            yield();  // In Law's program the next waiter draws its time before this job moves on.
        }
    };
    const Source jobs{sim, "job", gap, job};
    sim.run();

    double overall = 0;
    for (std::size_t type = 0; type < shop.types.size(); ++type) {
        const double total = delays[type].mean() * static_cast<double>(shop.types[type].route.size());
        sim.output(fmt::format("type_{}_delay", type + 1), total);
        overall += shop.types[type].share * total;
    }
    sim.output("overall_delay", overall);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"job_shop",
                      "Three types of job pass through five stations for 365 days of 8 hours.",
                      job_shop,
                      {{"law-seeds", &Shop::law_seeds, "Use Law's generator and seeds, which gives his figures"},
                       {"extra-machine-at", &Shop::extra_machine_at, "The station that gets one more machine, if not 0",
                        between(0, 5)}},
                      {.unit = 1h, .until = 2920}};
    return run_program(model, argc, argv);
}
