// A day at the call centre of SSJ's tutorial (L'Ecuyer and others), in seconds.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Period {
    double start_minute;
    int agents;
    double calls_per_hour;
};

struct Centre {
    std::vector<Period> periods{{480, 4, 100}, {540, 6, 150}, {600, 8, 150}, {660, 8, 180}, {720, 8, 200},
                                {780, 7, 150}, {840, 8, 150}, {900, 8, 150}, {960, 6, 120}, {1020, 6, 100},
                                {1080, 4, 80}, {1140, 4, 70}, {1200, 4, 60}};
    int extra_agents = 0;
};

std::vector<Period> read_periods(const std::string& path) {
    std::vector<Period> periods;
    for (const auto& row : read_table(path, {"start", "agents", "calls_per_hour"})) {
        const Period period{row.clock_minutes("start"), row.integer("agents"), row.number("calls_per_hour")};
        if (!periods.empty() && period.start_minute <= periods.back().start_minute)
            row.reject("start", "must be later than the row before");
        if (period.agents < 0) row.reject("agents", "cannot be negative");
        if (period.calls_per_hour < 0) row.reject("calls_per_hour", "cannot be negative");
        periods.push_back(period);
    }
    if (periods.empty()) throw InputError(path + ": has no periods");
    return periods;
}

void call_centre(Simulation& sim, const Centre& centre) {
    // The clock starts when the centre opens, and the last period is as long as the one before.
    const std::vector<Period>& periods = centre.periods;
    const auto start_of = [&](std::size_t period) {
        return 60 * (periods[period].start_minute - periods.front().start_minute);
    };
    const std::size_t last = periods.size() - 1;
    const double closing = last == 0 ? 3600 : 2 * start_of(last) - start_of(last - 1);

    const double busyness = Random{sim, "busyness", Gamma{.shape = 400, .scale = 1.0 / 400}}();
    std::vector<Shift> shifts;
    std::vector<ArrivalRates::Period> rates;
    double expected_calls = 0;
    for (std::size_t i = 0; i <= last; ++i) {
        shifts.push_back({start_of(i), std::max(0, periods[i].agents + centre.extra_agents)});
        rates.push_back({start_of(i), busyness * periods[i].calls_per_hour / 3600});
        expected_calls += periods[i].calls_per_hour * ((i < last ? start_of(i + 1) : closing) - start_of(i)) / 3600;
    }

    Resource agents{sim, "agents", 0, {.shifts = {shifts}}};
    const Random service{sim, "service", Exponential{.mean = 100}};
    const Random hangs_up_at_once{sim, "hangs up at once", Bernoulli{.probability = 0.1}};
    const Random patience{sim, "patience", Exponential{.mean = 1000}};
    Tally waits{sim, "wait"};
    Counter within_20s{sim, "answered or gone within 20 s"};
    Counter lost{sim, "hung up"};

    const auto call = [&] {
        // Drawn for every caller, so that each is the same caller under any staffing.
        const double talk = service();
        const double will_wait = patience() * (1 - hangs_up_at_once());
        const Time called = now();
        const Hold agent = agents.try_seize_for(will_wait);
        waits.record(now() - called);
        if (now() - called <= 20s) ++within_20s;
        if (agent)
            wait_for(talk);
        else
            ++lost;
    };
    const Source calls{sim, "call", ArrivalRates{rates, closing}, call};
    sim.run();

    sim.output("calls", static_cast<double>(waits.count()));
    sim.output("wait_seconds", waits.statistics().sum() / expected_calls);
    sim.output("within_20s", static_cast<double>(within_20s.count()) / expected_calls);
    sim.output("lost", static_cast<double>(lost.count()) / expected_calls);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"call_centre",
                      "A call centre whose staff and calls vary by the hour. A replication is a day.",
                      call_centre,
                      {{"periods", &Centre::periods, "A table of start, agents and calls_per_hour", read_periods},
                       {"extra-agents", &Centre::extra_agents, "Added to every period", between(-1000, 1000)}},
                      {.replications = 1000, .unit = 1s}};
    return run_program(model, argc, argv);
}
