// The ways in which pucks wait for each other: the kernel's own calls, and the elements that only let pucks go.
#include <array>

#include <pucksim/kernel/scope.hpp>
#include <pucksim/model/order_list.hpp>
#include <pucksim/model/rendezvous.hpp>
#include <pucksim/model/signal.hpp>

#include "random_supply.hpp"

namespace pucksim::random_models {
namespace {

/// The books of a Signal, a Latch, a Gate or an OrderList.
struct Room {
    template <class Place>
    Room(Model& model, Place& element, void (Place::*wait)(Site), auto try_wait_for) {
        model.steps.emplace_back([this, &model, &element, wait, try_wait_for](Dice& dice) {
            const int patience = dice.patience();
            model.note("waits at {}, with patience {}", element.name(), patience);
            const Counted counted{waiting};
            if (patience == Dice::forever)
                (element.*wait)(Site::here());
            else if (!(element.*try_wait_for)(patience))
                return model.note("gives up");
            model.note("goes on");
            model.expect(is_open || --permits >= 0, element.name(), "a puck goes on that was not let go");
        });
        model.checks.emplace_back([this, &model, &element] {
            model.expect_at_rest(element.waiting() == waiting, element.name(), "the line is miscounted");
            model.expect_at_rest(!is_open || waiting == 0, element.name(), "a puck waits though it is open");
        });
    }

    int waiting = 0;
    /// No more pucks than this may yet go on, unless it is open.
    std::int64_t permits = 0;
    bool is_open = false;
};

void add_signal(Model& model) {
    auto& signal = model.add<Signal>(model.sim, model.new_name("signal"));
    auto& room = model.add<Room>(model, signal, &Signal::wait, &Signal::try_wait_for);
    model.upsets.emplace_back([&](Dice& dice) {
        const std::int64_t reached = dice.one_in(2) ? signal.notify_all() : static_cast<int>(signal.notify_one());
        model.note("notifies {} at {}", reached, signal.name());
        room.permits += reached;
    });
}

void add_latch(Model& model) {
    auto& latch = model.add<Latch>(model.sim, model.new_name("latch"));
    auto& room = model.add<Room>(model, latch, &Latch::wait, &Latch::try_wait_for);
    model.upsets.emplace_back([&](Dice&) {
        model.note("fires {}", latch.name());
        room.is_open = true;
        latch.fire();
    });
}

void add_gate(Model& model, const Order& order) {
    auto& gate = model.add<Gate>(model.sim, model.new_name("gate"), order.discipline());
    auto& room = model.add<Room>(model, gate, &Gate::pass, &Gate::try_pass_for);
    model.conditions.push_back({gate.name() + " open", [&] { return gate.is_open(); }});
    model.upsets.emplace_back([&](Dice&) {
        model.note("{} {}", room.is_open ? "closes" : "opens", gate.name());
        room.is_open ? gate.close() : gate.open();
        room.is_open = !room.is_open;
        room.permits = room.waiting;
    });
}

void add_order_list(Model& model, const Order& order) {
    auto& list = model.add<OrderList>(model.sim, model.new_name("list"), order.discipline());
    auto& room = model.add<Room>(model, list, &OrderList::wait, &OrderList::try_wait_for);
    model.upsets.emplace_back([&](Dice& dice) {
        const int count = dice.between(1, 3);
        if (dice.one_in(2)) {
            model.note("orders {} at {}, with a back order", count, list.name());
            room.permits += count;
            list.order_with_back_order(count);
        } else {
            model.note("orders {} of odd id at {}", count, list.name());
            room.permits += list.order(count, [](Puck puck) { return puck.id() % 2 == 1; });
        }
    });
    model.checks.emplace_back([&] {
        model.expect_at_rest(room.waiting == 0 || list.back_orders() == 0, list.name(), "a back order is not filled");
    });
}

void add_rendezvous(Model& model, int size) {
    auto& place = model.add<Rendezvous<int>>(model.sim, model.new_name("rendezvous"), size);
    auto& waiting = model.add<std::array<int, 2>>();
    model.steps.emplace_back([&, size](Dice& dice) {
        const int key = dice.one_in(3) ? 1 : 0;
        const int patience = dice.patience();
        const bool alone = dice.one_in(2);
        model.note("meets {} of key {} at {}, with patience {}, alone {}", size, key, place.name(), patience, alone);
        const Counted counted{waiting.at(static_cast<std::size_t>(key))};
        const Group group = patience == Dice::forever ? place.meet(key)
                            : alone                   ? place.try_meet_for(patience, key)
                                                      : place.meet_within(patience, key);
        model.note("is one of {}", group.size());
        const bool is_member = std::count(group.begin(), group.end(), this_puck()) == 1;
        model.expect(std::ssize(group) <= size && (is_member || (alone && !group)), place.name(), "a group is wrong");
    });
    model.checks.emplace_back([&, size] {
        model.expect_at_rest(place.waiting() == waiting[0] + waiting[1], place.name(), "the line is miscounted");
        model.expect_at_rest(std::max(waiting[0], waiting[1]) < size, place.name(), "a full group waits");
    });
}

class KernelCalls {
public:
    KernelCalls(Model& model, Dice& dice) : model_(model), counter_(model.sim, "counter", 0) {
        model.conditions.push_back({"counter odd", [this] { return counter_.get() % 2 == 1; }});
        model.conditions.push_back({"time 9", [] { return reached(9); }});
        model.upsets.emplace_back([this](Dice&) {
            model_.note("counts");
            ++counter_;
            ++plain_counter_;
        });
        if (!dice.one_in(4)) model.upsets.insert(model.upsets.end(), 2, [this](Dice& own) { disturb(own); });
        if (dice.one_in(2)) model.steps.emplace_back([this](Dice& own) { await(own); });
        if (dice.one_in(2)) model.steps.emplace_back([this](Dice& own) { pause(own); });
        if (dice.one_in(3)) model.steps.emplace_back([this](Dice& own) { delegate(own); });
        model.checks.emplace_back([this] {
            for (const Model::Condition* condition : awaited_)
                model_.expect_at_rest(!condition->test(), condition->text, "a puck sleeps on a true condition");
        });
    }

private:
    void disturb(Dice& dice) {
        std::erase_if(model_.visitors, [](Puck puck) { return puck.finished(); });
        if (model_.visitors.empty()) return;
        const Puck puck = dice.pick(model_.visitors);
        if (dice.one_in(3)) {
            const int priority = dice.between(0, 3);
            model_.note("gives #{} priority {}", puck.id(), priority);
            puck.set_priority(priority);
        } else if (puck.dormant() && dice.one_in(2)) {
            model_.note("reactivates #{}", puck.id());
            puck.reactivate();
        } else if (dice.one_in(3)) {
            model_.note("cancels #{}", puck.id());
            puck.cancel();
        } else {
            model_.note("interrupts #{}", puck.id());
            puck.interrupt();
        }
    }

    void await(Dice& dice) {
        const bool polls = dice.one_in(5);
        Model::Condition condition = dice.pick(model_.conditions);
        if (polls) {
            condition = {"plain counter even", [this] { return plain_counter_ % 2 == 0; }};
        } else if (dice.one_in(3)) {
            const Model::Condition& other = dice.pick(model_.conditions);
            condition = {condition.text + " and not " + other.text,
                         [first = condition.test, &other] { return first() && !other.test(); }};
        }
        const int patience = dice.patience();
        model_.note("waits until {}, with patience {}", condition.text, patience);
        const Entry<Model::Condition> entry{awaited_, condition};
        if (patience == Dice::forever)
            polls ? wait_until_polled(entry.test) : wait_until(entry.test);
        else if (!(polls ? wait_until_polled(entry.test, patience) : wait_until(entry.test, patience)))
            return model_.note("gives up");
        model_.note("goes on");
        model_.expect(entry.test(), entry.text, "a puck goes on though its condition is false");
    }

    void pause(Dice& dice) {
        const int kind = dice.between(0, 4);
        const int time = dice.time();
        const char* const calls[] = {"yield", "settle", "suspend_for", "wait_until now plus", "wait_for"};
        model_.note("calls {} {}", calls[kind], time);
        if (kind == 0) yield();
        if (kind == 1) settle();
        if (kind == 2) model_.note("is reactivated: {}", suspend_for(time));
        if (kind == 3) wait_until(now() + time);
        if (kind == 4) wait_for(time);
    }

    void delegate(Dice& dice) {
        if (++delegations_ > 10) return;  // Or helpers could beget helpers for ever.
        Scope helpers;
        Puck last;
        for (int left = dice.between(1, 2); left > 0; --left) {
            const int priority = dice.between(0, 2);
            last = helpers.spawn({.name = "helper", .priority = priority}, &Model::visit, &model_, dice.split());
            model_.note("has helper #{}", last.id());
        }
        if (dice.one_in(2))
            helpers.join();
        else
            model_.note("has joined: {}", last.try_join_for(dice.time()));
        model_.note("ends its scope");
    }

    Model& model_;
    Control<int> counter_;
    int plain_counter_ = 0;
    int delegations_ = 0;
    Book<Model::Condition> awaited_;
};

}  // namespace

void add_meetings(Model& model, Dice& dice) {
    if (dice.one_in(3)) add_signal(model);
    if (dice.one_in(4)) add_latch(model);
    if (dice.one_in(3)) add_gate(model, {model, dice});
    if (dice.one_in(3)) add_order_list(model, {model, dice});
    if (dice.one_in(3)) add_rendezvous(model, dice.between(2, 3));
}

void add_kernel_calls(Model& model, Dice& dice) { model.add<KernelCalls>(model, dice); }

}  // namespace pucksim::random_models
