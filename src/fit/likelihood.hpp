#pragma once

#include "families.hpp"
#include "sample.hpp"

namespace pucksim::detail {

/// A family, with a shift and perhaps with extra zeros.
struct Variant {
    const Family& family;
    /// The shift, which is empty if it is to be estimated.
    std::optional<double> shift;
    /// Whether there are more zeros than the family gives by itself.
    bool with_zeros;
};

/// A fit before it is tested.
struct Estimated {
    FamilyFit fit;
    /// The same distribution with each of its estimated parameters moved a little.
    std::vector<CumulativeShare> neighbours;
};

/// Finds the maximum-likelihood fit. Returns nothing if the likelihood has no maximum within the family, or if there
/// are too few values for the number of parameters.
std::optional<Estimated> most_likely(const Variant& variant, const Sample& sample);

}  // namespace pucksim::detail
