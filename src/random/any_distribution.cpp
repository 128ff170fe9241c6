#include <pucksim/random/any_distribution.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "distribution_form.hpp"
#include "parameter_check.hpp"

namespace pucksim {
namespace {

using Form = detail::DistributionForm;
using Numbers = Form::Numbers;

template <class D>
const D& held_as(const void* held) {
    return *static_cast<const D*>(held);
}

template <class D>
Form form_with(std::string_view name, std::vector<Form::Field> fields, bool is_table,
               decltype(Form::numbers_of) numbers_of, decltype(Form::make) make) {
    Form form{name,
              std::move(fields),
              is_table,
              &typeid(D),
              [](const void* held, Generator& generator) { return held_as<D>(held)(generator); },
              [](const void* held) { held_as<D>(held).validate(); },
              numbers_of,
              make};
    if constexpr (requires { &D::distribution; })
        form.inner_of = [](const void* held) -> const AnyDistribution& { return held_as<D>(held).distribution; };
    return form;
}

template <class D, class Member>
Form::Field field_of(std::string_view name, Member D::*member) {
    if constexpr (std::integral<Member>) return {name, Form::Kind::whole};
    Form::Field field{name, std::same_as<Member, double> ? Form::Kind::real : Form::Kind::measure};
    // Shifted and WithZeros hold an AnyDistribution, which cannot be constructed until the list of forms is complete.
    if constexpr (detail::BuiltIn<D>) field.usual = static_cast<double>(D{}.*member);
    return field;
}

template <class D, auto... members, class... Names>
Form form_of(std::string_view name, Names... field_names) {
    return form_with<D>(
        name, {field_of(field_names, members)...}, false,
        [](const void* held) { return Numbers{static_cast<double>(held_as<D>(held).*members)...}; },
        [](const Numbers& numbers, [[maybe_unused]] const AnyDistribution& inner) {
            D made;
            auto number = numbers.begin();
            ((made.*members = static_cast<std::remove_reference_t<decltype(made.*members)>>(*number++)), ...);
            if constexpr (requires { made.distribution; }) made.distribution = inner;
            return AnyDistribution{made};
        });
}

/// Makes the form of a distribution that is a table of values and probabilities.
template <class D>
Form form_of_pairs(std::string_view name, decltype(Form::make) make) {
    const auto numbers_of = [](const void* held) {
        Numbers numbers;
        for (const auto& [value, probability] : held_as<D>(held).rows())
            numbers.insert(numbers.end(), {value, probability});
        return numbers;
    };
    return form_with<D>(name, {{"value", Form::Kind::measure}, {"probability", Form::Kind::real}}, true, numbers_of,
                        make);
}

AnyDistribution discrete_from(const Numbers& numbers, const AnyDistribution&) {
    Numbers columns[2];
    for (std::size_t i = 0; i < numbers.size(); ++i) columns[i % 2].push_back(numbers[i]);
    return Discrete{columns[0], columns[1]};
}

AnyDistribution cumulative_from(const Numbers& numbers, const AnyDistribution&) {
    std::vector<Empirical::Point> points;
    for (std::size_t i = 0; i < numbers.size(); i += 2) points.push_back({numbers[i], numbers[i + 1]});
    return Empirical::cumulative(points);
}

/// Formats the numbers, and leaves out trailing fields that have their default values.
std::vector<std::string> spelt(const Form& form, Numbers numbers, int digits) {
    while (!form.is_table && numbers.back() == form.fields[numbers.size() - 1].usual) numbers.pop_back();
    std::vector<std::string> words;
    for (const double number : numbers) {
        const bool is_whole = number == std::round(number) && std::abs(number) < 1e15;
        words.push_back(digits == 0 || is_whole ? fmt::format("{}", number + 0.0)
                                                : fmt::format("{:.{}g}", number, digits));
    }
    return words;
}

/// Returns 6, or enough digits to keep three digits of the spread in Uniform{1000000.2, 1000000.4} or Normal{1000000.2,
/// 0.1}.
int digits_for(const Form& form, const Numbers& numbers) {
    double first = 0;
    double last = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (form.fields[i % form.fields.size()].kind != Form::Kind::measure || !std::isfinite(numbers[i])) continue;
        last = numbers[i];
        if (first == 0) first = last;
    }
    const double ratio = std::abs(first) / std::min(std::abs(last - first), std::abs(last));
    return std::isfinite(ratio) && ratio > 1000 ? std::min(4 + static_cast<int>(std::log10(ratio)), 15) : 6;
}

/// Joins the words with commas, and puts each row of a table in braces.
std::string listed(const Form& form, const std::vector<std::string>& words) {
    const bool in_pairs = form.is_table && form.fields.size() == 2;
    std::string list;
    for (std::size_t i = 0; i < words.size(); i += in_pairs ? 2 : 1)
        list.append(i > 0 ? ", " : "").append(in_pairs ? fmt::format("{{{}, {}}}", words[i], words[i + 1]) : words[i]);
    return list;
}

}  // namespace

const std::vector<Form>& Form::all() {
    using Truncated = TruncatedNormal;
    static const std::vector<Form> forms{
        form_of<Constant, &Constant::value>("Constant", "value"),
        form_of<Uniform, &Uniform::low, &Uniform::high>("Uniform", "low", "high"),
        form_of<UniformInteger, &UniformInteger::low, &UniformInteger::high>("UniformInteger", "low", "high"),
        form_of<Exponential, &Exponential::mean>("Exponential", "mean"),
        form_of<Normal, &Normal::mean, &Normal::deviation>("Normal", "mean", "deviation"),
        form_of<Truncated, &Truncated::mean, &Truncated::deviation, &Truncated::low, &Truncated::high>(
            "TruncatedNormal", "mean", "deviation", "low", "high"),
        form_of<Lognormal, &Lognormal::mean, &Lognormal::deviation>("Lognormal", "mean", "deviation"),
        form_of<Gamma, &Gamma::shape, &Gamma::scale>("Gamma", "shape", "scale"),
        form_of<Erlang, &Erlang::k, &Erlang::mean>("Erlang", "k", "mean"),
        form_of<Weibull, &Weibull::shape, &Weibull::scale>("Weibull", "shape", "scale"),
        form_of<Beta, &Beta::alpha, &Beta::beta, &Beta::low, &Beta::high>("Beta", "alpha", "beta", "low", "high"),
        form_of<Triangular, &Triangular::low, &Triangular::mode, &Triangular::high>("Triangular", "low", "mode",
                                                                                    "high"),
        form_of<Pert, &Pert::low, &Pert::mode, &Pert::high>("Pert", "low", "mode", "high"),
        form_of<Poisson, &Poisson::mean>("Poisson", "mean"),
        form_of<Binomial, &Binomial::trials, &Binomial::probability>("Binomial", "trials", "probability"),
        form_of<Geometric, &Geometric::probability>("Geometric", "probability"),
        form_of<Bernoulli, &Bernoulli::probability>("Bernoulli", "probability"),
        form_of<Shifted, &Shifted::by>("Shifted", "by"),
        form_of<WithZeros, &WithZeros::probability>("WithZeros", "probability"),
        form_of_pairs<Discrete>("Discrete", discrete_from),
        // Empirical has two forms. A distribution that was constructed in C++ gets the first.
        form_of_pairs<Empirical>("Empirical::cumulative", cumulative_from),
        form_with<Empirical>(
            "Empirical", {{"value", Kind::measure}}, true, nullptr,
            [](const Numbers& numbers, const AnyDistribution&) -> AnyDistribution { return Empirical(numbers); })};
    return forms;
}

AnyDistribution Form::made_from(const Numbers& numbers, const AnyDistribution& inner) const {
    AnyDistribution made = make(numbers, inner);
    made.form_ = this;
    made.numbers_ = std::make_shared<const Numbers>(numbers);
    return made;
}

AnyDistribution::AnyDistribution(const std::type_info& type, std::shared_ptr<const void> held)
    : form_(&*std::find_if(Form::all().begin(), Form::all().end(), [&](const Form& one) { return *one.type == type; })),
      held_(std::move(held)),
      numbers_(std::make_shared<const Numbers>(form_->numbers_of(held_.get()))) {}

double AnyDistribution::operator()(Generator& generator) const { return form_->draw(held_.get(), generator); }

void AnyDistribution::validate() const { form_->validate(held_.get()); }

std::string_view AnyDistribution::name() const { return form_->name.substr(0, form_->name.find(':')); }

std::vector<std::pair<std::string_view, double>> AnyDistribution::parameters() const {
    std::vector<std::pair<std::string_view, double>> named;
    for (std::size_t i = 0; !form_->is_table && i < numbers_->size(); ++i)
        named.emplace_back(form_->fields[i].name, (*numbers_)[i]);
    return named;
}

std::string AnyDistribution::text() const {
    std::vector<std::string> words = spelt(*form_, *numbers_, 0);
    if (form_->inner_of != nullptr) words.push_back(form_->inner_of(held_.get()).text());
    return fmt::format("{}({})", form_->name, listed(*form_, words));
}

std::string AnyDistribution::code() const {
    const std::vector<std::string> words = spelt(*form_, *numbers_, digits_for(*form_, *numbers_));
    if (form_->is_table)
        return fmt::format(fmt::runtime(name() == form_->name ? "{}{{{}}}" : "{}({{{}}})"), form_->name,
                           listed(*form_, words));
    std::vector<std::string> assignments;
    for (std::size_t i = 0; i < words.size(); ++i)
        if (std::isfinite((*numbers_)[i]))
            assignments.push_back(fmt::format(".{} = {}", form_->fields[i].name, words[i]));
    if (form_->inner_of != nullptr) assignments.push_back(".distribution = " + form_->inner_of(held_.get()).code());
    return fmt::format("{}{{{}}}", form_->name, listed(*form_, assignments));
}

void Shifted::validate() const {
    detail::ParameterCheck{"Shifted"}.finite("by", by);
    distribution.validate();
}

double WithZeros::operator()(Generator& generator) const {
    return generator.uniform() < probability ? 0 : distribution(generator);
}

void WithZeros::validate() const {
    detail::ParameterCheck{"WithZeros"}.within("probability", probability, 0, 1);
    distribution.validate();
}

}  // namespace pucksim
