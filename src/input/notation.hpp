#pragma once

#include <optional>
#include <string>
#include <string_view>

// How people and spreadsheets write names, numbers and clock times.
namespace pucksim::detail {

/// These two remove what they find from the front of the text.
bool take(std::string_view& text, std::string_view prefix);
std::string_view take_digits(std::string_view& text);

/// Without surrounding spaces, no-break ones included.
std::string_view trim(std::string_view text);

/// A key for matching the names of columns, which is the same for "Km per hour" and "km_per_hour".
std::string column_key(std::string_view name);

/// The text in quotes, and cut short enough for a message.
std::string quote(std::string_view text);

/// Rewrites a number with this decimal mark for std::from_chars, so that "1.234,5" gives "1234.5". Returns nothing if
/// `text` is not such a number.
std::optional<std::string> plain_number(std::string_view text, char decimal_mark);

std::optional<double> minutes_since_midnight(std::string_view text);

}  // namespace pucksim::detail
