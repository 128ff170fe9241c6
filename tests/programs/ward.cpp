// A model without chance, with a file that has no default, times that have units, and buffers.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Ward {
    std::vector<double> cases;
    int trays = 1;
    Time washing = 45min;
    bool restocks = true;
};

/// A case comes every 10 minutes, takes a tray and then the theatre. The tray is back once it has been washed.
void ward(Simulation& sim, const Ward& p) {
    Facility theatre{sim, "theatre"};
    Buffer<int> sterile{sim, "sterile"};
    Buffer<int> inbox{sim, "inbox"};
    for (int tray = 0; tray < p.trays; ++tray) sterile.put(tray);
    sim.spawn("idle clerk", [&] { inbox.get(); });
    sim.spawn("cleaner", [&] {
        auto hold = theatre.seize();
        wait_for(11);
    });
    const Source cases{sim, "case", 10, [&] {
                           const int tray = sterile.get();
                           {
                               auto hold = theatre.seize();
                               wait_for(p.cases.front());
                           }
                           wait_for(p.washing);
                           if (p.restocks) sterile.put(tray);
                       }};
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    const auto read_cases = [](const std::string& path) { return read_table(path, {"minutes"}).numbers("minutes"); };
    const Model model{"ward",
                      "A theatre and its trays.",
                      ward,
                      {{"cases", &Ward::cases, "A table", read_cases},
                       {"trays", &Ward::trays, "How many", at_least(1)},
                       {"washing", &Ward::washing, "Of a tray"},
                       {"restocks", &Ward::restocks, "Trays come back"}},
                      {.unit = 1min, .warmup = 5, .until = 10h}};
    return run_program(model, argc, argv);
}
