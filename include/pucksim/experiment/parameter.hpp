#pragma once

#include <algorithm>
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
    /// Such as "from 1 to 8", and empty for every number.
    std::string text() const;

private:
    double low_ = -unbounded;
    double high_ = unbounded;
    bool low_allowed_ = true;
};

inline Range between(double low, double high) { return Range{low, high, true}; }
inline Range at_least(double low) { return Range{low, Range::unbounded, true}; }
inline Range above(double low) { return Range{low, Range::unbounded, false}; }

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

    bool operator==(const Value&) const = default;

    std::string text;
};

namespace detail {

/// A parameter, whatever struct it belongs to.
struct ParameterInfo {
    enum class Kind { flag, whole, real, text, choice, file, time };

    /// The same text for every spelling of one value. Throws StudyError, naming the parameter, if it is not allowed.
    Value checked(const Value& value) const;
    /// Such as "a whole number from 1 to 8".
    std::string expectation() const;

    std::string name{};
    std::string help{};
    Kind kind = Kind::text;
    Range range{};
    /// What a number's field can hold.
    Range storable{};
    std::vector<std::string> choices{};
    /// For text: whether it spells a distribution.
    bool is_distribution = false;
    /// For a time or a distribution: the model's, in which a value such as "2h" is read.
    std::chrono::nanoseconds unit{};
    /// Empty for a file, which then is not read.
    Value default_value{};
    /// A file whose field has no default.
    bool required = false;
    /// Sets those two from a new struct, which cannot be made until the model's unit is known.
    std::function<void(ParameterInfo& self, const void* parameters)> learn_default{};
    std::function<void(void* parameters, const std::string& checked_text)> assign{};
};

template <class Field>
concept PlainField = std::is_arithmetic_v<Field> || std::same_as<Field, std::string> || std::same_as<Field, Time>;

/// Whether the field of a file can do without one.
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
        if constexpr (std::same_as<Field, bool>) {
            bind(Kind::flag, field, [](const std::string& text) { return text == "true"; });
        } else if constexpr (std::same_as<Field, Time>) {
            bind(Kind::time, field, detail::time_from_string);
        } else if constexpr (std::integral<Field>) {
            using Limits = std::numeric_limits<Field>;
            info.storable = between(static_cast<double>(Limits::min()), static_cast<double>(Limits::max()));
            bind(Kind::whole, field, [](const std::string& text) {
                return std::is_signed_v<Field> ? static_cast<Field>(std::stoll(text))
                                               : static_cast<Field>(std::stoull(text));
            });
        } else if constexpr (std::floating_point<Field>) {
            constexpr auto most = static_cast<double>(std::numeric_limits<Field>::max());
            info.storable = between(-most, most);
            bind(Kind::real, field,
                 [](const std::string& text) { return static_cast<Field>(detail::parse_number(text)); });
        } else {
            bind(Kind::text, field, [](const std::string& text) { return text; });
        }
    }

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

private:
    using Info = detail::ParameterInfo;
    using Kind = Info::Kind;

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
