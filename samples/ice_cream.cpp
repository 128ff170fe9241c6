// Open a gate, let everyone through, close it. settle() makes that work although the seller has the highest priority.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

void ice_cream(Simulation& sim) {
    Control<std::string> on_sale{sim, "on sale"};

    const auto child = [&](double arrival, const std::string& flavour) {
        wait_until(arrival);
        wait_until([&] { return on_sale == flavour; });
        fmt::print("{:2} {} gets {}\n", now(), this_puck().name(), flavour);
    };
    sim.spawn("Ada", child, 1, "vanilla");
    sim.spawn("Ben", child, 2, "chocolate");
    sim.spawn("Cleo", child, 3, "vanilla");
    sim.spawn("Dev", child, 6, "vanilla");
    sim.spawn("Eve", child, 9, "chocolate");

    sim.spawn({.name = "seller", .priority = 10}, [&] {
        for (const char* flavour : {"vanilla", "chocolate", "vanilla"}) {
            wait_for(5);
            fmt::print("{:2} {} is on sale\n", now(), flavour);
            on_sale = flavour;
            settle();
            on_sale = "";
        }
    });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    return run_program({"ice_cream", "A seller lets the children of one flavour through at a time.", ice_cream}, argc,
                       argv, {.report = no_report});
}
