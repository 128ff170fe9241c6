#include <pucksim/experiment/parameter.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>

namespace pucksim {
namespace {

using detail::ParameterInfo;

std::optional<Value> as_flag(const std::string& word) {
    if (word == "true" || word == "yes" || word == "on" || word == "1") return Value{true};
    if (word == "false" || word == "no" || word == "off" || word == "0") return Value{false};
    return std::nullopt;
}

std::optional<Value> as_whole(const std::string& text, const Range& storable) {
    if (const auto exact = detail::parse_whole(text)) return Value{*exact};
    if (const auto huge = detail::parse_unsigned(text); huge && storable.contains(0x1p64)) return Value{*huge};
    // "1e6" and "2.0" are whole numbers, but "1.000" may be a thousand.
    const double real = detail::parse_number(text);
    const std::size_t point = text.find('.');
    const bool may_be_thousands = point != std::string::npos && text.size() - point == 4 && text.ends_with("000");
    if (real != std::round(real) || std::abs(real) > 0x1p53 || may_be_thousands) return std::nullopt;
    return Value{static_cast<std::int64_t>(real)};
}

std::optional<Value> as_allowed_time(const std::string& text, const ParameterInfo& parameter) {
    try {
        const Time time = text == to_string(Time::never()) ? Time::never() : detail::read_time(text, parameter.unit);
        return parameter.range.contains(time) ? std::optional<Value>{time} : std::nullopt;
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

Value as_distribution(const std::string& text, const ParameterInfo& parameter) try {
    return AnyDistribution::parse(text, [&](auto& word) { return double{detail::read_time(word, parameter.unit)}; });
} catch (const std::invalid_argument& problem) {
    throw StudyError(fmt::format("{} cannot be '{}': {}", parameter.name, text, problem.what()));
}

Value as_list(const std::string& text, const ParameterInfo& parameter) {
    std::vector<std::string> items = detail::items_of(text);
    if (parameter.fixed_size.value_or(items.size()) != items.size())
        throw StudyError(fmt::format("{} is '{}', but must be {}", parameter.name, text, parameter.expectation()));
    const std::vector<std::string> defaults = detail::items_of(parameter.default_value.text);
    ParameterInfo item = parameter.item();
    for (std::size_t i = 0; i < items.size(); ++i) {
        item.name = fmt::format("{}[{}]", parameter.name, i);
        item.default_value = i < defaults.size() ? defaults[i] : "";
        items[i] = item.checked(items[i]).text;
    }
    return fmt::to_string(fmt::join(items, ","));
}

}  // namespace

std::vector<std::string> detail::items_of(const std::string& list) {
    std::string text = boost::trim_copy(list);
    if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}')))
        text = boost::trim_copy(text.substr(1, text.size() - 2));
    std::vector<std::string> items;
    if (text.empty()) return items;
    const char separator = text.find(',') == std::string::npos ? ' ' : ',';
    boost::split(items, text, [&](char letter) { return letter == separator; });
    if (separator == ' ') std::erase(items, "");
    return items;
}

Value::Value(double number) : text(fmt::format("{}", number)) {}
Value::Value(float number) : text(fmt::format("{}", number)) {}

std::string Range::text() const {
    if (high_ != unbounded)
        return low_ == -unbounded ? fmt::format("up to {}", high_) : fmt::format("from {} to {}", low_, high_);
    return low_ == -unbounded ? "" : fmt::format("{} {}", low_allowed_ ? "of at least" : "above", low_);
}

ParameterInfo detail::ParameterInfo::item() const {
    ParameterInfo one = *this;
    one.is_list = false;
    return one;
}

std::string detail::ParameterInfo::expectation() const {
    if (is_list)
        return fmt::format("{}values with commas between them, each {}",
                           fixed_size ? fmt::format("{} ", *fixed_size) : "", item().expectation());
    switch (kind) {
        case Kind::flag: return "true or false";
        case Kind::whole: return boost::trim_copy("a whole number " + range.text());
        case Kind::real: return boost::trim_copy("a number " + range.text());
        case Kind::choice: return fmt::format("one of {}", fmt::join(choices, ", "));
        case Kind::time:
            return boost::trim_copy("a time " + range.text()) +
                   (unit.count() > 0 ? ", as a number or such as 90s, 1h30min or 8:00" : "");
        case Kind::file: return "a file";
        default: return is_distribution ? "a distribution, such as 'Lognormal(30, 16)'" : "text";
    }
}

Value detail::ParameterInfo::checked(const Value& value) const {
    if (is_list) return as_list(value.text, *this);
    if (is_distribution) return as_distribution(value.text, *this);
    if (kind == Kind::text || kind == Kind::file) return value;
    const std::string text = boost::trim_copy(value.text);
    const double number = detail::parse_number(text);
    std::optional<Value> result;
    if (kind == Kind::flag) result = as_flag(detail::plain_name(text));
    if (kind == Kind::whole && range.contains(number)) result = as_whole(text, storable);
    // Infinity is allowed only if it is the parameter's default.
    if (kind == Kind::real && range.contains(number) && (std::isfinite(number) || Value{number} == default_value))
        result = Value{number + 0.0};
    if (kind == Kind::time) result = as_allowed_time(text, *this);
    for (const std::string& choice : choices)
        if (choice == text || (!result && detail::plain_name(choice) == detail::plain_name(text))) result = choice;

    if (!result) throw StudyError(fmt::format("{} is '{}', but must be {}", name, value.text, expectation()));
    if (std::isfinite(number) && !storable.contains(number))
        throw StudyError(fmt::format("{} is '{}', but the model can hold only {}", name, value.text, storable.text()));
    return *result;
}

}  // namespace pucksim
