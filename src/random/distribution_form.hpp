#pragma once

#include <pucksim/random/any_distribution.hpp>

namespace pucksim::detail {

/// How one type of distribution is written, and made from what was written.
struct DistributionForm {
    using Numbers = std::vector<double>;
    enum class Kind { measure, real, whole };
    struct Field {
        std::string_view name;
        Kind kind;
        /// NaN if it must be given.
        double usual = unset;
    };

    static const std::vector<DistributionForm>& all();
    /// `inner` is for a form that has one. The numbers are kept as they are given, since a table may not keep them.
    AnyDistribution made_from(const Numbers& numbers, const AnyDistribution& inner) const;

    std::string_view name;
    std::vector<Field> fields;
    /// Whether the fields are those of each of any number of rows.
    bool is_table;
    const std::type_info* type;
    double (*draw)(const void* held, Generator& generator);
    void (*validate)(const void* held);
    Numbers (*numbers_of)(const void* held);
    AnyDistribution (*make)(const Numbers& numbers, const AnyDistribution& inner);
    /// Null unless it wraps another distribution.
    const AnyDistribution& (*inner_of)(const void* held) = nullptr;
};

}  // namespace pucksim::detail
