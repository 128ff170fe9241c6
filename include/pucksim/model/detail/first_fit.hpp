#pragma once

#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// Finds the first waiter whose amount fits, in O(log n). It is a treap in the order of the line, in which each node
/// knows the least amount in its subtree.
class FirstFit {
public:
    void insert(Waiter& waiter);
    void erase(Waiter& waiter);
    Waiter* first_within(double supply) const;

private:
    Waiter* root_ = nullptr;
};

}  // namespace pucksim::detail
