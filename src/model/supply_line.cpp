#include <pucksim/model/supply_line.hpp>

#include <algorithm>

namespace pucksim::detail {
namespace {

bool is_preempted_holder(const Waiter& waiter) { return waiter.presence.wait == nullptr; }

}  // namespace

SupplyLine::SupplyLine(Element& owner, Discipline discipline, Rules rules, std::optional<Bins> bins)
    : WaitingLine(owner, std::move(discipline), bins), Action(owner.simulation()), rules_(rules) {}

bool SupplyLine::may_overtake(const Waiter& newcomer, double supply) const {
    const Waiter* rival = contender(supply);
    if (rules_.after_release == AfterRelease::free_for_all && rival != nullptr && rival->amount <= supply &&
        !is_preempted_holder(*rival))
        return true;
    return !discipline().choose && (rival == nullptr || newcomer.before(*rival));
}

Waiter* SupplyLine::chosen(double supply) const {
    std::vector<Waiter*> fitting;
    std::vector<Puck> pucks;
    if (supply <= 0) return nullptr;
    for (Waiter& waiter : order_) {
        if (waiter.amount > supply) continue;
        if (is_preempted_holder(waiter)) return &waiter;  // Its claim is not for choosing.
        fitting.push_back(&waiter);
        pucks.push_back(waiter.presence.wait->puck());
    }
    if (pucks.empty()) return nullptr;
    Waiter* choice = nullptr;
    call_hook([&] {
        const std::int64_t length_before = length();
        const Puck puck = discipline().choose(pucks);
        if (length() != length_before || this->supply() != supply)
            reject("its discipline may only read, but changed it");
        const auto found = std::find(pucks.begin(), pucks.end(), puck);
        if (puck && found == pucks.end()) reject("its discipline chose " + puck.label() + ", which was not on offer");
        if (puck) choice = fitting[static_cast<std::size_t>(found - pucks.begin())];
    });
    return choice;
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
    if (empty() && length() == 0) return;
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
