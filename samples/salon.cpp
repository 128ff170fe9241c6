// A salon with a barber for men and two hairdressers for women, from the University of Magdeburg's GPSS/H course. The
// course gives no rates, so these are our own.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Salon {
    bool women_first = false;
    bool lunch_break = false;
    bool closing_time = false;
};

constexpr auto day = 8h;

void salon(Simulation& sim, const Salon& options) {
    Facility joe{sim, "JOE", {.rules = Rules::gpssh()}};
    Storage hairdressers{sim, "HAIRDRS", 2, {.rules = Rules::gpssh()}};
    Storage chairs{sim, "CHAIRS", 5, {.rules = Rules::gpssh()}};
    Queue waiting_area{sim, "WAITAREA"};
    const Random haircut{sim, "haircut", Uniform{12, 18}};
    const Random hairdo{sim, "hairdo", Uniform{25, 55}};

    const auto take_a_chair = [&] {
        auto standing = waiting_area.join();
        chairs.enter();
    };
    const auto man = [&] {
        take_a_chair();
        auto barber = joe.seize();
        chairs.leave();
        wait_for(haircut());
    };
    const auto woman = [&] {
        take_a_chair();
        hairdressers.enter();
        chairs.leave();
        wait_for(hairdo());
        hairdressers.leave();
    };
    const Source men{sim, "man", Exponential{.mean = 18}, man, {.until = day}};
    const Source women{
        sim, "woman", Exponential{.mean = 22}, woman, {.until = day, .priority = options.women_first ? 1 : 0}};

    if (options.lunch_break) {
        const auto open = [&](bool available) {
            hairdressers.set_available(available);
            chairs.set_available(available);
        };
        sim.schedule_at(4h, [=] { open(false); }, {.stage = Stage::early});
        sim.schedule_at(4h + 30min, [=] { open(true); }, {.stage = Stage::early});
    }
    if (options.closing_time) sim.schedule_at(day, [] {});  // It stays open until then, even if it is empty.
    sim.run_until(options.closing_time ? Time::never() : Time{day});
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{
        "salon",
        "A day at a salon with a barber, two hairdressers and five chairs.",
        salon,
        {{"women-first", &Salon::women_first, "Women get a chair before men"},
         {"lunch-break", &Salon::lunch_break, "The storages are unavailable for half an hour at noon"},
         {"closing-time", &Salon::closing_time, "Shut the door after 480 minutes, and serve all who are inside"}},
        {.unit = 1min}};
    return run_program(model, argc, argv, {.report = gpss_tables});
}
