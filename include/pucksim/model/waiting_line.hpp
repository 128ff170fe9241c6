#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/wait.hpp>
#include <pucksim/model/rules.hpp>
#include <pucksim/stats/histogram.hpp>
#include <pucksim/stats/time_weighted.hpp>

namespace pucksim {

/// How long pucks waited. A mean of the served alone flatters a line that is growing, so the others are here too.
struct Waits {
    /// Including those who did not have to wait.
    Statistics served;
    /// Timed out, interrupted or cancelled.
    Statistics gave_up;
    /// For how long so far.
    Statistics still_waiting;

    double mean_of_all() const {
        return (served.sum() + gave_up.sum() + still_waiting.sum()) /
               (served.count() + gave_up.count() + still_waiting.count());
    }
    void summarize(Summary& summary, const std::string& prefix, bool minor) const;
};

/// One puck's place in a waiting line.
struct Waiter : Ranked {
    Waiter() {}  // NOLINT(modernize-use-equals-default): as for Ranked.

    struct Presence : detail::Link {
        Wait* wait;
        std::int64_t since;
    };

    Presence presence;
    /// In a line for amounts: how much it waits for, and its node in the search for the first that fits.
    double amount;
    double least_amount_below;
    Waiter* earlier;
    Waiter* later;
};

/// The waiting mechanism under every element: it ranks waiters by a discipline, and keeps their statistics. The element
/// keeps them in a RankedList, or several, and decides whom to serve.
class WaitingLine {
public:
    WaitingLine(Element& owner, Discipline discipline, std::optional<Bins> bins = {});
    WaitingLine(const WaitingLine&) = delete;
    WaitingLine& operator=(const WaitingLine&) = delete;
    ~WaitingLine() { report_dismissed(dismiss()); }

    /// For an element that is being destroyed: cuts all waits loose from it. Returns one of the pucks that needed it.
    Puck dismiss(bool served_need_it = false);
    /// If there was such a puck, fails the run, or ends one that is paused.
    void report_dismissed(Puck puck) const {
        if (puck) owner_.destroyed_in_use(puck);
    }

    /// For an element that does not show its waiters to a chooser.
    void forbid_choice() const;
    /// For an element that tells observers of its waiters in its own words.
    void keep_quiet() { quiet_ = true; }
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
        waiter.presence.since = now();
        present_.push_back(waiter.presence);
        lengths_.set_count(now(), ++length_);
    }
    /// For a wait that begins while its puck is unwound, and so is no part of the statistics.
    void join_after_end(Waiter& waiter, Wait& wait);
    /// Each `join` is followed by one of these three. The last is for a puck that was served in another line.
    [[gnu::always_inline]] void leave_served(Waiter& waiter) {
        leave_unrecorded(waiter);
        const double wait = Time::from_ticks(now() - waiter.presence.since);
        waits_.served.add(wait);
        if (histogram_) [[unlikely]]
            histogram_->add(wait);
    }
    void leave_unserved(Waiter& waiter) {
        leave_unrecorded(waiter);
        if (!owner_.ended()) waits_.gave_up.add(Time::from_ticks(now() - waiter.presence.since));
    }
    [[gnu::always_inline]] void leave_unrecorded(Waiter& waiter) {
        waiter.presence.unlink();
        if (owner_.ended()) [[unlikely]]
            return record_left_waiting(waiter);
        lengths_.set_count(now(), --length_);
    }
    /// For a puck that was served without joining.
    void record_no_wait() { ++no_waits_; }
    /// Keeps track of a waiter that is served but has not run yet, so that it is told if the element goes first.
    void keep_in_touch(Waiter& waiter) { served_.push_back(waiter.presence); }

    std::int64_t length() const { return length_; }
    /// In order of arrival.
    std::vector<Puck> pucks() const;
    Waits waits() const;
    Statistics lengths() const { return lengths_.statistics(now(), Time::ticks_per_unit); }
    const Discipline& discipline() const { return discipline_; }
    Element& owner() const { return owner_; }

    void reset_statistics();
    void summarize(Summary& summary, const std::string& prefix = "", bool minor = false) const;

protected:
    std::int64_t now() const { return scheduler_.now; }
    bool ended() const { return owner_.ended(); }
    void note_read() const { owner_.note_read(); }
    template <class Hook>
    void call_hook(Hook hook) const {
        owner_.call_hook(hook);
    }
    [[noreturn]] void reject(std::string_view problem) const { owner_.reject(problem, {}); }

private:
    friend class LineWait;

    void record_left_waiting(const Waiter& waiter);
    std::int64_t rank_by_key(Puck puck) const;
    void note(const char* what, Puck puck) const {
        owner_.note_change();
        if (detail::rarely(owner_.attention_ == detail::Attention::observed) && !quiet_) owner_.announce(what, puck);
    }

    Element& owner_;
    const detail::Scheduler& scheduler_;
    std::int64_t length_ = 0;
    std::int64_t arrivals_ = 0;
    std::int64_t no_waits_ = 0;
    detail::List<Waiter::Presence> present_;
    detail::List<Waiter::Presence> served_;
    detail::TimeWeighted lengths_;
    Discipline discipline_;
    std::unique_ptr<Histogram> histogram_;
    /// Those who still waited when the run ended move into this as they are unwound.
    Waits waits_;
    bool quiet_ = false;
};

/// A wait that stands in one line: construct it, call `join`, then `block`. The element ends it with `serve`.
class LineWait : public Wait, public Waiter {
public:
    LineWait(WaitingLine& line, RankedList<Waiter>& list) : Wait(line.owner().simulation()), line_(line), order_(list) {
        line.rank(*this, puck(), priority());
    }

    void join() {
        line_.note("queue", puck());
        line_.ended() ? line_.join_after_end(*this, *this) : line_.join(*this, *this);
        insert();
    }
    void serve(bool first = false) {
        line_.note("serve", puck());
        erase();
        leave_served();
        first ? grant_first() : grant();
    }

    std::string describe() const override { return line_.owner().label(); }
    std::vector<std::pair<const Element*, const Ranked*>> places() const override { return {{&line_.owner(), this}}; }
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
    /// For a wait that takes what there is when its time runs out.
    virtual bool counts_as_served() const { return false; }

    WaitingLine& line_;

private:
    void leave_served() {
        line_.leave_served(*this);
        line_.keep_in_touch(*this);
        in_touch_ = true;
    }

    RankedList<Waiter>& order_;
    bool in_touch_ = false;
};

}  // namespace pucksim
