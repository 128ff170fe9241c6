#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include <pucksim/experiment/model.hpp>
#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// Writes rows of `scenario,replication,metric,value` at full precision. An undefined value is an empty cell, and a
/// replication that failed has the single metric "failed".
void write_csv(std::ostream& out, const StudyResult& result);

/// Writes a row for each run, with a column for each parameter and each metric.
void write_wide_csv(std::ostream& out, const Model& model, const StudyResult& result);

}  // namespace pucksim
