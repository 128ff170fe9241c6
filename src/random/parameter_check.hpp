#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pucksim::detail {

/// Checks the parameters of one distribution, or of one row of its table, and throws std::invalid_argument such as
/// "Exponential: mean is -2, but must be a finite number above 0".
class ParameterCheck {
public:
    explicit ParameterCheck(std::string_view owner) : owner_{owner} {}

    /// The same checks, whose messages also name the entry at `index`, counted from 1.
    ParameterCheck entry(std::size_t index) const;

    void finite(std::string_view name, double value) const;
    void positive(std::string_view name, double value) const;
    void not_negative(std::string_view name, double value) const;
    void within(std::string_view name, double value, double least, double most) const;
    void whole(std::string_view name, std::int64_t value, std::int64_t least, std::int64_t most) const;
    void at_least(std::string_view name, double value, std::string_view bound_name, double bound) const;
    void above(std::string_view name, double value, std::string_view bound_name, double bound) const;
    void not_empty(std::string_view name, std::size_t size) const;

    /// Both ends are finite and in order, and the distance between them does not overflow.
    void interval(double low, double high) const;

    void require(bool holds, std::string_view name, double value, std::string_view allowed) const;
    [[noreturn]] void fail(std::string_view problem) const;

private:
    std::string_view owner_;
    std::optional<std::size_t> entry_;
};

}  // namespace pucksim::detail
