// A model for the web page: a resource that breaks, an element of the model's own, and names of any kind.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Show {
    std::string name = "press";
    double mean_gap = 1;
    bool empty = false;
};

class Oven final : public Element {
public:
    explicit Oven(Simulation& sim) : Element(sim, "oven", "oven", Site::here()) {}

    void bake() {
        announce("queue", this_puck());
        wait_for(0.25);
        announce("serve", this_puck());
        wait_for(0.5);
        announce("leave", this_puck());
    }

private:
    void summarize(Summary& summary) const override {
        summary.add("baking_share", 0.75);
        summary.add("cooling_share", 0.25);
    }
};

void showcase(Simulation& sim, const Show& show) {
    if (show.empty) return void(sim.run());
    Resource press{sim, show.name, 2};
    Oven oven{sim};
    Buffer<int> shelf{sim, "shelf"};
    Control made{sim, "made", 0};
    const Random work{sim, "work", Exponential{.mean = 1.6}};
    const auto part = [&] {
        {
            auto unit = press.seize();  // waits for the press
            wait_for(work());
        }
        oven.bake();
        shelf.put(++made);
    };
    const Source parts{sim, show.name + " part", Exponential{.mean = show.mean_gap}, part};
    sim.spawn("packer", [&] {
        for (;;) wait_for(shelf.get() % 2);
    });
    sim.spawn("foreman", [&] { wait_until([&] { return made < 0; }); });
    sim.spawn("gremlin", [&] {
        wait_for(20);
        const Outage outage{press, 1};
        wait_for(10);
    });
    sim.run();
    sim.output(show.name, made);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"showcase",
                      "Parts are pressed, baked & <i>packed</i>.",
                      showcase,
                      {{"name", &Show::name, "Of the press"},
                       {"mean-gap", &Show::mean_gap, "Minutes between parts", above(0)},
                       {"empty", &Show::empty, "Nothing happens"}},
                      {.unit = 1min, .until = 60}};
    return run_program(model, argc, argv);
}
