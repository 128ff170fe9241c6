#pragma once

#include <cstdint>
#include <optional>

#include <pucksim/experiment/results.hpp>

namespace pucksim::detail {

/// With a precision, the study begins with at least this many replications.
inline constexpr std::uint64_t first_round = 30;

/// How many replications to have after the next round, or nothing if no further round is needed. The number depends
/// only on the results, so neither the number of jobs nor resuming can change where a study stops.
std::optional<std::uint64_t> next_round(const StudyResult& so_far);

}  // namespace pucksim::detail
