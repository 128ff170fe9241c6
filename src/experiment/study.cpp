#include <pucksim/experiment/study.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include <pucksim/kernel/read_time.hpp>

namespace pucksim {
namespace {

using detail::parse_number;

/// False if the text is not of the form LOW..HIGH, as a path such as ../fleet.csv is not.
bool add_range(Sweep& sweep, const std::string& text) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos) return false;
    const std::size_t colon = text.find(':', dots);
    const double low = parse_number(boost::trim_copy(text.substr(0, dots)));
    if (std::isnan(low)) return false;
    const std::string upper = boost::trim_copy(text.substr(dots + 2, colon - dots - 2));
    const double high = parse_number(upper);
    const double step = colon == std::string::npos ? 1 : parse_number(boost::trim_copy(text.substr(colon + 1)));

    const auto refuse = [&](const char* reason) {
        return StudyError(fmt::format("the range '{}' of {} {}", text, sweep.parameter, reason));
    };
    if (!std::isfinite(low) || !std::isfinite(high) || !std::isfinite(step) || upper.starts_with('.'))
        throw refuse("must be LOW..HIGH or LOW..HIGH:STEP");
    if (high < low || step <= 0) throw refuse("must go upwards, with a step above 0");
    if (colon == std::string::npos && (low != std::round(low) || high != std::round(high)))
        throw refuse("needs a step, as in 0.5..2:0.25");
    const double steps = std::floor((high - low) / step + 1e-9);
    if (!(steps + static_cast<double>(sweep.values.size()) < Study::most_scenarios))
        throw refuse("has more than 100,000 values");
    // Rounded, or 0.1..0.5:0.1 would have 0.30000000000000004. The error goes with the size of the ends.
    const double size = std::max({std::abs(low), std::abs(high), std::numeric_limits<double>::min()});
    const int decimals = std::max(0, 13 - static_cast<int>(std::floor(std::log10(size))));
    sweep.values.emplace_back(low + 0.0);
    for (int i = 1; i <= static_cast<int>(steps); ++i)
        sweep.values.emplace_back(parse_number(fmt::format("{:.{}f}", low + i * step, decimals)) + 0.0);
    return true;
}

}  // namespace

Sweep parse_sweep(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
        throw StudyError(fmt::format("the sweep '{}' must be NAME=1,2,3 or NAME=1..8", text));
    Sweep sweep{boost::trim_copy(text.substr(0, equals)), {}};
    std::vector<std::string> items;
    for (std::string& item : boost::split(items, text.substr(equals + 1), boost::is_any_of(","))) {
        boost::trim(item);
        if (item.empty()) throw StudyError(fmt::format("the sweep '{}' has an empty value", text));
        if (!add_range(sweep, item)) sweep.values.emplace_back(item);
    }
    return sweep;
}

Precision detail::parse_precision(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    std::string width = equals == std::string::npos ? "" : boost::trim_copy(text.substr(equals + 1));
    const bool relative = width.ends_with('%');
    if (relative) width.pop_back();
    const double number = parse_number(boost::trim_copy(width));
    if (!(number > 0))
        throw StudyError(
            fmt::format("the precision '{}' must be METRIC=0.5 or METRIC=2%, with a number above 0", text));
    return {boost::trim_copy(text.substr(0, equals)), relative ? number / 100 : number, relative};
}

Time detail::parse_time(const std::string& text, std::chrono::nanoseconds unit) {
    try {
        return detail::read_time(text, unit);
    } catch (const std::invalid_argument& problem) {
        throw StudyError(problem.what());
    }
}

}  // namespace pucksim
