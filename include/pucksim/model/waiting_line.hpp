#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/accumulators.hpp>
#include <pucksim/kernel/wait.hpp>
#include <pucksim/model/rules.hpp>

namespace pucksim {

/// How long pucks waited. The mean of the served alone makes a growing line look short, so the others are here too.
struct Waits {
    /// The pucks that were served, including those that did not have to wait.
    Statistics served;
    /// The pucks that timed out, or were interrupted or cancelled.
    Statistics gave_up;
    /// The waits so far of the pucks that are still in the line.
    Statistics still_waiting;

    double mean_of_all() const { return mean_of_all(served, gave_up, still_waiting); }
    static double mean_of_all(const Moments& a, const Moments& b, const Moments& c) {
        return (a.sum() + b.sum() + c.sum()) / (a.count() + b.count() + c.count());
    }
};

struct Waiter;

namespace detail {

struct WaiterGroup;

/// A waiter's node in the search for the first that fits.
struct FitNode {
    double least_amount_below;
    Waiter* earlier;
    Waiter* later;
};

/// What a waiter asks for at a resource whose units have an identity.
struct UnitTerms {
    int type;
    int unit;
    int pieces;
    bool has_type;
    bool wants_batch;
    WaiterGroup* group;
};

}  // namespace detail

/// One puck's place in a waiting line.
struct Waiter : Ranked {
    Waiter() {}  // NOLINT(modernize-use-equals-default): as for Ranked.

    struct Presence : detail::Link {
        Wait* wait;
        std::int64_t since;
    };

    Presence presence;
    /// In a line for amounts: how much it waits for.
    double amount;
    /// No line needs both members. A larger Waiter would stop compilers from inlining the model's code that holds one.
    union {
        detail::FitNode fit;
        detail::UnitTerms terms;
    };
};

/// A view of the pucks in a line, in order of arrival. It copies nothing, so it shows the line as it is now.
class LineView {
public:
    struct Iterator : detail::LinkIterator<Waiter::Presence> {
        Puck operator*() const { return LinkIterator::operator*().wait->puck(); }
    };

    explicit LineView(const detail::List<Waiter::Presence>& present) : present_(present) {}
    Iterator begin() const { return {present_.begin()}; }
    Iterator end() const { return {present_.end()}; }

private:
    const detail::List<Waiter::Presence>& present_;
};

/// The waiting line that every element uses. It ranks waiters by a discipline, and keeps their statistics. The element
/// itself keeps the waiters in one or more RankedLists, and decides whom to serve.
class WaitingLine : protected ElementPart {
public:
    WaitingLine(Element& owner, Discipline discipline, LineKind kind = LineKind::main,
                const std::optional<Bins>& bins = {});
    ~WaitingLine() { report_dismissed(dismiss()); }

    using ElementPart::owner;
    std::int64_t length() const { return ended() ? lengths_.count() : length_; }
    /// In order of arrival.
    std::vector<Puck> pucks() const;
    LineView view() const { return LineView{present_}; }
    Waits waits() const;
    Statistics lengths() const { return lengths_.statistics(); }
    const Discipline& discipline() const { return discipline_; }
    void summarize(Summary& summary, Metric::Shown shown = Metric::Shown::always) const;
    /// `Element::reset_statistics` does this too.
    void reset_statistics();

    /// Records a puck that is served at once, and tells observers unless `keep_quiet` was called.
    [[gnu::always_inline]] void pass(Puck puck) {
        record_no_wait();
        tell(ElementEvent::Kind::pass, puck);
    }
    void record_no_wait() { served_.add_zero(); }
    /// Stops the line from announcing events, for an element that announces them itself.
    void keep_quiet() { quiet_ = true; }
    /// Makes `Discipline::by_choice` an error, for an element that does not support it.
    void forbid_choice() const;

    // A LineWait makes the remaining calls by itself. They are public for a waiter that is not a Wait, such as a Hold.

    /// Gives a newcomer its rank and order.
    void rank(Waiter& waiter, Puck puck, int priority) {
        waiter.order = discipline_.order == Discipline::Order::lifo ? -++arrivals_ : ++arrivals_;
        waiter.rank = rank_of(puck, priority);
    }
    std::int64_t rank_of(Puck puck, int priority) const {
        if (discipline_.order == Discipline::Order::priority) return -std::int64_t{priority};
        return discipline_.key ? rank_by_key(puck) : 0;
    }
    [[gnu::always_inline]] void join(Waiter& waiter, Wait& wait) {
        waiter.presence.wait = &wait;
        waiter.presence.since = clock().ticks();
        present_.push_back(waiter.presence);
        lengths_.set_count(++length_);
    }
    /// Each `join` is followed by one of these three calls. The last is for a puck that was served in another line.
    [[gnu::always_inline]] void leave_served(Waiter& waiter) {
        leave_unrecorded(waiter);
        served_.add_soon(waited(waiter.presence));
    }
    void leave_unserved(Waiter& waiter) {
        leave_unrecorded(waiter);
        gave_up_.add_soon(waited(waiter.presence));
    }
    [[gnu::always_inline]] void leave_unrecorded(Waiter& waiter) {
        waiter.presence.unlink();
        lengths_.set_count(--length_);
    }

    /// Detaches all waits from an element that is being destroyed. Returns one of the pucks that still needed it.
    Puck dismiss(bool served_need_it = false);
    /// If `dismiss` returned a puck, fails the run, or ends a run that is paused.
    void report_dismissed(Puck puck) const {
        if (puck) destroyed_in_use(puck);
    }

private:
    friend class LineWait;

    Time waited(const Waiter::Presence& presence) const { return Time::from_ticks(clock().ticks() - presence.since); }
    template <class Sums>
    Sums waits_so_far() const;
    std::int64_t rank_by_key(Puck puck) const;
    [[gnu::always_inline]] void tell(ElementEvent::Kind kind, Puck puck) const {
        if (!quiet_) announce(kind, puck, kind_);
    }
    void reset() override {}
    void freeze() override;

    std::int64_t length_ = 0;
    std::int64_t arrivals_ = 0;
    detail::List<Waiter::Presence> present_;
    /// The pucks that are served but have not run yet. They must be told if the element is destroyed first.
    detail::List<Waiter::Presence> in_touch_;
    LevelAccumulator lengths_{owner()};
    SampleAccumulator served_;
    SampleAccumulator gave_up_{owner()};
    std::vector<double> left_waiting_;
    Discipline discipline_;
    LineKind kind_;
    bool quiet_ = false;
};

/// A wait that stands in one line: construct it, call `join`, then `block`. The element ends it with `serve`.
class LineWait : public Wait, public Waiter {
public:
    LineWait(WaitingLine& line, RankedList<Waiter>& list) : Wait(line.owner().simulation()), line_(line), order_(list) {
        line.rank(*this, puck(), priority());
    }

    void join() {
        note(ElementEvent::Kind::queue);
        line_.join(*this, *this);
        insert();
    }
    void serve(bool first = false) {
        note(ElementEvent::Kind::serve);
        erase();
        leave_served();
        first ? grant_first() : grant();
    }

    std::string describe() const override { return line_.owner().label(); }
    std::vector<std::pair<const Element*, const Ranked*>> places() const override { return {{&line_.owner(), this}}; }
    std::optional<Time> waiting_since() const override { return Time::from_ticks(presence.since); }
    void on_priority_change() override;

protected:
    ~LineWait() {
        if (in_touch_ && !orphaned()) presence.unlink();
    }

    void withdraw() final;
    virtual void insert() { order_.insert(*this); }
    virtual void erase() { order_.remove(*this); }
    /// Called after this wait has left the line unserved, or moved in it.
    virtual void look_again() {}
    /// True for a wait that takes what there is when its time runs out.
    virtual bool counts_as_served() const { return false; }

    WaitingLine& line_;

private:
    void note(ElementEvent::Kind kind) const {
        line_.note_change();
        line_.tell(kind, puck());
    }
    void leave_served() {
        line_.leave_served(*this);
        line_.in_touch_.push_back(presence);
        in_touch_ = true;
    }

    RankedList<Waiter>& order_;
    bool in_touch_ = false;
};

}  // namespace pucksim
