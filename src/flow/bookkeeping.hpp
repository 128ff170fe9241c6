#pragma once

// What stations, conveyors and fleets have in common.

#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/kernel/rounding.hpp>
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

/// The loads in an element, or in one part of it, in order of entry.
class Stays : public List<Stay> {
public:
    void add(Stay& stay, Element& element) {
        stay.element = &element;
        push_back(stay);
    }
    static void remove(Stay& stay) {
        stay.element = nullptr;
        stay.unlink();
    }
    /// For an element that is being destroyed: cuts the loads loose. Returns a puck that still needed it, if any.
    Puck dismiss();
    std::vector<Puck> pucks() const;
};

/// The loads in an element, and their statistics.
class Contents {
public:
    explicit Contents(Element& owner) : owner_(owner), history_(now(), 0) {}

    void add(Stay& stay);
    void remove(Stay& stay, bool run_has_ended);
    Puck dismiss() { return stays_.dismiss(); }

    std::int64_t count() const { return count_; }
    const Stays& stays() const { return stays_; }
    std::vector<Puck> pucks() const { return stays_.pucks(); }
    void reset_statistics();
    void summarize(Summary& summary) const;

private:
    std::int64_t now() const { return detail::scheduler_of(owner_.simulation()).now; }

    Element& owner_;
    Stays stays_;
    std::int64_t count_ = 0;
    TimeWeighted history_;
    Statistics times_;
};

/// A whole number of which only the mean over time is wanted. That is exact, at one multiplication a change.
class Gauge {
public:
    explicit Gauge(Time now, std::int64_t value = 0) : value_(value) { reset(now); }

    void add(std::int64_t change, Time now) {
        value_ += change;
        area_before_ += Area{change} * now.ticks();
    }
    void reset(Time now) {
        start_ = now;
        area_before_ = Area{value_} * now.ticks();
    }

    std::int64_t value() const { return value_; }
    double mean(Time now) const {
        return static_cast<double>(Area{value_} * now.ticks() - area_before_) /
               static_cast<double>((now - start_).ticks());
    }

private:
    using Area = Wide;

    std::int64_t value_;
    Time start_;
    /// What is too much in the area if the present value is taken to have held since time 0.
    Area area_before_ = 0;
};

/// Splits the time of some units among states, in the first of which they all begin.
class TimeSplit {
public:
    TimeSplit(std::vector<const char*> metrics, int units, Time now);

    void move(std::size_t from, std::size_t to, Time now) {
        if (from == to) return;
        states_[from].add(-1, now);
        states_[to].add(1, now);
    }
    double share(std::size_t state, Time now) const { return states_[state].mean(now) / units_; }
    void reset(Time now);
    void summarize(Summary& summary, Time now) const;

private:
    std::vector<const char*> metrics_;
    int units_;
    std::vector<Gauge> states_;
};

[[noreturn]] void reject_as_not_positive(std::string_view owner, std::string_view what, double value, Site site);

/// Throws unless `value` is finite and above 0.
inline void require_positive(std::string_view owner, std::string_view what, double value, Site site) {
    if (!std::isfinite(value) || value <= 0) reject_as_not_positive(owner, what, value, site);
}

/// Throws if rounding would distort `value`.
inline void require_resolved(const std::string& owner, std::string_view what, double value, Site site) {
    if (RoundingWatch::distorts(value)) throw_model_error(owner + ": " + RoundingWatch::complaint(what, value), site);
}

}  // namespace pucksim::detail
