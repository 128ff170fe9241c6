// The defaults that parameters take from their struct.

#include <doctest/doctest.h>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

struct Timed {
    Time declared = 45min;
    Time undeclared = 2h;
};

void add_up(Simulation& sim, const Timed& p) {
    sim.output("sum", p.declared + p.undeclared);
    sim.run();
}

struct Opaque {
    int number = 0;
};

struct Files {
    std::vector<int> empty;
    std::vector<int> filled{1};
    std::optional<Opaque> optional;
    int zero = 0;
    int seven = 7;
    Opaque opaque;
};

template <class Field>
Field read_nothing(const std::string&) {
    return {};
}

void idle(Simulation& sim, const Files&) { sim.run(); }

bool needs_file(const Parameter<Files>& file) {
    const Model model{"m", "", idle, {file}};
    try {
        run_study(model, {});
    } catch (const StudyError&) {
        return true;
    }
    return false;
}

template <class Field>
bool needs_file(Field Files::*field) {
    return needs_file(Parameter<Files>{"file", field, "", read_nothing<Field>});
}

}  // namespace

TEST_CASE("a default may be a duration, in the model's unit") {
    const Model model{"m", "", add_up, {{"declared", &Timed::declared, ""}}, {.unit = 1h}};
    CHECK(run_study(model, model.defaults()).estimate("sum").mean == 2.75);
    const Model no_unit{"m", "", add_up, {{"declared", &Timed::declared, ""}}};
    CHECK_THROWS_WITH_AS(run_study(no_unit, {}), doctest::Contains("last argument of Model"), StudyError);
}

TEST_CASE("a file is required unless its field has contents or is optional") {
    CHECK(needs_file(&Files::empty));
    CHECK(needs_file(&Files::zero));
    CHECK(needs_file(&Files::opaque));
    CHECK_FALSE(needs_file(&Files::filled));
    CHECK_FALSE(needs_file(&Files::seven));
    CHECK_FALSE(needs_file(&Files::optional));
}

TEST_CASE("the model's own study may name the file") {
    Study study;
    study.scenarios.front().values["file"] = "a.csv";
    const Model model{"m", "", idle, {{"file", &Files::zero, "", read_nothing<int>}}, study};
    CHECK(model.defaults_set(model.parameter("file")));
    CHECK(run_study(model, model.defaults()).failures() == 0);
}
