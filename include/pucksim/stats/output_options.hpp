#pragma once

#include <optional>
#include <string>

namespace pucksim {

/// How reports present one of a model's outputs.
struct OutputOptions {
    std::string label{};
    /// Text that follows the value, such as "minutes".
    std::string unit{};
    /// The output's target. Reports say whether the target is met.
    std::optional<double> at_least{};
    std::optional<double> at_most{};

    bool operator==(const OutputOptions&) const = default;
};

}  // namespace pucksim
