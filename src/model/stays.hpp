#pragma once

#include <list>
#include <unordered_map>
#include <vector>

#include <pucksim/kernel/element.hpp>

namespace pucksim::detail {

enum class StayOutcome : std::uint8_t { served, gave_up, balked, served_elsewhere, dropped, waiting, inside };

/// A stay is one visit of a puck to an element: its wait, and then the time for which it holds what it came for.
struct TrackedStay {
    bool is_served() const { return served != Time::never(); }
    bool is_evicted() const { return evicted != Time::never(); }

    const Element* element;
    /// The puck that arrived. Its units may have been handed to another puck since.
    Puck puck;
    /// Stays are numbered in order of arrival.
    std::uint64_t number;
    LineKind line;
    int unit;
    double amount;
    Time arrived;
    Time served = Time::never();
    /// When the puck gave back the last of what it held. It is never for a stay that held nothing.
    Time left = Time::never();
    /// When the puck lost its units to a preemption, for as long as it is without them.
    Time evicted = Time::never();
    /// The number that the element gives to the hold or the ticket in its events, or 0.
    std::int64_t hold = 0;
    /// When the present holder got the units, or got them back after a preemption.
    Time held_since{};
    Time time_preempted{};
    double amount_held = 0;
    /// The puck has stood in a line, if only for no time.
    bool has_queued = false;
    /// The element only counts the puck, as a Queue does, so the wait lasts until the puck leaves.
    bool is_counted = false;
    /// The puck has added to a stock, such as a Storage, from which any puck may take.
    bool is_in_stock = false;
    /// The puck shares another puck's unit, as in a batch, and so has seized an amount of 0.
    bool is_sharing = false;
    /// An element may announce one service twice: as the end of a wait, and as a change in its units or contents.
    bool announced_by_line = false;
    bool announced_by_contents = false;
};

/// Puts the events of elements together into stays, for records, tabulations and the web page. The derived class is
/// told how each stay goes through the hooks, and may keep a `Note` of its own with each.
template <class Note>
class StayTracker {
public:
    virtual ~StayTracker() = default;

protected:
    struct NotedStay : TrackedStay {
        Note note;
    };

    /// Every stay begins with a wait, which has no length if the puck is served at once.
    virtual Note on_arrival(const TrackedStay& stay) = 0;
    virtual void on_end_of_wait(const NotedStay&) {}
    /// The units that the stay holds, or is counted for, have risen or fallen.
    virtual void on_hold(const NotedStay&, double /*more_units*/) {}
    virtual void on_end_of_stay(const NotedStay&, StayOutcome) {}

    void follow(const ElementEvent& event, Time now);
    /// For a puck that has finished. This ends its stays in stocks, for which there is no event. If this is not called,
    /// the tracker finds the finished pucks by itself some time later.
    void forget(Puck puck) {
        if (const auto found = pucks_.find(puck.id()); found != pucks_.end()) forget(found);
    }
    /// Ends all stays, in order of arrival.
    void end_all(Time now);

    /// Calls `visit` with each stay that is waiting, in no particular order.
    template <class Visit>
    void each_waiting(Visit visit) const {
        for (const auto& [id, own] : pucks_)
            for (const NotedStay& stay : own.requests)
                if (!stay.is_served()) visit(stay);
    }
    /// Calls `visit` with each stay in which the puck is waiting or holds something.
    template <class Visit>
    void each_stay_of(Puck puck, Visit visit) const {
        const auto found = pucks_.find(puck.id());
        if (found == pucks_.end()) return;
        for (const NotedStay& stay : found->second.holdings) visit(stay);
        for (const NotedStay& stay : found->second.requests)
            if (!stay.is_served()) visit(stay);
    }

private:
    using Stays = std::list<NotedStay>;
    using Position = typename Stays::iterator;
    struct OfPuck {
        bool is_empty() const { return requests.empty() && holdings.empty(); }

        Puck puck;
        /// The stays that are waiting, or have been served but hold nothing so far.
        Stays requests;
        Stays holdings;
    };
    using Pucks = std::unordered_map<std::uint64_t, OfPuck>;

    OfPuck& stays_of(Puck puck);
    void apply(OfPuck& own, const ElementEvent& event);
    Position arrive(OfPuck& own, const ElementEvent& event);
    void serve(OfPuck& own, const ElementEvent& event);
    Position admit(OfPuck& own, const ElementEvent& event, bool by_line);
    void hold(OfPuck& own, Position stay, const ElementEvent& event);
    void evict(OfPuck& own, const ElementEvent& event);
    void resume(OfPuck& own, const ElementEvent& event);
    void hand_over(OfPuck& own, const ElementEvent& event);
    bool leave_count(OfPuck& own, const ElementEvent& event);
    void give_back(OfPuck& own, const ElementEvent& event);
    void end(Stays& list, Position stay, StayOutcome outcome);
    void end_requests_served_before(Time time, OfPuck& own);
    void forget(typename Pucks::iterator puck);
    void sweep();

    template <class Test, class Preference>
    static Position find(Stays& list, const ElementEvent& event, Test will_do, Preference is_best);
    static Position find_wait(OfPuck& own, const ElementEvent& event);
    static Position find_holding(OfPuck& own, const ElementEvent& event);

    Pucks pucks_;
    /// The nodes of stays that have ended, which are used again.
    Stays spare_;
    /// The pucks with a request that was served at this time, and may yet turn out to hold something.
    std::vector<std::uint64_t> just_served_;
    Time now_;
    std::uint64_t arrivals_ = 0;
    std::size_t next_sweep_ = 64;
};

}  // namespace pucksim::detail

#include "stays_impl.hpp"
