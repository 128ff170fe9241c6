#pragma once

#include <cstdint>
#include <optional>

#include <pucksim/experiment/results.hpp>

namespace pucksim::detail {

/// With a precision, the study begins with at least this many replications.
inline constexpr std::uint64_t first_round = 30;

/// How many replications to have after the next round, if the precision needs another. It follows from the results
/// alone, so neither the number of jobs nor a resumption can change where a study stops.
std::optional<std::uint64_t> next_round(const StudyResult& so_far);

}  // namespace pucksim::detail
