#pragma once

#include "families.hpp"

namespace pucksim::detail {

/// Minimises `cost` over the first `coordinates` entries, by Nelder and Mead's method. That method needs no
/// derivatives, so it copes with the kinks in the likelihood of a Triangular. A cost that is NaN counts as infinite.
Coordinates minimise(const std::function<double(const Coordinates&)>& cost, Coordinates start, std::size_t coordinates);

}  // namespace pucksim::detail
