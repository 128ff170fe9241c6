// One object with two pucks that share its data: one queues for the clerk, and the other times its patience.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Customer {
    const char* name;
    double arrival;
    double patience;
    double business;
    int grumbles = 0;

    void visit(Facility& clerk) {
        wait_until(arrival);
        try {
            const Hold desk = queue_for(clerk);
            fmt::print("{:2} {} is served (grumbles: {})\n", now(), name, grumbles);
            wait_for(business);
        } catch (const Interrupt& why) {
            fmt::print("{:2} {} leaves: {}\n", now(), name, why.cause());
        }
    }

    Hold queue_for(Facility& clerk) {
        Scope mood;  // Cancels the second puck as soon as this function is left.
        mood.spawn("patience", &Customer::lose_patience, this, this_puck());
        return clerk.seize();
    }

    void lose_patience(Puck queuing) {
        wait_for(patience / 2);
        ++grumbles;
        fmt::print("{:2} {} grumbles\n", now(), name);
        wait_for(patience / 2);
        queuing.interrupt("out of patience");
    }
};

void two_pucks(Simulation& sim) {
    Facility clerk{sim, "clerk"};
    Customer customers[] = {{"Ada", 0, 4, 10}, {"Ben", 1, 6, 5}, {"Cleo", 2, 12, 3}};
    for (Customer& customer : customers) sim.spawn(customer.name, &Customer::visit, &customer, std::ref(clerk));
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    return run_program({"two_pucks", "A customer's second puck times its patience.", two_pucks}, argc, argv,
                       {.report = no_report});
}
