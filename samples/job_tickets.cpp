// Dormant pucks in a set: jobs wait with their tickets, and the operator picks one and reactivates it.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Ticket {
    std::string colour;
    double minutes;
    double due;
};

void job_tickets(Simulation& sim) {
    PuckSet tray{sim, "tray"};

    const auto job = [&](double arrival, const Ticket& ticket) {
        wait_until(arrival);
        this_puck().set_data(ticket);
        tray.insert(this_puck(), ticket.due);
        suspend();
        fmt::print("{:2} {} is painted {}\n", now(), this_puck().name(), ticket.colour);
        wait_for(ticket.minutes);
    };
    sim.spawn("door", job, 0, Ticket{"red", 5, 40});
    sim.spawn("gate", job, 1, Ticket{"blue", 4, 30});
    sim.spawn("bench", job, 2, Ticket{"red", 3, 50});
    sim.spawn("fence", job, 3, Ticket{"green", 6, 20});
    sim.spawn("shed", job, 4, Ticket{"blue", 2, 60});

    // Keeps to the colour in the sprayer while any job wants it, and otherwise takes the job that is due first.
    sim.spawn("operator", [&] {
        for (std::string colour;;) {
            wait_until([&] { return !tray.empty(); });
            Puck next = tray.find([&](Puck waiting) { return waiting.data<Ticket>().colour == colour; });
            if (!next) next = tray.first();
            tray.remove(next);
            colour = next.data<Ticket>().colour;
            next.reactivate();
            next.join();
        }
    });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    return run_program({"job_tickets", "An operator picks dormant jobs from a set.", job_tickets}, argc, argv,
                       {.report = no_report});
}
