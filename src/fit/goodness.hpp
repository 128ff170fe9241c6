#pragma once

#include "likelihood.hpp"

namespace pucksim::detail {

/// Returns the fit with its two tests of goodness of fit filled in.
FamilyFit tested(const Estimated& estimated, const Sample& sample);

/// Sets the tests of trend and correlation.
void test_independence(std::span<const double> values, const std::vector<bool>& is_unfinished, const Sample& sample,
                       FittedValues& fits);

}  // namespace pucksim::detail
