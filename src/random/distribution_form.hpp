#pragma once

#include <pucksim/random/any_distribution.hpp>

namespace pucksim::detail {

/// Says how one type of distribution is written as text, and how it is made from that text.
struct DistributionForm {
    using Numbers = std::vector<double>;
    enum class Kind { measure, real, whole };
    struct Field {
        std::string_view name;
        Kind kind;
        /// The default value, or NaN if the field must be given.
        double usual = unset;
    };

    static const std::vector<DistributionForm>& all();
    /// Makes a distribution. `inner` is used only by a form that wraps another. The numbers are also stored as they
    /// were given, since a table may rescale or reorder them.
    AnyDistribution made_from(const Numbers& numbers, const AnyDistribution& inner) const;

    std::string_view name;
    std::vector<Field> fields;
    /// If this is true, the distribution has any number of rows, and the fields are those of one row.
    bool is_table;
    const std::type_info* type;
    double (*draw)(const void* held, Generator& generator);
    void (*validate)(const void* held);
    Numbers (*numbers_of)(const void* held);
    AnyDistribution (*make)(const Numbers& numbers, const AnyDistribution& inner);
    /// This is null unless the form wraps another distribution.
    const AnyDistribution& (*inner_of)(const void* held) = nullptr;
};

}  // namespace pucksim::detail
