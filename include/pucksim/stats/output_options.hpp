#pragma once

#include <optional>
#include <string>

namespace pucksim {

/// How reports present one of a model's outputs.
struct OutputOptions {
    std::string label{};
    /// Text that follows the value, such as "minutes".
    std::string unit{};
    /// Its target. Reports say whether that is met.
    std::optional<double> at_least{};
    std::optional<double> at_most{};

    bool operator==(const OutputOptions&) const = default;
};

}  // namespace pucksim
