#include "parameter_check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>
#include <string>

#include <pucksim/random/distributions.hpp>

namespace pucksim::detail {

ParameterCheck ParameterCheck::entry(std::size_t index) const {
    ParameterCheck check = *this;
    check.entry_ = index;
    return check;
}

void ParameterCheck::finite(std::string_view name, double value) const {
    require(std::isfinite(value), name, value, "a finite number");
}

void ParameterCheck::positive(std::string_view name, double value) const {
    require(std::isfinite(value) && value > 0, name, value, "a finite number above 0");
}

void ParameterCheck::not_negative(std::string_view name, double value) const {
    require(std::isfinite(value) && value >= 0, name, value, "a finite number of 0 or more");
}

void ParameterCheck::within(std::string_view name, double value, double least, double most) const {
    if (value >= least && value <= most) return;
    require(false, name, value, fmt::format("from {} to {}", least, most));
}

void ParameterCheck::whole(std::string_view name, std::int64_t value, std::int64_t least, std::int64_t most) const {
    if (value >= least && value <= most) return;
    const std::string given = value == unset_whole ? "not set" : std::to_string(value);
    fail(fmt::format("{} is {}, but must be a whole number from {} to {}", name, given, least, most));
}

void ParameterCheck::at_least(std::string_view name, double value, std::string_view bound_name, double bound) const {
    if (value >= bound) return;
    require(false, name, value, fmt::format("at least {} ({})", bound_name, bound));
}

void ParameterCheck::above(std::string_view name, double value, std::string_view bound_name, double bound) const {
    if (value > bound) return;
    require(false, name, value, fmt::format("above {} ({})", bound_name, bound));
}

void ParameterCheck::not_empty(std::string_view name, std::size_t size) const {
    if (size == 0) fail(fmt::format("there are no {}, but there must be at least one", name));
}

void ParameterCheck::interval(double low, double high) const {
    finite("low", low);
    finite("high", high);
    at_least("high", high, "low", low);
    finite("high - low", high - low);
}

void ParameterCheck::require(bool holds, std::string_view name, double value, std::string_view allowed) const {
    if (holds) return;
    const std::string given = std::isnan(value) ? "NaN or not set" : fmt::format("{}", value);
    fail(fmt::format("{} is {}, but must be {}", name, given, allowed));
}

void ParameterCheck::fail(std::string_view problem) const {
    const std::string place = entry_ ? fmt::format(", entry {}", *entry_ + 1) : "";
    throw std::invalid_argument{fmt::format("{}{}: {}", owner_, place, problem)};
}

}  // namespace pucksim::detail
