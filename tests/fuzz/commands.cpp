// Sessions of the debugger. However one wanders, a run that it lets finish must be the undisturbed run.

#include <sstream>

#include <pucksim/debug/debugger.hpp>
#include <pucksim/pucksim.hpp>

#include "target.hpp"

using namespace pucksim;

namespace {

Result shop(Simulation& sim) {
    Facility saw{sim, "saw"};
    Facility drill{sim, "drill"};
    Control done{sim, "jobs done", 0};
    PuckSet bench{sim, "bench"};
    const auto job = [&](Facility* first, Facility* second, int start) {
        wait_for(start);
        auto one = first->seize();
        wait_for(2);
        auto two = second->seize();
        ++done;
    };
    for (const int start : {0, 1, 6}) sim.spawn("job", job, &saw, &drill, start);
    sim.spawn("job", job, &drill, &saw, 7);
    const Puck idler = sim.spawn("idler", [] { suspend(); });
    sim.spawn("boss", [&] {
        bench.insert(this_puck());
        wait_until([&] { return done == 2; });
        idler.cancel();
    });
    sim.schedule(5, [&] { ++done; });
    return sim.run();
}

void try_session(const std::string& text) {
    const SimulationOptions options{.unit = 1min, .until = 20};
    static const Result undisturbed = [&] {
        Simulation sim{options};
        return shop(sim);
    }();
    std::istringstream in{text};
    std::ostringstream out;
    Result result;
    if (debug([&](Simulation& sim) { result = shop(sim); }, options, in, out))
        require(result.fingerprint == undisturbed.fingerprint && result.end_time == undisturbed.end_time);
    require(out.str().find("The model is not deterministic: this run") == std::string::npos);
}

}  // namespace

FUZZ_TARGET(try_session)
