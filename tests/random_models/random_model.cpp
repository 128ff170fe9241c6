#include "random_model.hpp"

#include <pucksim/model/source.hpp>

namespace pucksim::random_models {
namespace {

std::uint64_t order_of_ties(std::uint64_t seed) { return seed % 4 == 0 ? seed : 0; }

}  // namespace

// Steps nest deeply, and a sanitizer makes their frames large.
Model::Model(const Plan& plan)
    : sim({.seed = plan.seed,
           .warmup = plan.warmup,
           .until = plan.until,
           .shuffle_ties = order_of_ties(plan.seed),
           .stack_size = std::size_t{512} * 1024}),
      has_end(plan.until != Time::never()),
      left_out_(plan.left_out) {
    Dice dice = Dice{plan.seed}.split();
    note("shuffle_ties {}", order_of_ties(plan.seed));
    if (plan.has_units) add_units(*this, dice);
    // Each model lacks some kinds of element, so that the others are crowded.
    for (bool has_enough = plan.has_units && dice.one_in(2); !has_enough; has_enough = !steps.empty())
        for (const auto add_kind : {add_resources, add_resources, add_stores, add_meetings, add_plant})
            if (dice.one_in(3)) add_kind(*this, dice);
    add_kernel_calls(*this, dice);
    for (int left = dice.between(2, 40); left > 0; --left) episode(dice, [this](Dice& own) { add_actor(own); });
}

Model::~Model() {
    while (!parts_.empty()) parts_.pop_back();
}

void Model::add_actor(Dice dice) {
    const int start = dice.between(0, 20);
    const int priority = dice.between(0, 2);
    if (dice.one_in(2)) {
        const Stage stage = dice.one_in(4) ? Stage::early : Stage::normal;
        const Timer timer = sim.schedule(start, [this, dice]() mutable { dice.pick(upsets)(dice); }, {priority, stage});
        if (dice.one_in(8)) sim.schedule(dice.between(0, 20), [timer] { timer.cancel(); });
    } else if (dice.one_in(4)) {
        const int gap = dice.time();
        add<Source>(
            sim, new_name("arrival"), gap, [this, dice]() mutable { visit(dice.split()); },
            SourceOptions{.first = start, .count = 3, .priority = priority});
    } else {
        sim.spawn({.name = "visitor", .priority = priority}, [this, dice, start] {
            wait_for(start);
            visit(dice);
        });
    }
}

void Model::visit(Dice dice) {
    visitors.push_back(this_puck());
    note("begins at priority {}", this_puck().priority());
    for (int left = dice.between(1, 3); left > 0; --left) {
        try {
            step(dice);
        } catch (const Interrupt& interrupt) {
            note("is interrupted with {} left", double{interrupt.remaining()});
        }
    }
    note("ends");
}

void Model::episode(Dice& dice, const Deed& deed) {
    Dice own = dice.split();
    if (left_out_.contains(own.state())) return;
    episodes.push_back(own.state());
    deed(own);
}

void Model::step(Dice& dice) { episode(dice, dice.pick(dice.one_in(8) ? upsets : steps)); }

void Model::linger(Dice& dice) {
    if (dice.one_in(4)) return step(dice);
    const int time = dice.time();
    note("waits for {}", time);
    wait_for(time);
}

void Model::write(const std::string& text) {
    record.push_back(fmt::format("{} #{} {}", double{sim.now()}, sim.active_puck().id(), text));
}

void Model::expect(bool kept, const std::string& where, const char* rule) {
    if (kept || !fault.empty()) return;
    fault = fmt::format("{} ({} at time {})", rule, where, double{sim.now()});
    sim.stop();
}

void Model::expect_at_rest(bool kept, const std::string& where, const char* rule) {
    if (!kept && fault_if_at_rest_.empty())
        fault_if_at_rest_ = fmt::format("{} ({} after time {})", rule, where, double{sim.now()});
}

void Model::check_event() {
    fault_if_at_rest_.clear();
    for (const auto& check : checks) check();
}

void Model::check_rest() {
    if (fault.empty()) fault = fault_if_at_rest_;
}

}  // namespace pucksim::random_models
