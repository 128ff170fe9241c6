#pragma once

#include <iosfwd>
#include <string>

#include <pucksim/kernel/result.hpp>

namespace pucksim {

/// How the run ended, any deadlock, a table for each kind of element, and who was left waiting.
std::ostream& operator<<(std::ostream& out, const Result& result);

/// The facilities, storages and queues, in the columns of GPSS/H's standard report.
std::string gpss_tables(const Result& result);

}  // namespace pucksim
