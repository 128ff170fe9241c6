#include <doctest/doctest.h>

#include <pucksim/experiment/run.hpp>
#include <pucksim/model/random.hpp>

using namespace pucksim;

namespace {

struct Desk {
    AnyDistribution service = Uniform{1h, 2h};
};

void desk(Simulation& sim, const Desk& p) {
    sim.output("draw", Random{sim, "service", p.service}());
    sim.run();
}

}  // namespace

TEST_CASE("a distribution is a parameter, in the model's unit") {
    const Model model{"desk", "", desk, {{"service", &Desk::service, "How long"}}, {.unit = 1min}};
    CHECK(model.parameter("service").default_value.text == "Uniform(60, 120)");
    const StudyResult result =
        run_study(model, {.unit = 1min, .sweeps = {{"service", {Constant{5}, "shifted(1h, 30s)"}}}});
    CHECK(result["service=Constant(5)"].replications.at(0)["draw"] == 5);
    CHECK(result["service=Shifted(60, Constant(0.5))"].replications.at(0)["draw"] == 60.5);
    CHECK(parse_sweep("service=Gamma(2,3), Exponential(6)", model).values.size() == 2);
    CHECK_THROWS_WITH_AS(model.parameter("service").checked("Gamma(2)"),
                         "service cannot be 'Gamma(2)': Gamma: scale is missing. It takes shape, scale", StudyError);
}
