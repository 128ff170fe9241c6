// A made-up wafer fab of the shape of the SMT2020 testbed, in minutes. Lots come back to the same families of tools
// for each layer. Furnaces take batches, implanters and tracks need set-ups, and every tool fails by itself.

#include <deque>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Area {
    const char* name;
    int tools;
    double minutes;
    double repair_minutes;
    int batch = 1;
    double setup_minutes = 0;
    double share_of_lots = 1;
    /// If true, a lot must return to the same tool on its next visit to the family.
    bool dedicates = false;
};

/// A lot visits the areas in this order for each layer. Each area has three families of tools, which take the layers in
/// turn.
constexpr Area areas[] = {{"clean", 2, 28, 120},
                          {"furnace", 6, 400, 150, 5},
                          {"deposition", 5, 68, 450},
                          {"track", 4, 48, 250, 1, 12},
                          {"stepper", 6, 75, 600, 1, 0, 1, true},
                          {"inspection", 1, 35, 30, 1, 0, 0.3},
                          {"etch", 8, 112, 230},
                          {"implant", 3, 30, 600, 1, 30},
                          {"polish", 3, 42, 200}};
constexpr int area_count = std::size(areas);
constexpr int families_per_area = 3;
constexpr int wafers = 25;
constexpr double day = 24 * 60;
constexpr double minutes_per_layer = 1400;

struct Product {
    const char* name;
    int layers;
    double lots_per_day;
    int priority;
};
constexpr Product products[] = {{"logic", 12, 11, 0}, {"memory", 9, 11, 0}, {"hot", 12, 1, 1}};

enum class Rule { fifo, critical_ratio };

struct Fab {
    int scale = 1;
    Rule rule = Rule::fifo;
};

struct Schedule {
    Time due;
    int steps_left;
};

DispatchRules rules_of(Rule rule) {
    const auto hot_then_least_setup = [rule](const ResourceUnit& tool, const UnitRequest& lot) -> DispatchRank {
        if (rule == Rule::fifo) return {-lot.priority(), lot.type() != tool.setup()};
        const Schedule& schedule = *lot.puck().data<Schedule*>();
        return {-lot.priority(), lot.type() != tool.setup(), double{schedule.due - now()} / schedule.steps_left};
    };
    return {.rank_waiters = hot_then_least_setup, .unit_order = UnitOrder::longest_idle};
}

void fab(Simulation& sim, const Fab& fab) {
    const Stream chance{sim, "chance"};
    std::deque<Station> families;
    std::deque<Breakdowns> outages;
    for (const Area& area : areas) {
        sim.group(area.name, fmt::format("{} *", area.name));
        for (int number = 1; number <= families_per_area; ++number) {
            StationOptions options{.servers = area.tools * fab.scale, .dispatch = rules_of(fab.rule)};
            if (area.setup_minutes > 0) options.setup = [&area](int, int) { return Time{area.setup_minutes}; };
            Station& tools = families.emplace_back(sim, fmt::format("{} {}", area.name, number), options);
            outages.emplace_back(tools, Exponential{.mean = 7 * day}, Exponential{.mean = area.repair_minutes},
                                 BreakdownOptions{.each_unit = true});
            outages.emplace_back(
                tools, 4000, Uniform{200, 280},  // a service after so many wafers
                BreakdownOptions{.wear = Wear::count, .each_unit = true, .first = Uniform{wafers, 4000}});
        }
    }

    Level work_in_progress{sim, "lots in the fab"};
    Counter moves{sim, "moves"};
    std::deque<Tally> cycle_days;
    const auto flow = [&](const Product& product, int first_step) {
        const Time start = now();
        const int steps = product.layers * area_count;
        Schedule schedule{start + minutes_per_layer * (steps - first_step) / area_count, 0};
        this_puck().set_data(&schedule);
        work_in_progress += 1;
        Load lot;
        int steppers[families_per_area] = {};
        for (int step = first_step; step < steps; ++step) {
            const Area& area = areas[step % area_count];
            const int layer = step / area_count;
            if (area.share_of_lots < 1 && chance(Uniform{0, 1}) > area.share_of_lots) continue;
            const int family = layer % families_per_area;
            schedule.steps_left = steps - step;
            lot.set_type(area.setup_minutes > 0 ? layer : 0);
            const int place = step % area_count * families_per_area + family;
            families[static_cast<std::size_t>(place)].process(
                lot, area.minutes * chance(Uniform{0.95, 1.05}),
                {.server = area.dedicates ? steppers[family] : 0,
                 .pieces = wafers,
                 .batch = {
                     .key = layer, .least = std::max(1, area.batch - 1), .most = area.batch, .longest_wait = day / 4}});
            if (area.dedicates) steppers[family] = steppers[family] == 0 ? lot.server() : 0;
            lot.leave();
            ++moves;
            wait_for(chance(Uniform{6, 9}));  // on the way to the next tool
        }
        work_in_progress -= 1;
        if (first_step == 0)
            cycle_days[static_cast<std::size_t>(&product - products)].record(double{now() - start} / day);
    };

    std::deque<Source> releases;
    for (const Product& product : products) {
        cycle_days.emplace_back(sim, fmt::format("{} cycle days", product.name));
        const double gap = day / product.lots_per_day / fab.scale;
        releases.emplace_back(
            sim, fmt::format("{} lot", product.name), gap, [&] { flow(product, 0); },
            SourceOptions{.priority = product.priority});
        // The fab starts full, as if lots had been flowing through it without waiting. Each of these lots joins the
        // model when it finishes its present step. If they all joined at once, they would form long queues.
        double age = gap;
        double end_of_step = 0;
        for (int step = 1; step < product.layers * area_count; ++step) {
            const Area& area = areas[(step - 1) % area_count];
            for (end_of_step += area.minutes * area.share_of_lots; age < end_of_step; age += gap)
                sim.spawn({.name = "first lot", .priority = product.priority}, [&, step, left = end_of_step - age] {
                    wait_for(left);
                    flow(product, step);
                });
        }
    }
    sim.run();

    for (std::size_t i = 0; i < cycle_days.size(); ++i)
        sim.output(fmt::format("{}_cycle_days", products[i].name), cycle_days[i].mean(),
                   {.label = fmt::format("Cycle time of {}", products[i].name), .unit = "days"});
    sim.output("mean_lots", work_in_progress.mean(), {.label = "Work in progress", .unit = "lots"});
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"fab",
                      "A wafer fab of 27 families of tools, with batches, set-ups, dedication and failures.",
                      fab,
                      {{"scale", &Fab::scale, "Multiplies the tools and the lots", between(1, 100)},
                       {"rule",
                        &Fab::rule,
                        "Which lot goes first, after hot lots and those that need no set-up",
                        {{"fifo", Rule::fifo}, {"critical-ratio", Rule::critical_ratio}}}},
                      {.unit = 1min, .warmup = 15 * day, .until = 45 * day}};
    return run_program(model, argc, argv);
}
