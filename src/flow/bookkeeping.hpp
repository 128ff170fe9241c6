#pragma once

// What stations, conveyors and fleets have in common.

#include <cmath>
#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// One load's time in one element. Destroying it takes the load out.
struct Stay : Link {
    Stay() = default;
    Stay(const Stay&) = delete;
    Stay& operator=(const Stay&) = delete;
    virtual ~Stay() = default;

    /// Null until the load is in, and once the element is gone.
    Element* element = nullptr;
    Puck puck;
    Time since;
    /// The call that brought it here has returned, so its puck no longer needs the element.
    bool at_rest = false;
};

/// A line with its order. The element announces what happens in it.
struct QuietLine : WaitingLine {
    explicit QuietLine(Element& element, Discipline ranking = Discipline::fifo())
        : WaitingLine(element, std::move(ranking)) {
        forbid_choice();
        keep_quiet();
    }

    RankedList<Waiter> order;
};

/// The loads in an element, in order of entry, and their statistics.
class Contents {
public:
    explicit Contents(Element& owner) : owner_(owner), history_(now(), 0) {}

    void add(Stay& stay);
    void remove(Stay& stay, bool run_has_ended);
    /// For an element that is being destroyed: cuts the loads loose. Returns a puck that still needed it, if any.
    Puck dismiss();

    std::int64_t count() const { return count_; }
    const List<Stay>& stays() const { return stays_; }
    std::vector<Puck> pucks() const;
    void reset_statistics();
    void summarize(Summary& summary) const;

private:
    std::int64_t now() const { return owner_.simulation().scheduler().now; }

    Element& owner_;
    List<Stay> stays_;
    std::int64_t count_ = 0;
    TimeWeighted history_;
    Statistics times_;
};

/// Splits the time of some units among states, in the first of which they all begin.
class TimeSplit {
public:
    TimeSplit(std::vector<const char*> metrics, int units, Time now);

    void move(std::size_t from, std::size_t to, Time now);
    double share(std::size_t state, Time now) const { return states_[state].mean(now.ticks()) / units_; }
    void reset(Time now);
    void summarize(Summary& summary, Time now) const;

private:
    std::vector<const char*> metrics_;
    int units_;
    std::deque<TimeWeighted> states_;
};

[[noreturn]] void reject_as_not_positive(std::string_view owner, std::string_view what, double value, Site site);

/// Throws unless `value` is finite and above 0.
inline void require_positive(std::string_view owner, std::string_view what, double value, Site site) {
    if (!std::isfinite(value) || value <= 0) reject_as_not_positive(owner, what, value, site);
}

}  // namespace pucksim::detail
