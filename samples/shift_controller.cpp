// A controller of high priority waits for "off shift, and the machine is idle", and acts before the waiting jobs do.
// That needs SLX's rules, under which a released machine is idle until a waiter's turn comes.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

void shift_controller(Simulation& sim) {
    Facility machine{sim, "machine", {.rules = Rules::slx()}};
    Control on_shift{sim, "on shift", true};
    sim.schedule_at(8, [&] { on_shift = false; });
    sim.schedule_at(24, [&] { on_shift = true; });

    const auto job = [&](std::int64_t index) {
        const Hold hold = machine.seize();
        fmt::print("{:2} job {} starts\n", now(), index + 1);
        wait_for(5);
    };
    const Source jobs{sim, "job", ArrivalTimes{{0, 1, 2, 3}}, job};

    sim.spawn({.name = "controller", .priority = 10}, [&] {
        wait_until([&] { return !on_shift && machine.idle(); });
        machine.set_available(false);
        fmt::print("{:2} the machine is switched off, and {} jobs wait\n", now(), machine.waiting());
        wait_until([&] { return on_shift.get(); });
        machine.set_available(true);
        fmt::print("{:2} the machine is switched on\n", now());
    });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"shift_controller", "A controller switches a machine off between two jobs.", shift_controller};
    return run_program(model, argc, argv, {.report = no_report});
}
