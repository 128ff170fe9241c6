#pragma once

#include "families.hpp"

namespace pucksim::detail {

/// Moves the first `coordinates` of the place to where `cost` is least, by Nelder and Mead's method, which needs no
/// derivatives and takes the corners of a Triangular in its stride. A cost that is NaN counts as infinite.
Coordinates least_of(const std::function<double(const Coordinates&)>& cost, Coordinates start, std::size_t coordinates);

}  // namespace pucksim::detail
