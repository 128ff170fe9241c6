#pragma once

// What stations, conveyors and fleets have in common.

#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/kernel/detail/rounding.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// One load's time in one element. Ending the stay takes the load out of the element.
struct Stay : Link {
    Stay() = default;
    Stay(const Stay&) = delete;
    Stay& operator=(const Stay&) = delete;
    virtual ~Stay() = default;
    virtual void end() { delete this; }

    /// Null before the load has entered, and after the element has been destroyed.
    Element* element = nullptr;
    Puck puck;
    Time since;
    /// The call that brought the load here has returned, so its puck no longer needs the element.
    bool at_rest = false;
};

/// A WaitingLine together with the list that keeps its waiters in order.
struct OrderedLine : WaitingLine {
    OrderedLine(Element& element, Discipline ranking, LineKind line = LineKind::main)
        : WaitingLine(element, std::move(ranking), line) {
        forbid_choice();
    }

    RankedList<Waiter> order;
};

/// The pucks whose loads are being moved. Observers see them as inside the element, and not as waiting in a line.
struct Riders : OrderedLine {
    explicit Riders(Element& element) : OrderedLine(element, Discipline::fifo()) { keep_quiet(); }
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
    /// Removes all loads from an element that is being destroyed. Returns a puck that still needed the element, if any.
    Puck dismiss();
    std::vector<Puck> pucks() const;
};

/// The loads in an element, and their statistics.
class Contents {
public:
    explicit Contents(Element& owner) : owner_(owner), history_(owner), exits_(owner), ticks_inside_(owner) {}

    [[gnu::always_inline]] void add(Stay& stay, Time now) {
        stay.since = now;
        stays_.add(stay, owner_);
        history_.set_count(++count_);
    }
    [[gnu::always_inline]] void remove(Stay& stay, Time now) {
        Stays::remove(stay);
        history_.set_count(--count_);
        exits_.add();
        ticks_inside_.add(static_cast<double>(now.ticks() - stay.since.ticks()));
    }
    Puck dismiss() { return stays_.dismiss(); }

    std::int64_t count() const { return history_.count(); }
    double area() const { return history_.area(); }
    const Stays& stays() const { return stays_; }
    std::vector<Puck> pucks() const { return stays_.pucks(); }
    void summarize(Summary& summary) const;

private:
    Element& owner_;
    Stays stays_;
    std::int64_t count_ = 0;
    LevelAccumulator history_;
    CountAccumulator<> exits_;
    CountAccumulator<double> ticks_inside_;
};

/// Splits the time of some units among states. All units begin in the first state.
class TimeSplit {
public:
    TimeSplit(Element& owner, std::vector<Metric::Kind> metrics, int units);

    void move(std::size_t from, std::size_t to) {
        if (from == to) return;
        states_[from]->add(-1);
        states_[to]->add(1);
    }
    double share(std::size_t state) const { return states_[state]->mean() / units_; }
    Time start() const { return states_.front()->start(); }
    /// The time in a state, summed over all units.
    double time_in(std::size_t state) const { return states_[state]->area(); }
    void summarize(Summary& summary) const;

private:
    std::vector<Metric::Kind> metrics_;
    int units_;
    std::vector<std::unique_ptr<LevelAccumulator>> states_;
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

namespace pucksim {

inline void Load::leave_if_at(const Element& element) {
    if (stay_ && stay_->element == &element) leave();
}

inline void Load::rest_at(detail::OwnedStay<> stay) {
    stay->at_rest = true;
    stay_ = std::move(stay);
}

}  // namespace pucksim
