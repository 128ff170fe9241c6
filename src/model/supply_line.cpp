#include <pucksim/model/supply_line.hpp>

#include <algorithm>

namespace pucksim::detail {
namespace {

/// A node's height in the treap: a hash of its order, which is as good as random and the same in every run.
std::uint64_t height(const Waiter& node) {
    std::uint64_t bits = static_cast<std::uint64_t>(node.order) * 0x9e3779b97f4a7c15;
    return (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
}

Waiter* updated(Waiter* node) {
    node->least_amount_below = node->amount;
    for (const Waiter* child : {node->earlier, node->later})
        if (child != nullptr) node->least_amount_below = std::min(node->least_amount_below, child->least_amount_below);
    return node;
}

Waiter* joined(Waiter* front, Waiter* back) {
    if (front == nullptr || back == nullptr) return front != nullptr ? front : back;
    if (height(*front) > height(*back)) {
        front->later = joined(front->later, back);
        return updated(front);
    }
    back->earlier = joined(front, back->earlier);
    return updated(back);
}

std::pair<Waiter*, Waiter*> split_at(Waiter* tree, const Waiter& boundary) {
    if (tree == nullptr) return {};
    if (tree->before(boundary)) {
        const auto [front, back] = split_at(tree->later, boundary);
        tree->later = front;
        return {updated(tree), back};
    }
    const auto [front, back] = split_at(tree->earlier, boundary);
    tree->earlier = back;
    return {front, updated(tree)};
}

Waiter* with(Waiter* tree, Waiter& node) {
    if (tree == nullptr || height(node) > height(*tree)) {
        std::tie(node.earlier, node.later) = split_at(tree, node);
        return updated(&node);
    }
    Waiter*& side = node.before(*tree) ? tree->earlier : tree->later;
    side = with(side, node);
    return updated(tree);
}

Waiter* without(Waiter* tree, const Waiter& node) {
    if (tree == &node) return joined(node.earlier, node.later);
    Waiter*& side = node.before(*tree) ? tree->earlier : tree->later;
    side = without(side, node);
    return updated(tree);
}

bool is_preempted_holder(const Waiter& waiter) { return waiter.presence.wait == nullptr; }

}  // namespace

void FirstFit::insert(Waiter& waiter) { root_ = with(root_, waiter); }
void FirstFit::erase(Waiter& waiter) { root_ = without(root_, waiter); }

Waiter* FirstFit::first_within(double supply) const {
    const auto has_fit = [&](const Waiter* tree) { return tree != nullptr && tree->least_amount_below <= supply; };
    for (Waiter* node = root_; has_fit(node);) {
        if (has_fit(node->earlier))
            node = node->earlier;
        else if (node->amount <= supply)
            return node;
        else
            node = node->later;
    }
    return nullptr;
}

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
