#include <pucksim/kernel/detail/read_time.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>

#include <pucksim/dates/detail/spelling.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
Time read_time(const std::string& text, std::chrono::nanoseconds unit) {
    const std::string trimmed = boost::trim_copy(text);
    const double number = parse_number(trimmed);
    const std::optional<Length> length = parse_length(trimmed);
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
    // The two parts are read separately, since a double cannot hold all the digits of a late time.
    const std::size_t point = std::min(text.find('.'), text.size());
    return Time{parse_number(text.substr(0, point))} + Time{parse_number("0" + text.substr(point))};
}

}  // namespace pucksim::detail
