#pragma once

// A plain simulator of one resource and one buffer, written from the manual's rules. It shares no code with the
// library: it keeps vectors, searches them in full, and works out the units in use by adding them up.

#include <algorithm>
#include <deque>
#include <functional>
#include <tuple>

#include "script.hpp"

namespace pucksim::testing {

class Reference {
public:
    explicit Reference(const Script& script) : script_(script), capacity_(script.capacity) {
        for (const Script::Actor& actor : script.actors)
            actors_.push_back({.script = &actor, .priority = actor.priority});
        for (Actor& actor : actors_) wake(actor, 0);
    }

    std::vector<Record> run() {
        for (; now_ < Script::end; ++now_) {
            for (const auto& [start, capacity] : script_.shifts)
                if (start == now_) change_capacity(capacity, script_.evicts);
            while (Actor* actor = next_to_move()) move(*actor);
        }
        return trace_;
    }

private:
    enum class Doing { thinking, seizing, working, putting, getting, nothing };
    struct Actor {
        const Script::Actor* script;
        int priority;
        std::size_t step = 0;
        bool started = false;
        Doing doing = Doing::thinking;

        /// When it moves next, or -1. Ties go by `front`, then priority, then `ticket`.
        int due = -1;
        int ticket = 0;
        bool front = false;
        int deadline = -1;
        int deadline_priority = 0;
        int arrival = 0;
        bool waits = false;
        bool granted = false;

        int units = 0;
        int holding_priority = 0;
        int seniority = 0;
        bool holds = false;
        bool evicted = false;
        int work_left = -1;
        bool cut_short = false;
        int item = 0;

        const Step& task() const { return script->steps[step]; }
    };

    template <class Test, class Key>
    Actor* least(Test test, Key key) {
        Actor* best = nullptr;
        for (Actor& actor : actors_)
            if (test(actor) && (best == nullptr || key(actor) < key(*best))) best = &actor;
        return best;
    }
    template <class Amount>
    int total(Amount amount) const {
        int sum = 0;
        for (const Actor& actor : actors_) sum += amount(actor);
        return sum;
    }

    // The scheduler.

    void wake(Actor& actor, int delay, bool front = false) {
        actor.due = now_ + delay;
        actor.ticket = ++tickets_;
        actor.front = front;
    }
    void begin_wait(Actor& actor) const {
        actor.waits = true;
        actor.deadline = actor.task().patience < 0 ? -1 : now_ + actor.task().patience;
        actor.deadline_priority = actor.priority;
    }
    void end_wait(Actor& actor, bool granted, bool front = false) {
        actor.waits = false;
        actor.granted = granted;
        wake(actor, 0, front);
    }
    Actor* next_ready() {
        return least([&](Actor& a) { return a.due == now_; },
                     [](Actor& a) {
                         return a.front ? std::tuple{0, 0, -a.ticket} : std::tuple{1, -a.priority, a.ticket};
                     });
    }
    Actor* next_to_move() {
        for (;;) {
            if (script_.rules.after_release != AfterRelease::free_for_all) {
                serve_all();
            } else if (Actor* waiter = rival()) {
                // Such scripts give each puck a priority of its own, so that alone decides whose turn it is.
                if (const Actor* ready = next_ready(); ready == nullptr || ready->priority < waiter->priority) {
                    serve(*waiter, true);
                    if (waiter->due != now_) continue;  // A preempted holder, whose work just goes on.
                }
            }
            if (Actor* ready = next_ready()) return ready;
            Actor* late = least([&](Actor& a) { return a.waits && a.deadline == now_; },
                                [](Actor& a) {
                                    return std::pair{-a.deadline_priority, a.arrival};
                                });
            if (late == nullptr && !cut_is_due_) return nullptr;
            if (late == nullptr) {
                cut(false);
                continue;
            }
            late->units = 0;
            end_wait(*late, false);
            hand_over();
        }
    }

    // The resource.

    int in_use() const {
        return total([](const Actor& a) { return a.units; });
    }
    int spare() const { return capacity_ - in_use(); }
    static int missing(const Actor& actor) { return actor.task().amount - actor.units; }
    static bool in_line(const Actor& actor) { return actor.evicted || (actor.waits && actor.doing == Doing::seizing); }
    std::tuple<int, int, int> place(const Actor& a) const {
        if (script_.order == Order::priority)
            return a.evicted ? std::tuple{-a.holding_priority, 0, a.seniority} : std::tuple{-a.priority, 1, a.arrival};
        if (a.evicted) return {0, -a.holding_priority, a.seniority};
        return {1, script_.order == Order::key ? a.task().work : 0,
                script_.order == Order::lifo ? -a.arrival : a.arrival};
    }
    Actor* head() {
        return least(in_line, [&](Actor& a) { return place(a); });
    }
    /// The waiter whose turn it is.
    Actor* rival() {
        if (script_.rules.head_of_line != HeadOfLine::is_passed) return head();
        return least([&](Actor& a) { return in_line(a) && missing(a) <= spare(); }, [&](Actor& a) { return place(a); });
    }
    void take(Actor& actor) {
        actor.units = actor.task().amount;
        actor.holds = true;
        if (std::exchange(actor.evicted, false)) return;
        actor.holding_priority = actor.priority;
        actor.seniority = ++tickets_;
    }
    void serve(Actor& actor, bool front) {
        const bool returns = actor.evicted;
        take(actor);
        if (!returns) return end_wait(actor, true, front);
        if (actor.work_left >= 0)
            wake(actor, script_.preempted == Preempted::restart ? actor.task().work : actor.work_left);
        actor.work_left = -1;
    }
    void serve_all() {
        while (Actor* first = head()) {
            Actor* next = rival();
            if (!first->evicted && first->task().kind == Step::preempt && make_room(*first)) next = first;
            if (next == nullptr || missing(*next) > spare()) {
                if (script_.rules.head_of_line == HeadOfLine::takes_part) first->units += std::max(0, spare());
                return;
            }
            serve(*next, script_.rules.served_go_first);
        }
    }
    void hand_over() {
        if (script_.rules.after_release == AfterRelease::hand_over) serve_all();
    }
    std::vector<Actor*> weakest_holders() {
        std::vector<Actor*> holders;
        for (Actor& actor : actors_)
            if (actor.holds) holders.push_back(&actor);
        std::sort(holders.begin(), holders.end(), [](Actor* a, Actor* b) {
            return std::pair{a->holding_priority, -a->seniority} < std::pair{b->holding_priority, -b->seniority};
        });
        return holders;
    }
    /// The weakest of those that may go, until they have enough, less any that is not needed after all.
    template <class Test>
    std::deque<Actor*> victims_for(int lack, Test may_go) {
        std::deque<Actor*> victims;
        for (Actor* holder : weakest_holders()) {
            if (lack <= 0 || !may_go(*holder)) continue;
            victims.push_front(holder);
            lack -= holder->units;
        }
        if (lack > 0) return {};
        std::erase_if(victims,
                      [&](Actor* victim) { return lack + victim->units <= 0 && (lack += victim->units, true); });
        return victims;
    }
    bool make_room(const Actor& actor) {
        const auto victims = victims_for(missing(actor) - spare(),
                                         [&](Actor& holder) { return holder.holding_priority < actor.priority; });
        for (Actor* victim : victims) evict(*victim);
        return !victims.empty();
    }
    void evict(Actor& victim) {
        const bool at_work = victim.due > now_;
        victim.units = 0;
        victim.holds = false;
        victim.evicted = script_.preempted != Preempted::drop;
        if (!at_work) return;
        if (victim.evicted) {
            victim.work_left = std::exchange(victim.due, -1) - now_;
        } else {
            victim.cut_short = true;
            wake(victim, 0);
        }
    }
    void change_capacity(int capacity, bool evicts) {
        capacity_ = capacity;
        if (evicts) cut(true);
    }
    /// Holders that are due at this time have until its end to release.
    void cut(bool spares_the_ready) {
        while (Actor* taker = least([&](Actor& a) { return !a.holds && a.units > 0 && spare() < 0; },
                                    [&](Actor& a) { return place(a); }))
            taker->units -= std::min(taker->units, -spare());
        const auto is_spared = [&](const Actor& a) { return spares_the_ready && a.holds && a.due == now_; };
        const int lack = -spare() - total([&](const Actor& a) { return is_spared(a) ? a.units : 0; });
        const auto victims = victims_for(lack, std::not_fn(is_spared));
        std::for_each(victims.rbegin(), victims.rend(), [&](Actor* victim) { evict(*victim); });
        cut_is_due_ = spare() < 0;
    }
    bool may_take_at_once(Actor& actor) {
        const bool preempts = actor.task().kind == Step::preempt;
        if (missing(actor) > spare()) return preempts && make_room(actor);
        const Actor* other = rival();
        if (other == nullptr || place(actor) < place(*other)) return true;
        if (script_.rules.after_release == AfterRelease::free_for_all) return !other->evicted;
        return preempts && (head()->evicted ? head()->holding_priority : head()->priority) < actor.priority;
    }
    void release(Actor& actor) {
        actor.units = 0;
        actor.holds = actor.evicted = false;
        actor.work_left = -1;
        hand_over();
    }

    // The buffer.

    Actor* first_that_is(Doing doing) {
        return least([&](Actor& a) { return a.waits && a.doing == doing; },
                     [](Actor& a) {
                         return std::pair{-a.priority, a.arrival};
                     });
    }
    void offer(int item) {
        if (Actor* getter = first_that_is(Doing::getting)) {
            getter->item = item;
            return end_wait(*getter, true);
        }
        items_.insert(std::upper_bound(items_.begin(), items_.end(), item), item);
    }
    void free_room() {
        Actor* putter = first_that_is(Doing::putting);
        if (putter == nullptr)
            --room_taken_;
        else
            end_wait(*putter, true);
    }

    // The pucks.

    void record(const Actor& actor, int outcome) {
        const int waiting = total([](const Actor& a) { return a.waits && a.doing == Doing::seizing ? 1 : 0; });
        trace_.push_back({now_, static_cast<int>(&actor - actors_.data()), static_cast<int>(actor.step), outcome,
                          in_use(), waiting, static_cast<int>(items_.size())});
    }
    void think(Actor& actor) {
        actor.doing = actor.step < actor.script->steps.size() ? Doing::thinking : Doing::nothing;
        actor.granted = false;
        if (actor.doing == Doing::nothing) return;
        if (actor.task().pause > 0) return wake(actor, actor.task().pause);
        begin_step(actor);
    }
    void end_step(Actor& actor, int outcome) {
        record(actor, outcome);
        ++actor.step;
        think(actor);
    }
    void move(Actor& actor) {
        actor.due = -1;
        if (!std::exchange(actor.started, true)) return think(actor);
        if (actor.doing == Doing::thinking) return begin_step(actor);
        if (actor.doing == Doing::working) {
            release(actor);
            return end_step(actor, std::exchange(actor.cut_short, false) ? 0 : 1);
        }
        if (!actor.granted) return end_step(actor, 0);
        if (actor.doing == Doing::seizing) return begin_work(actor);
        if (actor.doing == Doing::putting)
            offer(++items_made_);
        else
            free_room();
        end_step(actor, actor.doing == Doing::putting ? 1 : actor.item);
    }
    void begin_work(Actor& actor) {
        if (!actor.holds && !actor.evicted) return end_step(actor, 0);
        record(actor, -1);
        actor.doing = Doing::working;
        if (actor.evicted)
            actor.work_left = actor.task().work;
        else
            wake(actor, actor.task().work);
    }
    void begin_step(Actor& actor) {
        const Step& step = actor.task();
        actor.arrival = ++tickets_;
        switch (step.kind) {
            case Step::seize:
            case Step::preempt:
                actor.doing = Doing::seizing;
                actor.granted = may_take_at_once(actor);
                actor.granted ? take(actor) : begin_wait(actor);
                hand_over();
                if (actor.granted && actor.due < 0) begin_work(actor);
                return;
            case Step::put:
                actor.doing = Doing::putting;
                if (room_taken_ == script_.room) return begin_wait(actor);
                ++room_taken_;
                break;
            case Step::get:
                actor.doing = Doing::getting;
                if (items_.empty()) return begin_wait(actor);
                actor.item = items_.front();
                items_.pop_front();
                break;
            case Step::set_capacity:
                change_capacity(step.amount, script_.evicts);
                hand_over();
                return end_step(actor, 0);
            case Step::set_priority: set_priority(actors_[step.target], step.amount); return end_step(actor, 0);
            case Step::cancel: cancel(actors_[step.target]); return end_step(actor, 0);
        }
        actor.granted = true;
        move(actor);
    }
    void set_priority(Actor& actor, int priority) {
        if (std::exchange(actor.priority, priority) == priority) return;
        if (actor.evicted) actor.holding_priority = priority;
        if (actor.due == now_ && !actor.front) wake(actor, 0);
        hand_over();
    }
    void cancel(Actor& actor) {
        const Doing doing = std::exchange(actor.doing, Doing::nothing);
        actor.waits = false;
        actor.due = -1;
        release(actor);
        if (actor.granted && doing == Doing::getting) offer(actor.item);
        if (actor.granted && doing == Doing::putting) free_room();
    }

    const Script& script_;
    std::vector<Actor> actors_;
    int now_ = 0;
    int tickets_ = 0;
    int capacity_;
    bool cut_is_due_ = false;
    std::deque<int> items_;
    int items_made_ = 0;
    int room_taken_ = 0;
    std::vector<Record> trace_;
};

}  // namespace pucksim::testing
