#pragma once

#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// Finds the first waiter whose amount fits, in O(log n): a treap in line order, whose nodes know their subtree's
/// least.
class FirstFit {
public:
    void insert(Waiter& waiter);
    void erase(Waiter& waiter);
    Waiter* first_within(double supply) const;

private:
    Waiter* root_ = nullptr;
};

}  // namespace pucksim::detail
