#include <pucksim/kernel/ranked_list.hpp>

#include <boost/intrusive/rbtree_algorithms.hpp>

namespace pucksim::detail {
namespace {

struct TreeTraits {
    using node = Ranked;
    using node_ptr = Ranked*;
    using const_node_ptr = const Ranked*;
    using color = bool;
    static Ranked* get_parent(const Ranked* node) { return node->parent; }
    static Ranked* get_left(const Ranked* node) { return node->left; }
    static Ranked* get_right(const Ranked* node) { return node->right; }
    static bool get_color(const Ranked* node) { return node->red; }
    static void set_parent(Ranked* node, Ranked* to) { node->parent = to; }
    static void set_left(Ranked* node, Ranked* to) { node->left = to; }
    static void set_right(Ranked* node, Ranked* to) { node->right = to; }
    static void set_color(Ranked* node, bool to) { node->red = to; }
    static bool red() { return true; }
    static bool black() { return false; }
};
using Tree = boost::intrusive::rbtree_algorithms<TreeTraits>;

constexpr int longest_walk = 8;

Ranked& ranked(Link* link) { return static_cast<Ranked&>(*link); }

}  // namespace

void RankedLinks::extend_index(Ranked& last_indexed) const {
    for (Link* link = last_indexed.next; link != &head_; link = link->next) {
        Tree::push_back(&head_, &ranked(link));
        ranked(link).indexed = true;
    }
}

Ranked* RankedLinks::find_next_rank(const Ranked& node) const {
    if (ranked(head_.previous).rank == node.rank) return &head_;
    Link* link = node.next;
    for (int steps = 0; steps < longest_walk; ++steps, link = link->next)
        if (ranked(link).rank != node.rank) return &ranked(link);
    extend_index(*head_.right);
    return Tree::upper_bound(&head_, &node, [](const Ranked* a, const Ranked* b) { return a->rank < b->rank; });
}

void RankedLinks::insert_out_of_order(Ranked& node) {
    // The nodes in the tree are always a front part of the list, so only a place behind them can do without the tree.
    if (!ranked(head_.next).indexed && node.before(ranked(head_.next))) return node.link_before(*head_.next);
    // The tree grows only for a node that belongs behind its last node, which the header's right link points to. An
    // urgent newcomer to a long line then does not have to index all the ordinary waiters behind it.
    if (head_.parent == nullptr || !node.before(*head_.right)) {
        Ranked* successor = &ranked(head_.previous);
        for (int steps = 0; steps < longest_walk && !successor->indexed; ++steps) {
            Ranked& predecessor = ranked(successor->previous);
            if (!node.before(predecessor)) return node.link_before(*successor);
            successor = &predecessor;
        }
        extend_index(*head_.right);
    }
    Tree::insert_equal_upper_bound(&head_, &node, [](const Ranked* a, const Ranked* b) { return a->before(*b); });
    node.indexed = true;
    node.link_before(*Tree::next_node(&node));
}

void RankedLinks::remove_from_index(Ranked& node) {
    Tree::erase(&head_, &node);
    node.indexed = false;
}

}  // namespace pucksim::detail
