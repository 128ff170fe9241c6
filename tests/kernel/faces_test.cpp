#include <pucksim/kernel/accumulators.hpp>
#include <pucksim/kernel/view.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// An element that has no code of its own for the warm-up or for the end of the run.
class Yard final : public Element {
public:
    explicit Yard(Simulation& sim) : Element(sim, "yard", "yard", Site::here()) {}

    void park(double hours) {
        const OnExit leave{[&] { trucks.add(-1), stays.add(hours), exits.add(); }};
        trucks.add(1);
        announce({.kind = Happened::seize, .puck = this_puck(), .unit = 7});
        wait_for(hours);
        announce("hoot");
    }

    LevelAccumulator trucks{*this};
    SampleAccumulator stays{*this};
    CountAccumulator<> exits{*this};

private:
    void summarize(Summary& summary) const override {
        summary.add({"trucks", Metric::Role::contents, Metric::Unit::count}, trucks.value());
        summary.add(std::string{"mean_"} + "wait", 0);
    }
};

}  // namespace

TEST_CASE("accumulators start again at the warm-up and freeze at the end, by themselves") {
    Simulation sim{{.warmup = 2, .until = 10}};
    Yard yard{sim};
    for (const double hours : {1, 4, 20}) sim.spawn("truck", [&, hours] { yard.park(hours); });
    const Result result = sim.run();
    CHECK(yard.exits.value() == 1);
    CHECK(yard.stays.statistics().count() == 1);
    CHECK(yard.stays.statistics().mean() == 4);
    CHECK(yard.trucks.count() == 1);
    CHECK(yard.trucks.max() == 2);
    CHECK(yard.trucks.mean() == 1.25);
    CHECK(result["yard"].metrics.at(0).role == Metric::Role::contents);
    CHECK(result["yard"].metrics.at(1).role == Metric::Role::mean_wait);
    CHECK(result["yard"].metrics.at(1).unit == Metric::Unit::time);
}

TEST_CASE("an observer gets typed events, and a view of the lists") {
    struct Listener final : Observer {
        using Observer::Observer;
        void on_element(const ElementEvent& event) override { events.push_back(event); }
        std::vector<ElementEvent> events;
    };
    Simulation sim;
    Listener listener{sim};
    Yard yard{sim};
    const Control gate{3};
    const Puck truck = sim.spawn("truck", [&] { yard.park(4); });
    const Puck guard = sim.spawn("guard", [&] { wait_until([&] { return gate == 0; }); });
    const SimulationView view{sim};
    CHECK(view.current_events().at(1).puck == guard);
    sim.step_until(1);
    CHECK(view.future_events().at(0).time == 4);
    CHECK(view.held_up() == std::vector{guard});
    CHECK(view.delay_lists().at(0).value == "3");
    sim.run();

    REQUIRE(listener.events.size() == 2);
    const ElementEvent& parked = listener.events[0];
    CHECK((parked.kind == ElementEvent::Kind::seize && parked.word == "seize" && parked.unit == 7));
    CHECK((parked.element == &yard && parked.puck == truck));
    CHECK((listener.events[1].kind == ElementEvent::Kind::other && listener.events[1].word == "hoot"));
}

TEST_CASE_FIXTURE(TracedModel,
                  "wait_for_or_interrupt returns each interrupt in turn, and still unwinds for a cancellation") {
    const Puck machine = sim.spawn("machine", [&] {
        const OnExit unwound{trace.noting("unwound")};
        for (;;) {
            const std::optional<Interrupt> call = wait_for_or_interrupt(10);
            trace(call ? call->cause() + to_string(call->remaining()) : "part");
        }
    });
    sim.schedule(13, [&] { machine.interrupt("jam"), machine.interrupt("fire"); });
    sim.schedule(25, [&] { machine.cancel(); });
    CHECK(run() == "part@10 jam7@13 fire10@13 part@23 unwound@25");
}

TEST_CASE_FIXTURE(TracedModel, "an interrupt is an ordinary exception to every kind of handler") {
    std::exception_ptr kept;
    const Puck puck = sim.spawn("puck", [&] {
        try {
            try {
                const OnExit in_flight{[&] { trace(std::to_string(std::uncaught_exceptions())); }};
                wait_for(10);
            } catch (const ModelError&) {
                trace("wrong");
            } catch (const std::exception& any) {
                trace(any.what() + std::to_string(std::uncaught_exceptions()));
                kept = std::current_exception();
                throw;
            }
        } catch (const Interrupt& again) {
            trace(again.cause());
        }
    });
    sim.schedule(1, [&] { puck.interrupt("a cause that is too long to lie in the string"); });
    CHECK(run() ==
          "1@1 a cause that is too long to lie in the string0@1 a cause that is too long to lie in the string@1");
    CHECK_THROWS_WITH_AS(std::rethrow_exception(kept), "a cause that is too long to lie in the string", Interrupt);
}
