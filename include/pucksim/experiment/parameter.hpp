#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <pucksim/kernel/detail/read_time.hpp>
#include <pucksim/random/any_distribution.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim {

/// A study was asked for something that it cannot do.
class StudyError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The values that a number may take.
class Range {
public:
    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    Range() = default;
    explicit Range(double low, double high, bool low_allowed) : low_(low), high_(high), low_allowed_(low_allowed) {}

    bool contains(double value) const { return (low_allowed_ ? value >= low_ : value > low_) && value <= high_; }
    /// Such as "from 1 to 8". It is empty if every number is allowed.
    std::string text() const;

private:
    double low_ = -unbounded;
    double high_ = unbounded;
    bool low_allowed_ = true;
};

/// The numbers from `low` to `high`, with both ends.
inline Range between(double low, double high) { return Range{low, high, true}; }
inline Range at_least(double low) { return Range{low, Range::unbounded, true}; }
inline Range above(double low) { return Range{low, Range::unbounded, false}; }

namespace detail {

template <class Field>
concept NumberField = std::is_arithmetic_v<Field> || std::same_as<Field, Time>;
template <class Field>
concept PlainField = NumberField<Field> || std::same_as<Field, std::string>;
template <class Field>
concept VectorField = std::same_as<Field, std::vector<typename Field::value_type>>;
template <class Field>
concept ArrayField = std::same_as<Field, std::array<typename Field::value_type, std::tuple_size<Field>::value>>;
template <class Field>
concept ListField = NumberField<typename Field::value_type> &&(VectorField<Field> || ArrayField<Field>);

}  // namespace detail

/// The value of a parameter, as text.
struct Value {
    Value() = default;
    Value(std::string words) : text(std::move(words)) {}
    Value(const char* words) : text(words) {}
    template <std::same_as<bool> Flag>
    Value(Flag flag) : text(flag ? "true" : "false") {}
    template <std::integral Whole>
    requires(!std::same_as<Whole, bool>) Value(Whole number) : text(std::to_string(number)) {}
    Value(double number);
    Value(float number);
    Value(Time time) : text(to_string(time)) {}
    template <std::convertible_to<AnyDistribution> D>
    Value(const D& distribution) : text(AnyDistribution{distribution}.text()) {}
    /// A list becomes text such as "2,3,5".
    template <detail::ListField List>
    Value(const List& list) {
        for (const typename List::value_type item : list) text += (text.empty() ? "" : ",") + Value{item}.text;
    }

    bool operator==(const Value&) const = default;

    std::string text;
};

namespace detail {

/// The description of a parameter, without the type of the struct that it belongs to.
struct ParameterInfo {
    enum class Kind { flag, whole, real, text, choice, file, time };

    /// Returns the value in its standard spelling, so that "2.0" and "2" give the same text. Throws StudyError, naming
    /// the parameter, if the value is not allowed.
    Value checked(const Value& value) const;
    /// The allowed values in words, such as "a whole number from 1 to 8".
    std::string expectation() const;
    /// For a list, the description of one of its items.
    ParameterInfo item() const;

    std::string name{};
    std::string help{};
    Kind kind = Kind::text;
    Range range{};
    /// The numbers that the field's C++ type can hold.
    Range storable{};
    std::vector<std::string> choices{};
    /// Whether the text spells a distribution.
    bool is_distribution = false;
    /// Whether the field is an array or a vector. The kind and the ranges are then those of its items.
    bool is_list = false;
    /// The length, if the field is an array.
    std::optional<std::size_t> fixed_size{};
    /// The model's time unit, which is needed to read a value such as "2h" in a time or a distribution.
    std::chrono::nanoseconds unit{};
    /// For a file this is empty, which means that no file is read.
    Value default_value{};
    /// Whether this is a file that must be given, because its field has no default.
    bool required = false;
    /// Sets `default_value` and `required` from a newly made struct of parameters. That struct cannot be made until the
    /// model's time unit is known.
    std::function<void(ParameterInfo& self, const void* parameters)> learn_default{};
    std::function<void(void* parameters, const std::string& checked_text)> assign{};
};

/// Says which combinations of parameters may run.
struct ParameterRule {
    std::string text;
    std::function<bool(const void* parameters)> holds;
};

/// Splits a list that is written as "2,3,5", "[2, 3, 5]" or "2 3 5".
std::vector<std::string> items_of(const std::string& list);

/// Whether a field that is read from a file has a usable value even if no file is given.
template <class Field>
bool has_default(const Field& field) {
    if constexpr (requires { field.empty(); })
        return !field.empty();
    else if constexpr (std::equality_comparable<Field> && std::default_initializable<Field>)
        return field != Field{};
    else
        return false;
}
template <class Contents>
bool has_default(const std::optional<Contents>&) {
    return true;
}

}  // namespace detail

/// Gives a field of `Parameters` a name, help and the values that it may take. The field's initialiser is the default.
template <class Parameters>
class Parameter {
public:
    /// A number, a `Time`, a `bool` or a `std::string`.
    template <detail::PlainField Field>
    Parameter(std::string name, Field Parameters::*field, std::string help, Range range = {})
        : info{.name = std::move(name), .help = std::move(help), .range = range} {
        on_default(field, [](Info& self, const Field& initial) { self.default_value = initial; });
        bind(kind_of<Field>(), field, read_plain<Field>);
    }

    /// A `std::array` or a `std::vector` of numbers, times or flags, which is given as in `2,3,5`. The range is that of
    /// each item.
    template <detail::ListField List>
    Parameter(std::string name, List Parameters::*field, std::string help, Range range = {})
        : info{.name = std::move(name), .help = std::move(help), .range = range, .is_list = true} {
        using Item = typename List::value_type;
        if constexpr (detail::ArrayField<List>) info.fixed_size = std::tuple_size_v<List>;
        on_default(field, [](Info& self, const List& initial) { self.default_value = initial; });
        bind(kind_of<Item>(), field, [](const std::string& text) {
            const std::vector<std::string> items = detail::items_of(text);
            List list{};
            if constexpr (detail::VectorField<List>) list.resize(items.size());
            std::transform(items.begin(), items.end(), list.begin(), read_plain<Item>);
            return list;
        });
    }

    /// Declares no field, but a rule that the parameters must keep together, such as a fixed total. Sweeps and searches
    /// leave out the combinations that break the rule.
    template <std::predicate<const Parameters&> Holds>
    Parameter(std::string text, Holds holds)
        : rule{std::move(text),
               [holds](const void* values) { return holds(*static_cast<const Parameters*>(values)); }} {}

    /// A distribution, which is given as in `Lognormal(30, 16)`.
    Parameter(std::string name, AnyDistribution Parameters::*field, std::string help)
        : info{.name = std::move(name), .help = std::move(help), .is_distribution = true} {
        on_default(field, [](Info& self, const AnyDistribution& initial) { self.default_value = initial; });
        bind(Kind::text, field, [](const std::string& text) { return AnyDistribution::parse(text); });
    }

    /// One of a list of named values, such as those of an enum. If the field has no `==`, the first is the default.
    template <class Field>
    Parameter(std::string name, Field Parameters::*field, std::string help,
              std::vector<std::pair<std::string, std::type_identity_t<Field>>> choices)
        : info{.name = std::move(name), .help = std::move(help)} {
        for (const auto& choice : choices) info.choices.push_back(choice.first);
        on_default(field, [choices](Info& self, [[maybe_unused]] const Field& initial) {
            auto chosen = choices.begin();
            if constexpr (std::equality_comparable<Field>)
                while (chosen != choices.end() && chosen->second != initial) ++chosen;
            if (chosen != choices.end()) self.default_value = chosen->first;
        });
        bind(Kind::choice, field, [choices](const std::string& text) {
            return std::find_if(choices.begin(), choices.end(),
                                [&](const auto& choice) { return choice.first == text; })
                ->second;
        });
    }

    /// A file. `read(path)` makes the field from it, once for each scenario and before anything runs. The file is
    /// required, unless the field is a `std::optional` or its initialiser gives it contents.
    template <class Field, std::invocable<const std::string&> Read>
    Parameter(std::string name, Field Parameters::*field, std::string help, Read read)
        : info{.name = std::move(name), .help = std::move(help)} {
        on_default(field, [](Info& self, const Field& initial) { self.required = !detail::has_default(initial); });
        bind(Kind::file, field, read);
    }

    detail::ParameterInfo info;
    detail::ParameterRule rule;

private:
    using Info = detail::ParameterInfo;
    using Kind = Info::Kind;

    /// Returns the kind of a field's type, and notes in `info` which numbers that type can hold.
    template <class Field>
    Kind kind_of() {
        if constexpr (std::is_arithmetic_v<Field> && !std::same_as<Field, bool>) {
            using Limits = std::numeric_limits<Field>;
            info.storable = between(static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max()));
            return std::integral<Field> ? Kind::whole : Kind::real;
        } else {
            return std::same_as<Field, bool> ? Kind::flag : std::same_as<Field, Time> ? Kind::time : Kind::text;
        }
    }

    template <class Field>
    static Field read_plain(const std::string& text) {
        if constexpr (std::same_as<Field, bool>)
            return text == "true";
        else if constexpr (std::same_as<Field, Time>)
            return detail::time_from_string(text);
        else if constexpr (std::integral<Field>)
            return std::is_signed_v<Field> ? static_cast<Field>(std::stoll(text))
                                           : static_cast<Field>(std::stoull(text));
        else if constexpr (std::floating_point<Field>)
            return static_cast<Field>(detail::parse_number(text));
        else
            return text;
    }

    template <class Field, class Learn>
    void on_default(Field Parameters::*field, Learn learn) {
        info.learn_default = [field, learn](Info& self, const void* parameters) {
            learn(self, static_cast<const Parameters*>(parameters)->*field);
        };
    }

    template <class Field, class Convert>
    void bind(Kind kind, Field Parameters::*field, Convert convert) {
        info.kind = kind;
        info.assign = [field, convert](void* parameters, const std::string& text) {
            static_cast<Parameters*>(parameters)->*field = convert(text);
        };
    }
};

}  // namespace pucksim
