#pragma once

#include <pucksim/model/resource.hpp>

#include "random_model.hpp"

namespace pucksim::random_models {

/// Any discipline but `by_choice`.
struct Order {
    enum Kind { priority, fifo, lifo, key };

    Order(Model& model, Dice& dice);
    Discipline discipline() const;

    Kind kind;
};

struct Request {
    Puck puck;
    double amount;
    bool is_preempted = false;
};

/// A random discipline and preset for a resource or a storage, and what the manual says that they do.
class Policy {
public:
    Policy(Model& model, Dice& dice, bool may_take_part);

    Discipline discipline();
    /// Whether one of these, in order of arrival, must be served from this supply.
    bool must_serve(const std::vector<Request>& waiting, double supply) const;
    /// False while a rule of choice takes nobody.
    bool is_open() const { return open_.get(); }
    /// Whether the puck may have been served: a rule of choice must have chosen it since it asked.
    bool has_allowed(Puck puck) const { return !chooses_ || chosen_.contains(puck.id()); }
    void forget(Puck puck) { chosen_.erase(puck.id()); }

    Rules rules;

private:
    Order order_;
    bool chooses_;
    Control<bool> open_{true};
    std::set<std::uint64_t> chosen_;
};

/// Changes the capacity of a resource in every way there is, and checks that its use stays within it.
class Capacity {
public:
    Capacity(Model& model, Dice& dice, int units);
    /// For a resource that was made with `most` and `shifts`.
    void govern(Resource& resource, Dice& dice);

    const int most;
    Shifts shifts;

private:
    void add_breakdowns(Dice& dice);
    void take_out(Dice& dice);
    Cut draw_cut(Dice& dice) const { return always_evicts_ || dice.one_in(3) ? Cut::evict : Cut::finish; }
    int on_shift() const;
    void check();

    Model& model_;
    Resource* resource_ = nullptr;
    bool always_evicts_;
    bool breaks_down_ = false;
    int set_by_hand_;
    /// The units that are known to be out. A breakdown may have taken more.
    int out_ = 0;
    /// As of the last event: the use, and the most that may have worked at any moment since.
    int last_use_ = 0;
    int roof_;
    Time last_time_;
    double busy_time_ = 0;
};

}  // namespace pucksim::random_models
