#include <pucksim/model/detail/supply_line.hpp>

#include <algorithm>

namespace pucksim::detail {
namespace {

bool is_preempted_holder(const Waiter& waiter) { return waiter.presence.wait == nullptr; }

}  // namespace

class SupplyLine::Recall final : public Reminder {
public:
    explicit Recall(SupplyLine& line) : Reminder(line.owner().simulation()), line_(line) {}

private:
    void look_again() override { line_.look_again(); }
    bool test() override { return line_.discipline().choose && !line_.pending() && line_.next(line_.supply()); }
    bool needed() const override { return line_.length() > 0; }
    std::string describe() const override { return line_.describe(); }
    Site site() const override { return line_.owner().site(); }
    std::string complaint() const override {
        return line_.owner().label() +
               ": its discipline would now choose a waiter, but nothing that it follows has changed. Make the "
               "variables "
               "that it reads Controls, and write reached(t) to wait for a time";
    }

    SupplyLine& line_;
};

Reminder& SupplyLine::reminder() const {
    if (!reminder_) reminder_ = std::make_unique<Recall>(const_cast<SupplyLine&>(*this));
    return *reminder_;
}

SupplyLine::SupplyLine(Element& owner, Discipline discipline, Rules rules, LineKind line,
                       const std::optional<Bins>& bins)
    : WaitingLine(owner, std::move(discipline), line, bins), Action(owner.simulation()), rules_(rules) {}

bool SupplyLine::may_overtake(const Waiter& newcomer, double supply) const {
    const Waiter* rival = contender(supply);
    if (rules_.after_release == AfterRelease::free_for_all && rival != nullptr && rival->amount <= supply &&
        !is_preempted_holder(*rival))
        return true;
    return !discipline().choose && (rival == nullptr || newcomer.before(*rival));
}

Waiter* SupplyLine::chosen(double supply, const Waiter* newcomer, Puck puck) const {
    if ((supply <= 0 && newcomer == nullptr) || ended()) return nullptr;
    // Units that are free for all go to whoever asks first.
    const bool asks_first = newcomer != nullptr && rules_.after_release == AfterRelease::free_for_all;
    std::vector<Waiter*> offers;
    for (Waiter& waiter : order_) {
        if (waiter.amount > supply) continue;
        if (is_preempted_holder(waiter)) return &waiter;  // Its claim is not for choosing.
        if (!asks_first) offers.push_back(&waiter);
    }
    const auto in_line = std::ssize(offers);
    newcomer != nullptr ? offers.push_back(const_cast<Waiter*>(newcomer)) : add_other_offers(offers);
    const auto came_first = [](const Waiter* a, const Waiter* b) { return a->before(*b); };
    std::sort(offers.begin() + in_line, offers.end(), came_first);
    std::inplace_merge(offers.begin(), offers.begin() + in_line, offers.end(), came_first);

    std::vector<Puck> pucks;
    pucks.reserve(offers.size());
    for (const Waiter* offer : offers) pucks.push_back(offer == newcomer ? puck : offer->presence.wait->puck());
    return offers.empty() ? nullptr : pick(pucks, offers);
}

Waiter* SupplyLine::pick(const std::vector<Puck>& pucks, std::span<Waiter* const> offers) const {
    Waiter* choice = nullptr;
    reminder().ask([&] {
        note_read();
        const Puck puck = discipline().choose(pucks);
        const auto found = std::find(pucks.begin(), pucks.end(), puck);
        if (puck && found == pucks.end()) reject("its discipline chose " + puck.label() + ", which was not on offer");
        if (puck) choice = offers[static_cast<std::size_t>(found - pucks.begin())];
        return choice != nullptr;
    });
    return choice;
}

bool SupplyLine::approves(const Waiter& waiter, Puck puck) const {
    return !discipline().choose || pick({puck}, std::array{const_cast<Waiter*>(&waiter)}) != nullptr;
}

void SupplyLine::look_again_after_change() {
    if (ended()) return;
    owner().simulation().active_puck() ? look_again() : look_again_soon();
}

int SupplyLine::next_turn() const {
    if (empty()) return 0;
    const Waiter* waiter = contender(supply());
    return priority_of(waiter != nullptr ? *waiter : order_.front());
}

void SupplyLine::look_again_soon() {
    if (empty() && length() == 0 && !has_others()) return;
    if (rules_.after_release != AfterRelease::free_for_all) return schedule_next();
    const int turn = next_turn();
    if (pending() && turn <= priority) return;
    priority = turn;
    schedule_in(Time{});
}

void SupplyLine::fire() {
    if (rules_.after_release == AfterRelease::free_for_all) {
        // The waiter whose turn this was may have lost its amount to another meanwhile.
        if (next_turn() < priority || serve_next(true)) look_again_soon();
        return;
    }
    while (serve_next(rules_.served_go_first)) {
    }
}

}  // namespace pucksim::detail
