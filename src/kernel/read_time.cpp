#include <pucksim/kernel/detail/read_time.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <map>
#include <optional>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

using Length = std::chrono::duration<double, std::nano>;

/// From hours and minutes, such as "8:00" or "36:30".
std::optional<Length> clock_time_in(const std::string& text, std::size_t colon) {
    const auto hours = parse_unsigned(text.substr(0, colon));
    const auto minutes = parse_unsigned(text.substr(colon + 1));
    if (!hours || !minutes || *minutes >= 60 || text.size() != colon + 3 || text[colon + 1] == '+') return std::nullopt;
    return Length{1h} * *hours + Length{1min} * *minutes;
}

/// From numbers with ever smaller units, such as "90s" or "1h30min".
std::optional<Length> length_in(const std::string& text) {
    static const std::map<std::string, Length> suffixes{{"ns", 1ns},   {"us", 1us}, {"ms", 1ms}, {"s", 1s},
                                                        {"min", 1min}, {"h", 1h},   {"d", 24h}};
    Length sum{};
    Length previous = Length::max();
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t letters = std::min(text.find_first_not_of("0123456789.eE+- ", begin), text.size());
        const std::size_t end = std::min(text.find_first_of("0123456789.", letters), text.size());
        const double number = parse_number(boost::trim_copy(text.substr(begin, letters - begin)));
        const auto suffix = suffixes.find(plain_name(boost::trim_copy(text.substr(letters, end - letters))));
        if (!(number >= 0) || suffix == suffixes.end() || suffix->second >= previous) return std::nullopt;
        previous = suffix->second;
        sum += previous * number;
        begin = end;
    }
    return text.empty() ? std::nullopt : std::optional{sum};
}

}  // namespace

Time read_time(const std::string& text, std::chrono::nanoseconds unit) {
    const std::string trimmed = boost::trim_copy(text);
    const double number = parse_number(trimmed);
    const std::size_t colon = trimmed.find(':');
    const auto length = colon == std::string::npos ? length_in(trimmed) : clock_time_in(trimmed, colon);
    if (!length && !(number >= 0 && std::isfinite(number)))
        throw std::invalid_argument(
            fmt::format("the time '{}' must be a number of at least 0, alone or with ms, s, min, h or d, or such as "
                        "1h30min or 1:30",
                        text));
    if (length && unit.count() <= 0)
        throw std::invalid_argument(
            fmt::format("the time '{}' has a unit, but the model declares none. Give a plain number", text));
    const double units = length ? *length / unit : number;
    if (units >= Time::most_units)
        throw std::invalid_argument(fmt::format("the time '{}' is beyond the clock's range of 2.4e9 units", text));
    return length ? time_of(*length, unit, {}) : Time{number};
}

Time time_from_string(const std::string& text) {
    if (text == "never") return Time::never();
    // In two parts, since a double cannot hold all the digits of a late time.
    const std::size_t point = std::min(text.find('.'), text.size());
    return Time{parse_number(text.substr(0, point))} + Time{parse_number("0" + text.substr(point))};
}

}  // namespace pucksim::detail
