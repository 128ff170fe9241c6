#pragma once

#include <span>

#include <pucksim/stats/estimate.hpp>

namespace pucksim {

/// The mean of a run's consecutive batches. Student's interval is widened for as much correlation and skew as the
/// batches may hide, and is withheld where they show that it cannot be trusted. Values that are NaN are left out.
Estimate estimate_from_batches(std::span<const double> batches, double confidence = 0.95);

/// The same for the differences of two equally long series of batches. It is withheld if either series is in doubt.
Estimate difference_from_batches(std::span<const double> batches, std::span<const double> baseline,
                                 double confidence = 0.95);

}  // namespace pucksim
