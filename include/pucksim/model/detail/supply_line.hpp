#pragma once

#include <memory>

#include <pucksim/kernel/reminder.hpp>
#include <pucksim/model/detail/first_fit.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// A line for amounts of something, as at a Resource or a Storage. It applies the Rules: who may go next, and when.
class SupplyLine : public WaitingLine, Action {
public:
    using WaitingLine::rank;
    using WaitingLine::rank_of;

    SupplyLine(Element& owner, Discipline discipline, Rules rules, LineKind line, const std::optional<Bins>& bins);

    bool empty() const { return order_.empty(); }
    RankedList<Waiter>& order() { return order_; }
    const RankedList<Waiter>& order() const { return order_; }
    const Rules& rules() const { return rules_; }
    [[gnu::always_inline]] void insert(Waiter& waiter) {
        order_.insert(waiter);
        if (rules_.head_of_line == HeadOfLine::is_passed) first_fit_.insert(waiter);
    }
    [[gnu::always_inline]] void erase(Waiter& waiter) {
        order_.remove(waiter);
        if (rules_.head_of_line == HeadOfLine::is_passed) first_fit_.erase(waiter);
    }

    /// Whether a ranked waiter that is not in this line may take its amount ahead of those that are.
    bool admits(const Waiter& newcomer, Puck puck, double supply) const {
        if (newcomer.amount > supply) return false;
        if (discipline().choose && puck) [[unlikely]]
            return chosen(supply, &newcomer, puck) == &newcomer;
        return empty() || may_overtake(newcomer, supply);
    }
    /// Whether the discipline lets this waiter preempt.
    bool approves(const Waiter& waiter, Puck puck) const;
    /// The waiter whose amount is to be served from `supply`, if any.
    Waiter* next(double supply) const {
        if (discipline().choose) [[unlikely]]
            return chosen(supply);
        Waiter* waiter = contender(supply);
        return waiter != nullptr && waiter->amount <= supply ? waiter : nullptr;
    }

    /// Serves all who can be, now or later in this instant as the rules say.
    void look_again() {
        if (rules_.after_release != AfterRelease::hand_over) [[unlikely]]
            return look_again_soon();
        while (serve_next(rules_.served_go_first)) {
        }
    }
    /// Call this after a change of capacity. More changes may follow in the early stage of this instant, and nobody
    /// should be served before the last.
    void look_again_after_change();
    /// Rules are asked through this. If a rule refuses, the line is looked at again when anything that it read changes.
    Reminder& reminder() const;
    bool holds_back() const { return reminder_ && reminder_->is_set(); }
    bool look_is_due() const { return pending(); }
    bool choice_is_due() const { return pending() && rules_.after_release != AfterRelease::free_for_all; }

protected:
    virtual double supply() const = 0;
    /// Serves one waiter if it can, and returns false if no other waiter need be tried. `first` puts the puck at the
    /// front of the current-event chain.
    virtual bool serve_next(bool first) = 0;
    /// Under `Discipline::by_choice`, adds the waiters that fit and are not in `order()`.
    virtual void add_other_offers(std::vector<Waiter*>&) const {}
    /// Whether any holds that were preempted wait here without standing in `order()`.
    virtual bool has_others() const { return false; }
    virtual int priority_of(const Waiter& waiter) const { return waiter.presence.wait->priority(); }

private:
    class Recall;

    /// The waiter whose turn it is, although it may not fit.
    Waiter* contender(double supply) const {
        if (rules_.head_of_line == HeadOfLine::is_passed) return first_fit_.first_within(supply);
        return empty() ? nullptr : &order_.front();
    }
    bool may_overtake(const Waiter& newcomer, double supply) const;
    Waiter* chosen(double supply, const Waiter* newcomer = nullptr, Puck puck = {}) const;
    Waiter* pick(const std::vector<Puck>& pucks, std::span<Waiter* const> offers) const;
    /// Under `free_for_all`, the priority at which the next waiter will run to take its amount.
    int next_turn() const;
    void look_again_soon();
    void fire() override;
    std::string describe() const override { return "the choice of a waiter at " + owner().label(); }

    RankedList<Waiter> order_;
    FirstFit first_fit_;
    Rules rules_;
    mutable std::unique_ptr<Reminder> reminder_;
};

}  // namespace pucksim::detail
