#include "reference.hpp"

#include <fmt/format.h>

#include <set>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Runs a script on the library, and checks after every event what must always hold.
class Model {
public:
    explicit Model(const Script& script) : script_(script), tasks_(script.actors.size()) {}

    /// Checks after every event take the scheduler off its fast paths, so each script is run without them too.
    std::vector<Record> run(bool checks_every_event) {
        for (std::size_t actor = 0; actor < tasks_.size(); ++actor)
            pucks_.push_back(sim_.spawn({.priority = script_.actors[actor].priority}, [this, actor] { act(actor); }));
        sim_.spawn("inspector", [this] {
            for (;; wait_for(1)) {
                settle();
                check_that_nobody_could_be_served();
            }
        });
        checks_every_event ? sim_.run_until([this] { return check_the_books(), false; }) : sim_.run();
        return trace_;
    }

    std::set<std::string> faults;

private:
    const Step& task_of(Puck puck) const { return *tasks_[puck.id() - 1]; }

    ResourceOptions options() {
        const Discipline disciplines[] = {Discipline::priority(), Discipline::fifo(), Discipline::lifo(),
                                          Discipline::by_key([this](Puck puck) { return task_of(puck).work; })};
        ResourceOptions result{.discipline = disciplines[static_cast<int>(script_.order)],
                               .rules = script_.rules,
                               .preempted = script_.preempted,
                               .max_capacity = Script::most_units};
        result.shifts.cut = cut();
        for (const auto& [start, capacity] : script_.shifts) result.shifts.changes.push_back({start, capacity});
        return result;
    }
    Cut cut() const { return script_.evicts ? Cut::evict : Cut::finish; }

    void act(std::size_t actor) {
        for (const Step& step : script_.actors[actor].steps) {
            tasks_[actor] = &step;
            if (step.pause > 0) wait_for(step.pause);
            record(actor, perform(actor, step));
        }
    }
    int perform(std::size_t actor, const Step& step) {
        const Time patience = step.patience < 0 ? Time::never() : Time{step.patience};
        switch (step.kind) {
            case Step::seize:
            case Step::preempt: {
                ++requests_;
                Hold hold =
                    step.kind == Step::seize ? pool_.try_seize_for(patience, step.amount) : pool_.preempt(step.amount);
                if (hold) record(actor, -1);
                return hold.work(step.work) ? 1 : 0;
            }
            case Step::put: return buffer_.try_put_for(patience, Numberer{items_made_}) ? 1 : 0;
            case Step::get: {
                const int item = buffer_.try_get_for(patience).value_or(0);
                if (item != 0 && !items_got_.insert(item).second) faults.insert("an item was got twice");
                return item;
            }
            case Step::set_capacity: pool_.set_capacity(step.amount, cut()); break;
            case Step::set_priority: pucks_[step.target].set_priority(step.amount); break;
            case Step::cancel: pucks_[step.target].cancel(); break;
        }
        return 0;
    }
    void record(std::size_t actor, int outcome) {
        trace_.push_back({static_cast<int>(now()), static_cast<int>(actor),
                          static_cast<int>(tasks_[actor] - script_.actors[actor].steps.data()), outcome, pool_.in_use(),
                          static_cast<int>(pool_.waiting()), static_cast<int>(buffer_.size())});
    }

    void check_the_books() {
        const Waits waits = pool_.waits();
        if (waits.served.count() + waits.gave_up.count() + waits.still_waiting.count() != requests_)
            faults.insert("a wait ended twice, or was lost");
        int held = 0;
        for (const Puck holder : pool_.holders()) held += task_of(holder).amount;
        if (script_.rules.head_of_line == HeadOfLine::takes_part ? held < pool_.in_use() : held != pool_.in_use())
            faults.insert("units were made or lost");
        if (pool_.free() != std::max(0, pool_.capacity() - pool_.in_use())) faults.insert("the free units are wrong");
        if (buffer_.puts() != items_made_ || buffer_.size() > script_.room) faults.insert("items were made or lost");
        if (buffer_.waiting() > 0 && !buffer_.empty()) faults.insert("a getter waits beside an item");
        if (buffer_.waiting_to_put() > 0 && !buffer_.full()) faults.insert("a putter waits beside room");
    }
    void check_that_nobody_could_be_served() {
        const std::vector<Puck> waiters = pool_.waiters();
        const auto fits = [&](Puck puck) { return task_of(puck).amount <= pool_.free(); };
        // A preempted holder may be at the head of the line, and is not among the waiters.
        const bool idle_in_vain =
            script_.rules.head_of_line == HeadOfLine::is_passed
                ? std::any_of(waiters.begin(), waiters.end(), fits)
                : !waiters.empty() && pool_.preemptions() == 0 && std::all_of(waiters.begin(), waiters.end(), fits);
        if (idle_in_vain) faults.insert("a puck waits that could be served");
        if (static_cast<std::int64_t>(items_got_.size()) + buffer_.size() != items_made_)
            faults.insert("an item is missing");
    }

    /// Numbers the items in the order in which they enter the buffer.
    struct Numberer {
        int& count;
        operator int() const { return ++count; }
    };

    const Script& script_;
    std::vector<const Step*> tasks_;
    Simulation sim_{{.until = Script::end}};
    Resource pool_{sim_, "pool", script_.capacity, options()};
    Buffer<int> buffer_{sim_, "buffer", script_.room};
    std::vector<Puck> pucks_;
    std::vector<Record> trace_;
    double requests_ = 0;
    int items_made_ = 0;
    std::set<int> items_got_;
};

std::string text_at(const std::vector<Record>& trace, std::size_t index) {
    if (index == trace.size()) return "the end";
    const Record& r = trace[index];
    return fmt::format("time {}, puck {}, step {}: outcome {}, {} in use, {} waiting, {} items", r.time, r.actor,
                       r.step, r.outcome, r.in_use, r.waiting, r.items);
}

void compare_with_reference(Rules rules) {
    std::size_t records = 0;
    for (unsigned seed = 1; seed <= 500; ++seed) {
        CAPTURE(seed);
        const Script script{seed, rules};
        const std::vector<Record> expected = Reference{script}.run();
        for (const bool checks_every_event : {true, false}) {
            Model model{script};
            const std::vector<Record> found = model.run(checks_every_event);
            const auto agreed = static_cast<std::size_t>(
                std::mismatch(found.begin(), found.end(), expected.begin(), expected.end()).first - found.begin());
            REQUIRE(text_at(found, agreed) == text_at(expected, agreed));
            REQUIRE((model.faults.empty() ? "" : *model.faults.begin()) == std::string{});
            records += agreed;
        }
    }
    CHECK(records > 10'000);  // The scripts do not just stall.
}

}  // namespace

TEST_SUITE("random models agree with the reference") {
    TEST_CASE("under Arena's rules") { compare_with_reference(Rules::arena()); }
    TEST_CASE("under Simio's rules") { compare_with_reference(Rules::simio()); }
    TEST_CASE("under ExtendSim's rules") { compare_with_reference(Rules::extendsim()); }
    TEST_CASE("under ProModel's rules") { compare_with_reference(Rules::promodel()); }
    TEST_CASE("under the rules of SLX, GPSS/H and AutoMod") { compare_with_reference(Rules::slx()); }
}
