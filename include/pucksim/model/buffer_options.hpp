#pragma once

#include <functional>

#include <pucksim/model/rules.hpp>

namespace pucksim {

enum class ItemOrder { first_in, last_in };

template <class T>
struct BufferOptions {
    ItemOrder order = ItemOrder::first_in;
    /// If given, items with a lower key come out first, and equal keys in `order`.
    std::function<double(const T&)> key{};
    /// The order of the pucks that wait to get or to put.
    Discipline discipline{};
};

}  // namespace pucksim
