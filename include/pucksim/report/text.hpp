#pragma once

#include <iosfwd>
#include <string>

#include <pucksim/kernel/result.hpp>

namespace pucksim {

/// How the run ended, any deadlock, a table for each kind of element or an overview of many, and who was left waiting.
std::ostream& operator<<(std::ostream& out, const Result& result);

/// All the figures of the elements whose names match, however many they are, and even if they are hidden.
std::string element_tables(const Result& result, std::string_view pattern = "*");

/// The facilities, storages and queues, in the columns of GPSS/H's standard report.
std::string gpss_tables(const Result& result);

}  // namespace pucksim
