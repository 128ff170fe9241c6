#pragma once

#include <boost/intrusive/circular_list_algorithms.hpp>

#include <pucksim/kernel/detail/hints.hpp>

namespace pucksim::detail {

/// A node of a circular list. It is left uninitialised until it is linked, because waits make millions of these.
struct Link {
    Link* next;
    Link* previous;

    struct Traits {
        using node = Link;
        using node_ptr = Link*;
        using const_node_ptr = const Link*;
        static Link* get_next(const Link* link) { return link->next; }
        static Link* get_previous(const Link* link) { return link->previous; }
        static void set_next(Link* link, Link* to) { link->next = to; }
        static void set_previous(Link* link, Link* to) { link->previous = to; }
    };
    using Algorithms = boost::intrusive::circular_list_algorithms<Traits>;

    void make_empty_list() { Algorithms::init_header(this); }
    bool is_empty_list() const { return next == this; }
    void link_before(Link& other) { Algorithms::link_before(&other, this); }
    void unlink() { Algorithms::unlink(this); }
};

/// Iterates over a list of `Node`s. The current node may be removed during the iteration.
template <class Node>
class LinkIterator {
public:
    explicit LinkIterator(Link* link) : link_(link), next_(link->next) {}

    Node& operator*() const { return static_cast<Node&>(*link_); }
    LinkIterator& operator++() { return *this = LinkIterator{next_}; }
    bool operator==(const LinkIterator& other) const { return link_ == other.link_; }

private:
    Link* link_;
    Link* next_;
};

/// An intrusive list in order of insertion. It does not own its nodes.
template <class Node>
class List {
public:
    List() { head_.make_empty_list(); }
    List(const List&) = delete;
    List& operator=(const List&) = delete;

    bool empty() const { return head_.is_empty_list(); }
    /// Takes time in proportion to the length of the list.
    std::size_t size() const { return Link::Algorithms::count(&head_) - 1; }
    Node& front() const { return static_cast<Node&>(*head_.next); }
    void push_back(Node& node) { node.link_before(head_); }
    void swap(List& other) { Link::Algorithms::swap_nodes(&head_, &other.head_); }

    LinkIterator<Node> begin() const { return LinkIterator<Node>{head_.next}; }
    LinkIterator<Node> end() const { return LinkIterator<Node>{&head_}; }

private:
    mutable Link head_;
};

}  // namespace pucksim::detail
