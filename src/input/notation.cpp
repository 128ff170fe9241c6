#include "notation.hpp"

#include <algorithm>
#include <array>

#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::array spaces{" "sv, "\t"sv, "\n"sv, "\u00A0"sv, "\u202F"sv, "\u2009"sv, "\u3000"sv};
constexpr std::array thousands_marks{","sv, "."sv, " "sv, "'"sv, "\u00A0"sv, "\u202F"sv, "\u2009"sv, "\u2019"sv};
constexpr std::array word_breaks{"_"sv, "-"sv, "("sv, ")"sv, "["sv, "]"sv, "."sv};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

bool take_any(std::string_view& text, const auto& prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return take(text, prefix); });
}

// Appends the digits of ",234,567". Every group has three digits and follows the same mark.
bool take_thousands(std::string_view& text, char decimal_mark, std::string& plain) {
    if (text.empty() || text.front() == decimal_mark) return false;
    const auto mark = std::ranges::find_if(thousands_marks, [&](auto each) { return text.starts_with(each); });
    if (mark == thousands_marks.end()) return false;
    for (std::string_view rest = text; take(rest, *mark); text = rest) {
        const std::string_view group = take_digits(rest);
        if (group.size() != 3) break;
        plain += group;
    }
    return true;
}

// One field of a clock time, below 60.
std::optional<int> take_clock_field(std::string_view& text, std::size_t min_digits) {
    const std::string_view digits = take_digits(text);
    if (digits.size() < min_digits || digits.size() > 2) return {};
    const auto value = static_cast<int>(parse_unsigned(digits).value_or(0));
    return value < 60 ? std::optional{value} : std::nullopt;
}

double take_fraction(std::string_view& text) {
    if (text.size() < 2 || !is_digit(text[1]) || !(take(text, ".") || take(text, ","))) return 0;
    return parse_number("0." + std::string{take_digits(text)});
}

}  // namespace

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && is_digit(text[count])) ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && !is_visible_ascii(text.front()) && take_any(text, spaces)) {
    }
    while (!text.empty() && !is_visible_ascii(text.back())) {
        const auto space = std::ranges::find_if(spaces, [&](auto each) { return text.ends_with(each); });
        if (space == spaces.end()) break;
        text.remove_suffix(space->size());
    }
    return text;
}

std::string column_key(std::string_view name) {
    std::string key;
    while (!name.empty()) {
        if (take_any(name, spaces) || take_any(name, word_breaks)) continue;
        const auto byte = static_cast<unsigned char>(name.front());
        const bool accented_capital = key.ends_with('\xC3') && byte <= 0x9E;  // À to Þ
        const bool capital = accented_capital || (byte >= 'A' && byte <= 'Z');
        key += static_cast<char>(capital ? byte + ('a' - 'A') : byte);
        name.remove_prefix(1);
    }
    return key;
}

std::string quote(std::string_view text) {
    const std::string_view shown = start_of(text, 60);
    std::string quoted{'"'};
    quoted.append(shown).append(shown.size() < text.size() ? "...\"" : "\"");
    std::ranges::replace(quoted, '\n', ' ');
    return quoted;
}

std::optional<std::string> plain_number(std::string_view text, char decimal_mark) {
    std::string plain;
    if (take(text, "-") || take(text, "\u2212"))
        plain += '-';
    else
        take(text, "+");

    const std::string_view whole = take_digits(text);
    plain += whole;
    const bool may_group = !whole.empty() && whole.size() <= 3 && whole.front() != '0';
    const bool grouped = may_group && take_thousands(text, decimal_mark, plain);

    std::string_view fraction;
    if (take(text, {&decimal_mark, 1})) {
        fraction = take_digits(text);
        (plain += '.') += fraction;
    }
    if (whole.empty() && fraction.empty()) return {};

    if (!grouped && (take(text, "e") || take(text, "E"))) {
        plain += 'e';
        if (take(text, "-"))
            plain += '-';
        else
            take(text, "+");
        const std::string_view exponent = take_digits(text);
        if (exponent.empty()) return {};
        plain += exponent;
    }
    if (!text.empty()) return {};
    return plain;
}

std::optional<double> minutes_since_midnight(std::string_view text) {
    auto hour = take_clock_field(text, 1);
    const bool has_minute = take(text, ":");
    const auto minute = has_minute ? take_clock_field(text, 2) : 0;
    const bool has_second = take(text, ":");
    const auto second = has_second ? take_clock_field(text, 2) : 0;
    const double fraction = has_second ? take_fraction(text) : 0;
    if (!hour || !minute || !second) return {};

    const std::string half = column_key(text);  // "P.M." is "pm"
    if (half == "am" || half == "pm") {
        if (*hour < 1 || *hour > 12) return {};
        hour = *hour % 12 + (half == "pm" ? 12 : 0);
    } else if (!text.empty()) {
        return {};
    }
    const double minutes = *hour * 60 + *minute + (*second + fraction) / 60;
    return minutes <= 24 * 60 ? std::optional{minutes} : std::nullopt;
}

}  // namespace pucksim::detail
