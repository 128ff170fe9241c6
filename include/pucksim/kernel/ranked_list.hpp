#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include <pucksim/kernel/detail/link.hpp>

namespace pucksim {

/// The base class of the nodes of a RankedList. Lower ranks come first, and within a rank lower orders come first.
struct Ranked : detail::Link {
    Ranked() {}  // NOLINT(modernize-use-equals-default): a defaulted constructor would let `{}` zero the links.

    /// Converts a number to a rank that sorts in the same way.
    static std::int64_t rank_of(double key) {
        const auto bits = std::bit_cast<std::int64_t>(key + 0.0);  // The addition makes -0 equal to 0.
        return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
    }
    bool before(const Ranked& other) const {
        return detail::rarely(rank != other.rank) ? rank < other.rank : order < other.order;
    }

    std::int64_t rank;
    std::int64_t order;
    Ranked* parent;
    Ranked* left;
    Ranked* right;
    bool red;
    bool indexed = false;
};

namespace detail {

/// A sorted list, with a search tree over its front part. The tree is built only when an insertion would have to walk
/// far. Work at either end is O(1), and anything else is O(log n) amortised.
class RankedLinks {
public:
    RankedLinks() {
        head_.make_empty_list();
        head_.rank = head_.order = std::numeric_limits<std::int64_t>::min();
        head_.parent = nullptr;
        head_.left = head_.right = &head_;
        head_.red = head_.indexed = true;
    }
    RankedLinks(const RankedLinks&) = delete;
    RankedLinks& operator=(const RankedLinks&) = delete;

    bool empty() const { return head_.is_empty_list(); }

protected:
    [[gnu::always_inline]] void insert(Ranked& node) {
        if (node.before(static_cast<Ranked&>(*head_.previous))) [[unlikely]]
            return insert_out_of_order(node);
        node.link_before(head_);
    }
    [[gnu::always_inline]] void remove(Ranked& node) {
        node.unlink();
        if (node.indexed) [[unlikely]]
            remove_from_index(node);
    }
    Ranked* find_next_rank(const Ranked& node) const;

    mutable Ranked head_;

private:
    void extend_index(Ranked& last_indexed) const;
    void insert_out_of_order(Ranked& node);
    void remove_from_index(Ranked& node);
};

}  // namespace detail

/// The ordered list on which the current-event chain, sets and all waiting lines are built. It does not own its nodes.
template <class Node>
class RankedList : public detail::RankedLinks {
public:
    /// Inserts the node by its `rank` and `order`, behind any equal nodes.
    [[gnu::always_inline]] void insert(Node& node) { RankedLinks::insert(node); }
    /// Inserts a node that is known to belong at the end.
    void append(Node& node) { node.link_before(head_); }
    [[gnu::always_inline]] void remove(Node& node) { RankedLinks::remove(node); }

    Node& front() const { return static_cast<Node&>(*head_.next); }
    Node& back() const { return static_cast<Node&>(*head_.previous); }
    /// These return the neighbours of a node, or null at the ends.
    Node* after(const Node& node) const { return node_or_null(node.next); }
    Node* before(const Node& node) const { return node_or_null(node.previous); }
    /// Returns the first node whose rank is higher than that of `node`, or null if there is none.
    Node* first_of_next_rank(const Node& node) const { return node_or_null(find_next_rank(node)); }

    detail::LinkIterator<Node> begin() const { return detail::LinkIterator<Node>{head_.next}; }
    detail::LinkIterator<Node> end() const { return detail::LinkIterator<Node>{&head_}; }

private:
    Node* node_or_null(detail::Link* link) const { return link == &head_ ? nullptr : static_cast<Node*>(link); }
};

}  // namespace pucksim
