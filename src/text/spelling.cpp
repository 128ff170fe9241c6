#include <pucksim/text/spelling.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <numeric>
#include <utility>

#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_listed = 20;

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i)
            diagonal =
                std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)}));
    }
    return row.back();
}

}  // namespace

double parse_number(std::string_view text) {
    return whole_text_as<double>(text).value_or(std::numeric_limits<double>::quiet_NaN());
}

std::optional<std::int64_t> parse_whole(std::string_view text) { return whole_text_as<std::int64_t>(text); }
std::optional<std::uint64_t> parse_unsigned(std::string_view text) { return whole_text_as<std::uint64_t>(text); }

std::string plain_name(std::string_view name) {
    std::string plain{name};
    for (char& letter : plain) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        if (letter == '_' || letter == ' ') letter = '-';
    }
    return plain;
}

bool matches(std::string_view pattern, std::string_view text) {
    const auto after_character = [&](std::size_t at) { return at + start_of(text.substr(at), 1).size(); };
    // After a mismatch, the latest star matches one more character and the search resumes behind it.
    std::size_t after_star = std::string_view::npos;
    std::size_t starred_until = 0;
    std::size_t next = 0;
    for (std::size_t at = 0; at < text.size();) {
        if (next < pattern.size() && pattern[next] == '*') {
            after_star = ++next;
            starred_until = at;
        } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == text[at])) {
            at = pattern[next++] == '?' ? after_character(at) : at + 1;
        } else if (after_star != std::string_view::npos) {
            next = after_star;
            at = starred_until = after_character(starred_until);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

bool is_misspelling(std::string_view typed, std::string_view name) {
    return edit_distance(plain_name(typed.substr(0, 100)), plain_name(name)) <= 2;
}

std::string hint(std::string_view wrong, const std::vector<std::string>& known) {
    if (known.empty()) return "There are none.";
    const std::string typed = plain_name(wrong.substr(0, 100));
    const auto distance = [&](const std::string& name) {
        const std::string plain = plain_name(name);
        const std::size_t edits = edit_distance(typed, plain);
        return typed.size() >= 3 && plain.find(typed) != std::string::npos ? std::min<std::size_t>(edits, 2) : edits;
    };
    const auto nearest = std::min_element(known.begin(), known.end(),
                                          [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
    if (distance(*nearest) <= std::min<std::size_t>(2, typed.size() - 1))
        return fmt::format("Did you mean '{}'?", *nearest);
    const std::size_t listed = std::min(known.size(), most_listed);
    return fmt::format("There {}: {}{}.", known.size() == 1 ? "is" : "are",
                       fmt::join(known.data(), known.data() + listed, ", "), listed < known.size() ? " and more" : "");
}

}  // namespace pucksim::detail
