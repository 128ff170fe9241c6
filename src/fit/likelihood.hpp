#pragma once

#include "families.hpp"
#include "sample.hpp"

namespace pucksim::detail {

/// A family, and what is added to it.
struct Variant {
    const Family& family;
    /// Empty if it is to be estimated.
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

/// Nothing if the likelihood has no maximum within the family, or the values are too few for its parameters.
std::optional<Estimated> most_likely(const Variant& variant, const Sample& sample);

}  // namespace pucksim::detail
