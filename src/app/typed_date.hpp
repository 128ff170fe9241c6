#pragma once

#include <optional>
#include <string>

#include <pucksim/dates/date_time.hpp>

#include "command_line.hpp"

namespace pucksim::detail {

/// The moment that a text such as "2027-03-24 08:00" names, or nothing if the text is not written like a date. Throws
/// StudyError if there is no such date, or if the order of the day and the month is unclear.
std::optional<DateTime> typed_date(const std::string& text);

/// The simulated time of a date that was given to `option`. A model makes its calendar only once it runs, so this
/// begins a run of each scenario, in a process that can change no file and print nothing. Throws StudyError unless all
/// the scenarios have a calendar and agree on the time.
Time time_of_date(const Model& model, const Request& request, const std::string& option, DateTime date);

}  // namespace pucksim::detail
