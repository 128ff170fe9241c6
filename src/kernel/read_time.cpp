#include <pucksim/kernel/read_time.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <map>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

Time read_time(const std::string& text, std::chrono::nanoseconds unit) {
    static const std::map<std::string, std::chrono::nanoseconds> suffixes{
        {"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}, {"min", 1min}, {"h", 1h}, {"d", 24h}};
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    const double number = parse_number(boost::trim_copy(text.substr(0, end)));
    const std::string suffix = plain_name(boost::trim_copy(text.substr(end)));
    if (!(number >= 0) || (!suffix.empty() && !suffixes.contains(suffix)))
        throw std::invalid_argument(
            fmt::format("the time '{}' must be a number of at least 0, alone or with ms, s, min, h or d", text));
    if (!suffix.empty() && unit.count() <= 0)
        throw std::invalid_argument(
            fmt::format("the time '{}' has a unit, but the model declares none. Give a plain number", text));
    const long double units = suffix.empty() ? number
                                             : static_cast<long double>(number) * suffixes.at(suffix).count() /
                                                   static_cast<long double>(unit.count());
    if (units >= Time::most_units)
        throw std::invalid_argument(fmt::format("the time '{}' is beyond the clock's range of 2.4e9 units", text));
    return suffix.empty() ? Time{number} : Time::from_ticks(std::llround(units * Time::ticks_per_unit));
}

Time time_from_string(const std::string& text) {
    if (text == "never") return Time::never();
    // In two parts, since a double cannot hold all the digits of a late time.
    const std::size_t point = std::min(text.find('.'), text.size());
    return Time{parse_number(text.substr(0, point))} + Time{parse_number("0" + text.substr(point))};
}

}  // namespace pucksim::detail
