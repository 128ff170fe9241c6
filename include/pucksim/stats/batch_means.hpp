#pragma once

#include <span>

#include <pucksim/stats/estimate.hpp>

namespace pucksim {

/// Estimates a mean from the consecutive batches of one run. Student's interval is widened to allow for correlation and
/// skew that the batches may hide. It is withheld if the batches show that it cannot be trusted. NaNs are left out.
Estimate estimate_from_batches(std::span<const double> batches, double confidence = 0.95);

/// Estimates the mean difference of two equally long series of batches in the same way. The interval is withheld if
/// either series cannot be trusted.
Estimate difference_from_batches(std::span<const double> batches, std::span<const double> baseline,
                                 double confidence = 0.95);

}  // namespace pucksim
