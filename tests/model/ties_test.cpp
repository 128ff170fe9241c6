#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// One of every element, each in a state that makes a puck wait until it is given one thing.
struct World : Bench {
    explicit World(Rules rules)
        : machine(sim, "machine", 1, {.rules = rules}),
          tank(sim, "tank", 1, {.contents = 1, .rules = rules}),
          well(sim, "well", 9, {.rules = rules}) {
        full.put(0);
        at(
            0, [this] { occupant = machine.seize(); }, 9);
    }

    template <class Held>
    bool keep(Held held, std::vector<Held>& place) {
        return static_cast<bool>(place.emplace_back(std::move(held)));
    }

    Resource machine;
    Storage tank;
    Storage well;
    Resource spare{sim, "spare", 2};
    Resource closed{sim, "closed", 0};
    Resource tool{sim, "tool"};
    Buffer<int> empty{sim, "empty"};
    Buffer<int> full{sim, "full", 1};
    KeyedBuffer<int, int> keyed{sim, "keyed"};
    OrderList list{sim, "list"};
    Signal signal{sim, "signal"};
    Latch latch{sim, "latch"};
    Gate gate{sim, "gate"};
    Rendezvous<> meeting{sim, "meeting"};
    Hold occupant;
    std::vector<Hold> holds;
    std::vector<Holds> joint_holds;
};

enum class Reach { one, all, partner };

struct Call {
    std::string name;
    bool (*wait)(World&, Time patience);
    void (*grant)(World&);
    Reach reach = Reach::one;
    /// Opens or closes the element, if it has a capacity to change.
    void (*set_open)(World&, bool) = nullptr;
};

void release_machine(World& w) { w.occupant.release(); }
void open_machine(World& w, bool open) { w.machine.set_capacity(open ? 1 : 0); }
void put_item(World& w) { w.empty.put(1); }

const std::vector<Call> calls = {
    {"seize", [](World& w, Time t) { return w.keep(w.machine.try_seize_for(t), w.holds); }, release_machine, Reach::one,
     open_machine},
    {"preempt", [](World& w, Time) { return w.keep(w.machine.preempt(), w.holds); }, release_machine, Reach::one,
     open_machine},
    {"seize_all",
     [](World& w, Time t) {
         return w.keep(try_seize_all_for(t, {w.spare, w.machine}), w.joint_holds);
     },
     release_machine, Reach::one, open_machine},
    {"seize_any",
     [](World& w, Time t) {
         return w.keep(try_seize_any_for(t, {w.closed, w.machine}), w.holds);
     },
     release_machine, Reach::one, open_machine},
    {"enter", [](World& w, Time t) { return w.tank.try_enter_for(t); }, [](World& w) { w.tank.leave(); }, Reach::one,
     [](World& w, bool open) { w.tank.set_capacity(open ? 1 : 0); }},
    {"draw", [](World& w, Time t) { return w.well.try_draw_for(t); }, [](World& w) { w.well.enter(); }},
    {"put", [](World& w, Time t) { return w.full.try_put_for(t, 1); }, [](World& w) { w.full.get(); }},
    {"get", [](World& w, Time t) { return w.empty.try_get_for(t) == 1; }, put_item},
    {"get with a test", [](World& w, Time t) { return w.empty.try_get_for(t, [](int item) { return item > 0; }) == 1; },
     put_item},
    {"get_batch", [](World& w, Time t) { return w.empty.get_batch_for(t, 2).size() == 2; },
     [](World& w) {
         put_item(w);
         put_item(w);
     }},
    {"get by key", [](World& w, Time t) { return w.keyed.try_get_for(t, 7) == 1; },
     [](World& w) { w.keyed.put(7, 1); }},
    {"order list", [](World& w, Time t) { return w.list.try_wait_for(t); }, [](World& w) { w.list.order(1); }},
    {"notify_one", [](World& w, Time t) { return w.signal.try_wait_for(t); }, [](World& w) { w.signal.notify_one(); }},
    {"notify_all", [](World& w, Time t) { return w.signal.try_wait_for(t); }, [](World& w) { w.signal.notify_all(); },
     Reach::all},
    {"latch", [](World& w, Time t) { return w.latch.try_wait_for(t); }, [](World& w) { w.latch.fire(); }, Reach::all},
    {"gate", [](World& w, Time t) { return w.gate.try_pass_for(t); }, [](World& w) { w.gate.open(); }, Reach::all},
    {"meet", [](World& w, Time t) { return w.meeting.try_meet_for(t).size() == 2; },
     [](World& w) { static_cast<void>(w.meeting.try_meet_for(0)); }, Reach::partner},
};

enum class Rival { time_out, interrupt, cancellation, preemption, capacity_change };

struct Fates {
    std::string waiter;
    std::string next;
};

/// A waiter holds a tool, makes the call at 1, and then works for 1. The next makes it at 2. At 5 the grant ties with
/// the rival, and both come before the waiter can run. Whatever the rival takes away comes back at 8.
Fates play(const Call& call, Rules rules, Rival rival, bool grant_first) {
    World w{rules};
    Fates fates;
    const Puck waiter = w.at(1, [&] {
        const Hold tool = w.tool.seize();
        try {
            const bool served = call.wait(w, rival == Rival::time_out ? Time{4} : Time::never());
            fates.waiter = (served ? "served " : "timed out ") + to_string(now());
            wait_for(1);
            fates.waiter += ", done " + to_string(now());
        } catch (const Interrupt&) {
            fates.waiter += "interrupted " + to_string(now());
        }
    });
    if (call.reach != Reach::partner)
        w.at(2, [&] {
            if (call.wait(w, Time::never())) fates.next = "served " + to_string(now());
        });

    const auto grant = [&] {
        // A time-out is scheduled at 1, so this is scheduled before or after it.
        if (rival == Rival::time_out) wait_until(5);
        call.grant(w);
    };
    const auto set_open = [&](bool open) {
        call.set_open != nullptr ? call.set_open(w, open) : w.tool.set_capacity(open ? 1 : 0, Cut::evict);
    };
    const auto strike = [&] {
        if (rival == Rival::interrupt) waiter.interrupt();
        if (rival == Rival::cancellation) waiter.cancel();
        if (rival == Rival::capacity_change) {
            set_open(false);
            w.sim.schedule(3, [&] { set_open(true); });
        }
        if (rival != Rival::preemption) return;
        const Hold tool = w.tool.preempt();
        wait_for(3);
    };
    if (rival == Rival::time_out) {
        w.at(grant_first ? 0 : 3, grant, -1);
    } else {
        w.at(5, grant, grant_first ? 2 : 1);
        w.at(5, strike, grant_first ? 1 : 2);
    }
    w.run();
    return fates;
}

Fates expected(const Call& call, Rules rules, Rival rival, bool grant_first) {
    const std::string broadcast = call.reach == Reach::all ? "served 5" : "";
    const std::string passed_on = call.reach == Reach::partner ? "" : "served 5";
    switch (rival) {
        case Rival::time_out: return {"served 5, done 6", broadcast};
        case Rival::interrupt: return {"interrupted 5", passed_on};
        case Rival::cancellation: return {"", passed_on};
        case Rival::preemption: return {"served 5, done 9", broadcast};
        case Rival::capacity_change: break;
    }
    if (call.set_open == nullptr) return {"served 5, done 9", broadcast};
    // Under the SLX rules a released unit stays free until the waiter's turn, so the cut gets there first.
    const bool in_time = grant_first && rules.after_release != AfterRelease::free_for_all;
    return {in_time ? "served 5, done 6" : "served 8, done 9", ""};
}

void check_every_call(Rival rival) {
    for (const Rules rules : {Rules::arena(), Rules::slx(), Rules{.after_release = AfterRelease::choose_later}}) {
        for (const Call& call : calls) {
            for (const bool grant_first : {true, false}) {
                INFO(call.name, ", release rule ", static_cast<int>(rules.after_release),
                     ", grant first: ", grant_first);
                const Fates found = play(call, rules, rival, grant_first);
                const Fates right = expected(call, rules, rival, grant_first);
                CHECK(found.waiter == right.waiter);
                CHECK(found.next == right.next);
            }
        }
    }
}

}  // namespace

TEST_SUITE("a grant ties with") {
    TEST_CASE("a time-out, and wins") { check_every_call(Rival::time_out); }
    TEST_CASE("an interrupt, and is passed on") { check_every_call(Rival::interrupt); }
    TEST_CASE("a cancellation, and is passed on") { check_every_call(Rival::cancellation); }
    TEST_CASE("a preemption, and the work that follows stands still") { check_every_call(Rival::preemption); }
    TEST_CASE("a change of capacity, and the earlier wins") { check_every_call(Rival::capacity_change); }
}
