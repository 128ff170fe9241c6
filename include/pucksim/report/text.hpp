#pragma once

#include <iosfwd>
#include <string>

#include <pucksim/kernel/result.hpp>

namespace pucksim {

/// Prints how the run ended, any deadlock, the outputs, the elements' figures, and the pucks that were left waiting. A
/// model with many elements gets an overview of them.
std::ostream& operator<<(std::ostream& out, const Result& result);

/// All the figures of the elements whose names match the pattern, however many they are, and even if they are hidden.
std::string element_tables(const Result& result, std::string_view pattern = "*");

/// The facilities, storages and queues, in the columns of GPSS/H's standard report.
std::string gpss_tables(const Result& result);

}  // namespace pucksim
