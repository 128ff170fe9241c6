#include <pucksim/model/detail/first_fit.hpp>

#include <algorithm>
#include <tuple>

namespace pucksim::detail {
namespace {

/// A node's height in the treap: a hash of its order, which is as good as random and the same in every run.
std::uint64_t height(const Waiter& node) {
    std::uint64_t bits = static_cast<std::uint64_t>(node.order) * 0x9e3779b97f4a7c15;
    return (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
}

Waiter* updated(Waiter* node) {
    node->fit.least_amount_below = node->amount;
    for (const Waiter* child : {node->fit.earlier, node->fit.later})
        if (child != nullptr)
            node->fit.least_amount_below = std::min(node->fit.least_amount_below, child->fit.least_amount_below);
    return node;
}

Waiter* joined(Waiter* front, Waiter* back) {
    if (front == nullptr || back == nullptr) return front != nullptr ? front : back;
    if (height(*front) > height(*back)) {
        front->fit.later = joined(front->fit.later, back);
        return updated(front);
    }
    back->fit.earlier = joined(front, back->fit.earlier);
    return updated(back);
}

std::pair<Waiter*, Waiter*> split_at(Waiter* tree, const Waiter& boundary) {
    if (tree == nullptr) return {};
    if (tree->before(boundary)) {
        const auto [front, back] = split_at(tree->fit.later, boundary);
        tree->fit.later = front;
        return {updated(tree), back};
    }
    const auto [front, back] = split_at(tree->fit.earlier, boundary);
    tree->fit.earlier = back;
    return {front, updated(tree)};
}

Waiter* with(Waiter* tree, Waiter& node) {
    if (tree == nullptr || height(node) > height(*tree)) {
        std::tie(node.fit.earlier, node.fit.later) = split_at(tree, node);
        return updated(&node);
    }
    Waiter*& side = node.before(*tree) ? tree->fit.earlier : tree->fit.later;
    side = with(side, node);
    return updated(tree);
}

Waiter* without(Waiter* tree, const Waiter& node) {
    if (tree == &node) return joined(node.fit.earlier, node.fit.later);
    Waiter*& side = node.before(*tree) ? tree->fit.earlier : tree->fit.later;
    side = without(side, node);
    return updated(tree);
}

}  // namespace

void FirstFit::insert(Waiter& waiter) { root_ = with(root_, waiter); }
void FirstFit::erase(Waiter& waiter) { root_ = without(root_, waiter); }

Waiter* FirstFit::first_within(double supply) const {
    const auto has_fit = [&](const Waiter* tree) { return tree != nullptr && tree->fit.least_amount_below <= supply; };
    for (Waiter* node = root_; has_fit(node);) {
        if (has_fit(node->fit.earlier))
            node = node->fit.earlier;
        else if (node->amount <= supply)
            return node;
        else
            node = node->fit.later;
    }
    return nullptr;
}

}  // namespace pucksim::detail
