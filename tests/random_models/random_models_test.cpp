// Runs random models that mix every element. PUCKSIM_SEEDS=FIRST-LAST chooses the seeds of a longer run.
#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include <pucksim/kernel/observer.hpp>

#include "random_model.hpp"

namespace pucksim::random_models {
namespace {

/// Far longer than the work of any model takes.
constexpr int horizon = 600;

struct Run {
    Result result;
    std::vector<std::string> record;
    std::vector<std::uint64_t> episodes;
};

struct Fault {
    std::string rule;
    Run run;
};

void check_shares(Model& model, const std::vector<Summary>& elements) {
    for (const Summary& element : elements) {
        std::optional<double> sum;
        for (const Metric& metric : element.metrics) {
            const bool is_share = metric.name.ends_with("_share");
            if (is_share && metric.name != "available_share") sum = sum.value_or(0) + metric.value;
            if (is_share || metric.name == "utilisation")
                model.expect(!(metric.value < -1e-9 || (metric.value > 1 + 1e-9 && element.kind != "storage")),
                             element.name, "a share is out of bounds");
        }
        // The shares of no time are NaN, and pass.
        model.expect(!(std::abs(sum.value_or(1) - 1) > 1e-9), element.name, "the shares do not add up to 1");
    }
}

Run run_model(const Plan& plan, const std::function<Result(Model&)>& drive) {
    Model model{plan};
    Result result;
    try {
        result = drive(model);
    } catch (const std::exception& error) {
        if (model.fault.empty()) model.fault = fmt::format("the run fails ({})", error.what());
    }
    check_shares(model, result.elements);
    Run run{std::move(result), std::move(model.record), std::move(model.episodes)};
    if (!model.fault.empty()) throw Fault{model.fault, run};
    return run;
}

/// Only this takes the scheduler's fast paths throughout.
Result run_plainly(Model& model) { return model.sim.run(); }

Result run_with_checks(Model& model) {
    struct Watcher final : Observer {
        explicit Watcher(Model& watched) : Observer(watched.sim), model(watched) {}
        void on_advance(Time now) override {
            model.check_rest();
            if (now < 30) check_shares(model, model.sim.summaries());
        }
        Model& model;
    } watcher{model};

    const bool was_cut_off = model.sim.step_until([&] {
        model.check_event();
        return !model.fault.empty() || model.sim.now() > horizon;
    });
    const auto is_done = [](Puck puck) { return puck.finished(); };
    model.expect(!was_cut_off || !std::all_of(model.visitors.begin(), model.visitors.end(), is_done), "the model",
                 "the run goes on with nobody left");
    if (was_cut_off) return model.sim.finish();
    if (!model.has_end) {
        model.has_stalled = true;
        model.check_event();
    }
    model.check_rest();
    return model.sim.run();
}

Result run_in_steps(Model& model, Dice dice, Time end) {
    for (;;) {
        const Time pause = model.sim.now() + dice.between(1, 6) / 2.0;
        if (dice.one_in(8) && pause < end)
            model.sim.step_until(pause);
        else if (!model.sim.step())
            return model.sim.run();
    }
}

std::vector<std::string> report_of(const Result& result) {
    std::vector<std::string> lines;
    for (const Summary& element : result.elements)
        for (const Metric& metric : element.metrics)
            lines.push_back(fmt::format("{} {} {}", element.name, metric.name, metric.value));
    return lines;
}

std::vector<std::string> course_of(const Result& result) {
    return {fmt::format("end {}", double{result.end_time}), fmt::format("activations {}", result.activations),
            fmt::format("fingerprint {}", result.fingerprint), fmt::format("waiting {}", result.waiting_count),
            fmt::format("deadlocked {}", result.deadlock.size())};
}

void check_model(Plan plan) {
    Dice dice{plan.seed};
    if (dice.one_in(2)) plan.until = dice.between(5, 50);
    Run checked = run_model(plan, run_with_checks);
    // Work that restarts at each failure, or that needs two shifts that never meet, can go on for ever.
    if (checked.result.ending == Ending::stopped) {
        plan.until = 50;
        checked = run_model(plan, run_with_checks);
    }
    const Run plain = run_model(plan, run_plainly);
    const Time end = plain.result.end_time;

    const auto compare = [&](const char* change, const std::vector<std::string>& lines, const auto& plain_lines) {
        const auto [ours, theirs] = std::mismatch(lines.begin(), lines.end(), plain_lines.begin(), plain_lines.end());
        if (ours == lines.end() && theirs == plain_lines.end()) return;
        throw Fault{fmt::format("{} changes the run ('{}' in place of '{}')", change, ours == lines.end() ? "" : *ours,
                                theirs == plain_lines.end() ? "" : *theirs),
                    plain};
    };
    const auto compare_events = [&](const char* change, const Run& run) {
        compare(change, run.record, plain.record);
        compare(change, course_of(run.result), course_of(plain.result));
    };
    const auto compare_all = [&](const char* change, const Run& run) {
        compare_events(change, run);
        compare(change, report_of(run.result), report_of(plain.result));
    };
    compare_all("an observer", checked);
    compare_all("stepping", run_model(plan, [&](Model& model) { return run_in_steps(model, dice, end); }));

    Plan warmed = plan;
    warmed.warmup = dice.between(1, 20);
    if (warmed.warmup < end) compare_events("a warm-up", run_model(warmed, run_plainly));

    if (plan.until != Time::never() || Model{plan}.has_hook_that_wakes) return;
    plan.until = end + 100;
    compare("going on after the end", run_model(plan, run_plainly).record, plain.record);
}

std::optional<Fault> fault_of(const Plan& plan) {
    try {
        check_model(plan);
        return std::nullopt;
    } catch (const Fault& fault) {
        return fault;
    }
}

/// Leaves out every episode without which the model still breaks the same rule.
Fault shrink(Plan plan, Fault fault) {
    const auto rule_of = [](const Fault& broken) { return broken.rule.substr(0, broken.rule.find('(')); };
    for (int pass = 0; pass < 4; ++pass) {
        for (const std::uint64_t episode : std::vector{fault.run.episodes}) {
            plan.left_out.insert(episode);
            if (const std::optional<Fault> found = fault_of(plan); found && rule_of(*found) == rule_of(fault))
                fault = *found;
            else
                plan.left_out.erase(episode);
        }
    }
    return fault;
}

}  // namespace

TEST_CASE("random models keep every rule, however they are run") {
    const char* const chosen = std::getenv("PUCKSIM_SEEDS");
    std::istringstream range{chosen != nullptr ? chosen : "1-60"};
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    char dash = 0;
    range >> first >> dash >> last;
    REQUIRE_MESSAGE((range && range.eof() && dash == '-' && first <= last), "PUCKSIM_SEEDS must be FIRST-LAST");

    for (std::uint64_t seed = first; seed <= last; ++seed) {
        if (chosen != nullptr) fmt::print(stderr, "seed {}\r", seed);  // So that a crash too names its seed.
        for (const bool has_units : {false, true}) {
            const Plan plan{.seed = seed, .has_units = has_units};
            std::optional<Fault> fault = fault_of(plan);
            if (fault && first == last) {
                fault = shrink(plan, *fault);
                fault->rule += fmt::format("\n{}", fmt::join(fault->run.record, "\n"));
            }
            CHECK_MESSAGE(!fault, fmt::format("PUCKSIM_SEEDS={0}-{0} shows that {1}", seed, fault ? fault->rule : ""));
        }
    }
}

TEST_CASE("rare models keep every rule too") {
    // Long runs found these. Most are of a run that only a later shift or failure can carry on.
    for (const std::uint64_t seed : {3260U, 301916U, 104278U, 1689U, 201470U, 602612U, 300184U, 718278U, 720446U,
                                     724671U, 825286U, 835863U, 802588U, 712008U})
        CHECK_MESSAGE(!fault_of({seed}), seed);
    for (const std::uint64_t seed : {4672U, 9001U, 20946U})
        CHECK_MESSAGE(!fault_of({.seed = seed, .has_units = true}), seed);
}

}  // namespace pucksim::random_models
