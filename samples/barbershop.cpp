// Joe's barbershop, from the University of Magdeburg's GPSS/H course.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Shop {
    int customers = 100;
    int gpss_stream = 0;
};

void barbershop(Simulation& sim, const Shop& shop) {
    Facility joe{sim, "JOE"};
    Queue saloon{sim, "SALOON"};
    Queue wait_joe{sim, "WAITJOE"};

    const Stream gaps = shop.gpss_stream > 0 ? Stream{Generator::gpssh(shop.gpss_stream)} : Stream{sim, "gap"};
    const Stream haircuts = shop.gpss_stream > 0 ? gaps : Stream{sim, "haircut"};
    const Random gap{gaps, Uniform{12, 24}};
    const Random haircut{haircuts, Uniform{12, 18}};

    int served = 0;
    const auto customer = [&] {
        auto inside = saloon.join();
        wait_for(0.5);
        auto waiting = wait_joe.join();
        auto chair = joe.seize();
        waiting.leave();
        wait_for(haircut());
        if (++served == shop.customers) sim.stop();
    };
    const Source customers{sim, "customer", gap, customer};

    sim.output("end_time", sim.run().end_time);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{
        "barbershop",
        "One barber, and customers who come every 18 ± 6 minutes.",
        barbershop,
        {{"customers", &Shop::customers, "The run ends when this many have left", at_least(1)},
         {"gpss-stream", &Shop::gpss_stream, "Draw from this stream of GPSS/H's generator, if not 0", at_least(0)}},
        {.unit = 1min}};
    return run_program(model, argc, argv, {.report = gpss_tables});
}
