// What is done with a metric depends on its role, and never on its name.

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>

#include <pucksim/app/store.hpp>
#include <pucksim/pucksim.hpp>

#include "../../src/app/database.hpp"

using namespace pucksim;

namespace {

using Role = Metric::Role;

/// An element whose metrics have unusual names, some of which suggest a role that the metric does not have.
class Yard : public Element {
public:
    explicit Yard(Simulation& sim, const char* name) : Element(sim, "yard", name, Site::here()) {}

    LevelAccumulator pallets{*this};
    LevelAccumulator lorries{*this};

private:
    void summarize(Summary& summary) const override {
        summary.add({"pallets", Role::contents, Metric::Unit::count}, pallets.value());
        summary.add({"avg. pallets", Role::mean_contents}, pallets.mean());
        summary.add({"lorries", Role::waiting}, lorries.value()).line = LineKind::entry;
        summary.add({"usual", Role::mean_queue}, lorries.mean()).line = LineKind::entry;
        summary.add({"worst", Role::max_queue}, lorries.max()).line = LineKind::entry;
        summary.add({"still_waiting", Role::other}, pallets.value());
        summary.add({"mean_queue", Role::other}, pallets.mean());
        summary.add({"max_queue", Role::other}, pallets.max());
    }
};

/// One yard gains a pallet and a lorry at each tick. The other has a backlog until time 200.
void yards(Simulation& sim) {
    Yard growing{sim, "no. 1"};
    Yard settling{sim, "no. 2"};
    settling.pallets.set(50);
    sim.schedule(200, [&] { settling.pallets.set(5); });
    sim.spawn("delivery", [&] {
        while (true) {
            wait_for(1);
            growing.pallets.add(1);
            growing.lorries.add(1);
        }
    });
    sim.run();
}

/// Nobody ever gets a part.
void starved(Simulation& sim) {
    Buffer<int> parts{sim, "parts"};
    const Source fitters{sim, "fitter", Exponential{.mean = 1}, [&] { parts.get(); }};
    sim.run();
}

Study two_runs() { return {.replications = 2, .until = 1000}; }

struct TemporaryStore {
    ~TemporaryStore() { std::filesystem::remove(path); }

    StudyResult run(const Model& model) const {
        Store store{path};
        return run_study(model, two_runs(), {.store = &store});
    }
    void make_format_1() const {
        detail::Database{path, false}.run(
            "DROP TABLE metric_meanings; DROP TABLE outputs; DROP TABLE record_tables; DROP TABLE record_columns; "
            "DROP TABLE recorded_runs; PRAGMA user_version = 1");
    }

    std::string path = std::filesystem::temp_directory_path() / ("pucksim-roles-" + std::to_string(getpid()));
};

}  // namespace

TEST_CASE("an element of the user's own gets warnings and its place in the table by its roles") {
    const StudyResult result = run_study({"yards", "", yards}, two_runs());
    const std::vector<std::string> found = warnings(result);
    REQUIRE(found.size() == 2);
    CHECK(found[0].starts_with("'no. 1' was still filling up"));
    CHECK(found[1].starts_with("The line to enter 'no. 1' was still growing"));
    CHECK(detail::main_metrics(detail::columns_of(result.scenarios)) ==
          std::vector<std::string>{"no. 1.avg. pallets", "no. 1.lorries", "no. 2.avg. pallets"});
}

TEST_CASE("an element of the user's own gets warm-up advice by its roles") {
    const WarmupAdvice advice = suggest_warmup({"yards", "", yards}, two_runs());
    std::vector<std::string> series;
    for (const WarmupAdvice::Series& one : advice.series) series.push_back(one.metric + (one.settles ? "" : " grows"));
    CHECK(series == std::vector<std::string>{"no. 1.avg. pallets grows", "no. 1.usual grows", "no. 2.avg. pallets"});
    CHECK(advice.warmup == 200);
}

TEST_CASE("a store keeps roles, units and lines") {
    const TemporaryStore store;
    const Model model{"yards", "", yards};
    const StudyResult result = store.run(model);
    CHECK(result.metrics().at(2) ==
          MetricName{"no. 1.pallets", false, Role::contents, Metric::Unit::count, LineKind::main, 5});
    CHECK(read_stores({store.path}).metrics() == result.metrics());

    store.make_format_1();
    CHECK(store.run(model).fingerprint() == result.fingerprint());
}

TEST_CASE("in a store of format 1, metrics have those of their names") {
    const TemporaryStore store;
    const std::string table = study_table(store.run({"starved", "", starved}));
    CHECK(table.find("The line to get from 'parts' was still growing") != std::string::npos);
    store.make_format_1();
    CHECK(study_table(read_stores({store.path})) == table);
}
