// Blanks of two types are sawn, conveyed to whichever lathe has less to do, and washed in baskets. The buffers are
// small, so a lathe that breaks down soon fills the conveyor and blocks the saw.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Line {
    double mean_gap = 2.5;
    int buffer = 2;
    double belt_metres = 6;
    bool accumulating = true;
};

void production_line(Simulation& sim, const Line& line) {
    Station saw{sim, "saw", {.setup = [](int, int) { return 30s; }}};
    Conveyor belt{
        sim, "belt", {.length = line.belt_metres, .speed = 4, .item_length = 0.5, .accumulating = line.accumulating}};
    Station old_lathe{sim, "old lathe", {.input = line.buffer}};
    Station new_lathe{sim, "new lathe", {.input = line.buffer}};
    Breakdowns faults{old_lathe, Exponential{.mean = 120}, Uniform{10, 30}, {.wear = Wear::busy}};
    const Router lathes{sim, "lathes", {new_lathe, old_lathe}};
    Combiner baskets{sim, "baskets", 4};
    Station washer{sim, "washer"};
    Counter parts{sim, "parts"};
    Tally lead_time{sim, "lead time"};

    const Random type{sim, "type", Discrete{{0, 0.7}, {1, 0.3}}};
    const Random sawing{sim, "sawing", Uniform{1, 2}};
    const Random turning{sim, "turning", Uniform{3, 5}};
    const auto make_part = [&] {
        const Time start = now();
        Load part{{.type = static_cast<int>(type())}};
        saw.process(part, sawing());
        belt.convey(part);
        lathes.shortest_queue().process(part, turning());
        if (baskets.combine(part)) washer.process(part, 6min);  // The other three wait in the basket.
        ++parts;
        lead_time.record(now() - start);
    };
    Source blanks{sim, "part", Exponential{.mean = line.mean_gap}, make_part};
    sim.run();

    sim.output("parts_per_hour", 60 * parts.rate());
    sim.output("lead_minutes", lead_time.mean());
    sim.output("saw_blocked", saw.usage().blocked);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"production_line",
                      "A saw, a conveyor, two lathes and a washer, with small buffers between them.",
                      production_line,
                      {{"mean-gap", &Line::mean_gap, "Minutes between blanks", above(0)},
                       {"buffer", &Line::buffer, "Places before each lathe", at_least(0)},
                       {"belt-metres", &Line::belt_metres, "The length of the conveyor", between(0.5, 10'000)},
                       {"accumulating", &Line::accumulating, "Whether parts close up on the conveyor"}},
                      {.unit = 1min, .until = 5 * 24h}};
    return run_program(model, argc, argv);
}
