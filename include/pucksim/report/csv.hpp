#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// Rows of `scenario,replication,metric,value` at full precision. An undefined value is an empty cell, and a
/// replication that failed has the one metric "failed".
void write_csv(std::ostream& out, const StudyResult& result);

}  // namespace pucksim
