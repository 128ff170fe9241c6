// Reads a distribution from text.

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>
#include <stdexcept>

#include <pucksim/text/spelling.hpp>
#include "distribution_form.hpp"
#include "parameter_check.hpp"

namespace pucksim {
namespace {

using detail::DistributionForm;
using ReadMeasure = AnyDistribution::ReadMeasure;

constexpr int most_wrappings = 10;

std::string without_spaces_around(std::string_view text) {
    return boost::trim_copy(std::string{text}, std::locale::classic());
}

/// Returns the text without its enclosing round or curly brackets, or nothing if it has none.
std::optional<std::string_view> inside_brackets(std::string_view text) {
    if (!(text.starts_with('(') && text.ends_with(')')) && !(text.starts_with('{') && text.ends_with('}'))) return {};
    return text.substr(1, text.size() - 2);
}

const DistributionForm& form_named(std::string_view name) {
    const auto key = [](std::string_view spelling) {
        std::string plain = detail::plain_name(spelling);
        std::erase(plain, '-');
        return plain;
    };
    std::vector<std::string> known;
    for (const DistributionForm& form : DistributionForm::all()) {
        if (key(form.name) == key(name)) return form;
        known.emplace_back(form.name);
    }
    throw std::invalid_argument(fmt::format("there is no distribution '{}'. {}", name, detail::hint(name, known)));
}

class ArgumentReader {
public:
    ArgumentReader(const DistributionForm& form, const ReadMeasure& read_measure, int depth)
        : form_(form), read_measure_(read_measure), check_(form.name), depth_(depth) {
        for (const auto& field : form.fields) names_.emplace_back(field.name);
        if (form.inner_of != nullptr) names_.emplace_back("distribution");
    }

    static AnyDistribution read(const std::string& text, const ReadMeasure& read_measure, int depth) {
        if (depth > most_wrappings) throw std::invalid_argument("distributions cannot be nested more than 10 deep");
        const std::size_t bracket = text.find_first_of("({");
        if (text.find_first_of("0123456789+-.") == 0 && bracket == std::string::npos)
            return ArgumentReader{form_named("Constant"), read_measure, depth}.with_fields({text});
        const auto inside =
            bracket == std::string::npos ? std::nullopt : inside_brackets(std::string_view{text}.substr(bracket));
        if (!inside)
            throw std::invalid_argument("a distribution is a name and its parameters, as in Lognormal(30, 16)");
        const DistributionForm& form = form_named(without_spaces_around(text.substr(0, bracket)));
        const ArgumentReader reader{form, read_measure, depth};
        const std::vector<std::string> arguments = detail::split_outside_brackets(*inside);
        return form.is_table ? reader.with_rows(arguments) : reader.with_fields(arguments);
    }

private:
    double number(const DistributionForm::Field& field, const std::string& word) const {
        using Kind = DistributionForm::Kind;
        const double value = detail::parse_number(word);
        if (std::isnan(value) && field.kind == Kind::measure && read_measure_) return read_measure_(word);
        if (std::isnan(value)) check_.fail(fmt::format("{} is '{}', but must be a number", field.name, word));
        if (field.kind == Kind::whole)
            check_.require(value == std::round(value) && std::abs(value) <= 0x1p53, field.name, value,
                           "a whole number");
        return value;
    }

    AnyDistribution with_fields(const std::vector<std::string>& arguments) const {
        std::string takes;
        for (const std::string& name : names_) takes.append(takes.empty() ? "It takes " : ", ").append(name);
        if (arguments.size() > names_.size()) check_.fail("there are too many parameters. " + takes);
        std::vector<std::string> words(names_.size());
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            std::size_t place = i;
            std::string word = arguments[i];
            if (const std::size_t equals = word.find('='); equals < word.find_first_of("({")) {
                const std::string name = without_spaces_around(word.substr(0, equals).erase(0, word.starts_with('.')));
                place = static_cast<std::size_t>(std::ranges::find(names_, detail::plain_name(name)) - names_.begin());
                if (place == names_.size()) check_.fail(fmt::format("there is no parameter '{}'. {}", name, takes));
                word = without_spaces_around(word.substr(equals + 1));
            }
            if (!words[place].empty()) check_.fail(names_[place] + " is given twice");
            words[place] = word;
        }
        DistributionForm::Numbers numbers;
        AnyDistribution inner;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const bool is_inner = i == form_.fields.size();
            if (words[i].empty() && (is_inner || std::isnan(form_.fields[i].usual)))
                check_.fail(fmt::format("{} is missing. {}", names_[i], takes));
            if (is_inner)
                inner = read(words[i], read_measure_, depth_ + 1);
            else
                numbers.push_back(words[i].empty() ? form_.fields[i].usual : number(form_.fields[i], words[i]));
        }
        return form_.made_from(numbers, inner);
    }

    AnyDistribution with_rows(std::vector<std::string> rows) const {
        // C++ has one more pair of braces around a list of rows.
        if (const auto list = inside_brackets(rows.front()); list && rows.size() == 1 && list->starts_with('{'))
            rows = detail::split_outside_brackets(*list);
        DistributionForm::Numbers numbers;
        for (const std::string& row : rows) {
            const auto words = detail::split_outside_brackets(inside_brackets(row).value_or(row));
            if (words.size() != names_.size())
                check_.fail(
                    fmt::format("'{}' must be {}", row, names_.size() == 1 ? "a value" : "{value, probability}"));
            for (std::size_t i = 0; i < words.size(); ++i) numbers.push_back(number(form_.fields[i], words[i]));
        }
        return form_.made_from(numbers, {});
    }

    const DistributionForm& form_;
    const ReadMeasure& read_measure_;
    detail::ParameterCheck check_;
    int depth_;
    std::vector<std::string> names_;
};

}  // namespace

std::vector<std::string> detail::split_outside_brackets(std::string_view text) {
    std::vector<std::string> parts;
    std::size_t begin = 0;
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '(' || text[i] == '{') ++depth;
        if ((text[i] == ')' || text[i] == '}') && depth > 0) --depth;
        if (text[i] != ',' || depth > 0) continue;
        parts.push_back(without_spaces_around(text.substr(begin, i - begin)));
        begin = i + 1;
    }
    parts.push_back(without_spaces_around(text.substr(begin)));
    return parts;
}

AnyDistribution AnyDistribution::parse(std::string_view text, const ReadMeasure& read_measure) {
    AnyDistribution distribution = ArgumentReader::read(without_spaces_around(text), read_measure, 0);
    distribution.validate();
    return distribution;
}

}  // namespace pucksim
