#include <pucksim/experiment/study.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include <pucksim/experiment/model.hpp>
#include <pucksim/kernel/detail/read_time.hpp>

namespace pucksim {
namespace {

using detail::parse_number;
using detail::RangeText;

/// `add_times` and `add_numbers` expand a range into values. They throw std::invalid_argument if the range is wrong.
void add_times(Sweep& sweep, const RangeText& range, std::chrono::nanoseconds unit) {
    const auto is_clock = [](const std::string& part) { return part.find(':') != std::string::npos; };
    if (!range.step) throw std::invalid_argument("needs a step, as in 15min..1h:15min or 8:00..10:00:30min");
    if (is_clock(range.low) ? !is_clock(range.high) : is_clock(*range.step))
        throw std::invalid_argument("must have clock times at both ends or at neither, as in 8:00..10:00:30min");
    const auto ticks_in = [&](const std::string& part) {
        try {
            return detail::read_time(part, unit).ticks();
        } catch (const std::invalid_argument& problem) {
            throw std::invalid_argument(fmt::format("cannot be read: {}", problem.what()));
        }
    };
    const std::int64_t low = ticks_in(range.low);
    const std::int64_t high = ticks_in(range.high);
    const std::int64_t step = ticks_in(*range.step);
    if (high < low || step <= 0) throw std::invalid_argument("must go upwards, with a step above 0");
    const std::int64_t steps = (high - low) / step;
    if (static_cast<std::size_t>(steps) + sweep.values.size() >= Study::most_scenarios)
        throw std::invalid_argument("has more than 100,000 values");
    for (std::int64_t i = 0; i <= steps; ++i) sweep.values.emplace_back(Time::from_ticks(low + i * step));
}

void add_numbers(Sweep& sweep, const RangeText& range) {
    const double low = parse_number(range.low);
    const double high = parse_number(range.high);
    const double step = parse_number(range.step.value_or("1"));
    if (!std::isfinite(low) || !std::isfinite(high) || !std::isfinite(step) || range.high.starts_with('.'))
        throw std::invalid_argument("must be LOW..HIGH or LOW..HIGH:STEP, in plain numbers");
    if (high < low || step <= 0) throw std::invalid_argument("must go upwards, with a step above 0");
    if (!range.step && (low != std::round(low) || high != std::round(high)))
        throw std::invalid_argument("needs a step, as in 0.5..2:0.25");
    const double steps = std::floor((high - low) / step + 1e-9);
    if (!(steps + static_cast<double>(sweep.values.size()) < Study::most_scenarios))
        throw std::invalid_argument("has more than 100,000 values");
    // The values are rounded, or 0.1..0.5:0.1 would give 0.30000000000000004. The rounding error grows with the size of
    // the ends, so the number of decimals depends on that size.
    const double size = std::max({std::abs(low), std::abs(high), std::numeric_limits<double>::min()});
    const int decimals = std::max(0, 13 - static_cast<int>(std::floor(std::log10(size))));
    sweep.values.emplace_back(low + 0.0);
    for (int i = 1; i <= static_cast<int>(steps); ++i)
        sweep.values.emplace_back(parse_number(fmt::format("{:.{}f}", low + i * step, decimals)) + 0.0);
}

void add_item(Sweep& sweep, const std::string& item, const detail::ParameterInfo* parameter) try {
    using Kind = detail::ParameterInfo::Kind;
    const auto is_number = [](const std::string& part) { return !std::isnan(parse_number(part)); };
    const auto is = [&](Kind kind) { return parameter != nullptr && parameter->kind == kind; };
    const std::optional<RangeText> range = detail::as_range(item);
    // Two dots in a path, such as ../fleet.csv, make no range.
    if (!range || !(is_number(range->low) || is(Kind::time) || is(Kind::whole) || is(Kind::real)))
        sweep.values.emplace_back(item);
    else if (is(Kind::time) && !range->high.starts_with('.') &&
             !(is_number(range->low) && is_number(range->high) && is_number(range->step.value_or("1"))))
        add_times(sweep, *range, parameter->unit);
    else
        add_numbers(sweep, *range);
} catch (const std::invalid_argument& problem) {
    throw StudyError(fmt::format("the range '{}' of {} {}", item, sweep.parameter, problem.what()));
}

Sweep sweep_in(const std::string& text, const Model* model) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
        throw StudyError(fmt::format("the sweep '{}' must be NAME=1,2,3 or NAME=1..8", text));
    Sweep sweep{boost::trim_copy(text.substr(0, equals)), {}};
    std::string values = text.substr(equals + 1);
    if (model != nullptr && model->parameter(sweep.parameter).is_list)
        values = boost::replace_all_copy(boost::replace_all_copy(values, "[", "{"), "]", "}");
    for (const std::string& item : detail::split_outside_brackets(values)) {
        if (item.empty()) throw StudyError(fmt::format("the sweep '{}' has an empty value", text));
        add_item(sweep, item, model != nullptr ? &model->parameter(sweep.parameter) : nullptr);
    }
    return sweep;
}

}  // namespace

Sweep parse_sweep(const std::string& text) { return sweep_in(text, nullptr); }
Sweep parse_sweep(const std::string& text, const Model& model) { return sweep_in(text, &model); }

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

std::optional<RangeText> detail::as_range(const std::string& text) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos) return std::nullopt;
    RangeText range{boost::trim_copy(text.substr(0, dots)), {}, {}};
    std::size_t colon = text.find(':', dots);
    // If LOW is a clock time then so is HIGH, and the first colon after the dots belongs to HIGH.
    if (colon != std::string::npos && range.low.find(':') != std::string::npos) colon = text.find(':', colon + 1);
    range.high = boost::trim_copy(text.substr(dots + 2, colon - dots - 2));
    if (colon != std::string::npos) range.step = boost::trim_copy(text.substr(colon + 1));
    return range;
}

std::string MetricLimit::text() const { return fmt::format("{} {} {}", metric, relation, limit); }

MetricLimit detail::parse_limit(const std::string& text, std::chrono::nanoseconds unit) {
    const std::string plain = boost::replace_all_copy(boost::replace_all_copy(text, "≤", "<="), "≥", ">=");
    const std::size_t sign = std::min(plain.find_last_of("<>"), plain.size());
    const std::size_t end = std::min(plain.find_first_not_of('=', sign + 1), plain.size());
    MetricLimit required{boost::trim_copy(plain.substr(0, sign)), plain.substr(sign, end - sign)};
    const auto limit_in = [&](std::string number) {
        boost::trim(number);
        // A percentage is read with an exponent, since dividing 7 by 100 need not give the same double as 0.07.
        const double limit = parse_number(
            number.ends_with('%') ? boost::trim_copy(number.substr(0, number.size() - 1)) + "e-2" : number);
        try {
            return std::isnan(limit) ? double{read_time(number, unit)} : limit;
        } catch (const std::invalid_argument&) {
            return limit;
        }
    };
    required.limit = limit_in(plain.substr(end));
    if (required.metric.ends_with('=') && !required.relation.empty())
        throw StudyError(fmt::format("the requirement '{}' must have {}=, with the = last", text, plain[sign]));
    if (const std::size_t first = plain.find_first_of("<>");
        first < sign && !std::isnan(limit_in(plain.substr(0, first))))
        throw StudyError(fmt::format(
            "the requirement '{}' has two limits. Give each its own, as in --require 'METRIC>=1' --require 'METRIC<=2'",
            text));
    if (required.metric.empty() || required.relation.empty() || required.relation.size() > 2 ||
        std::isnan(required.limit))
        throw StudyError(fmt::format(
            "the requirement '{}' must be such as 'METRIC<=0.05' or 'METRIC>=95%', in quotes for the shell", text));
    return required;
}

UncertainInput detail::parse_uncertain_input(const std::string& text, std::chrono::nanoseconds unit) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || text.find('(') < equals)
        throw StudyError(fmt::format("the sample '{}' must be such as 'NAME=Uniform(0.95, 1.1)'", text));
    const ParameterInfo input{.name = boost::trim_copy(text.substr(0, equals)), .is_distribution = true, .unit = unit};
    if (const auto range = as_range(text.substr(equals + 1)); range && text.find('(') == std::string::npos)
        throw StudyError(
            fmt::format("the sample '{}' needs a distribution in place of a range, such as '{}=Uniform({}, {})'", text,
                        input.name, range->low, range->high));
    return {input.name, AnyDistribution::parse(input.checked(text.substr(equals + 1)).text)};
}

Time detail::parse_time(const std::string& text, std::chrono::nanoseconds unit) {
    try {
        return detail::read_time(text, unit);
    } catch (const std::invalid_argument& problem) {
        throw StudyError(problem.what());
    }
}

}  // namespace pucksim
