#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pucksim::detail {

/// Returns NaN unless all of the text is a number. The locale makes no difference.
double parse_number(std::string_view text);
std::optional<std::int64_t> parse_whole(std::string_view text);
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// Returns the name in lower case, with hyphens for underscores and spaces, so that names match however they are typed.
std::string plain_name(std::string_view name);

/// In a pattern, `*` stands for any text and `?` for any one character. Brackets are literal, since metrics' names have
/// them.
bool matches(std::string_view pattern, std::string_view text);
inline bool has_wildcards(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

/// Whether two names differ by at most two letters that are added, dropped or changed.
bool is_misspelling(std::string_view typed, std::string_view name);
/// Returns "Did you mean ...?" if one of the known names is close to the wrong one, and otherwise a list of the names.
std::string hint(std::string_view wrong, const std::vector<std::string>& known);

}  // namespace pucksim::detail
