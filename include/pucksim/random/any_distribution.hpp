#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include <pucksim/random/distributions.hpp>

namespace pucksim {

struct Shifted;
struct WithZeros;

namespace detail {
struct DistributionForm;
}

/// Holds any of the library's distributions, chosen at run time, such as by a parameter or a table's cell. It draws the
/// same numbers as the distribution that it holds. It never changes, so copies are cheap and threads may share one.
class AnyDistribution {
public:
    /// Makes a distribution that always draws 0.
    AnyDistribution() : AnyDistribution(Constant{0}) {}
    template <class D>
    requires(detail::BuiltIn<D> || detail::OneOf<D, Shifted, WithZeros>) AnyDistribution(D distribution)
        : AnyDistribution(typeid(D), std::make_shared<const D>(std::move(distribution))) {}

    /// A function that reads a parameter with a unit, such as "2h". It throws std::invalid_argument if it cannot.
    using ReadMeasure = std::function<double(const std::string&)>;
    /// Reads `Lognormal(30, 16)`, `lognormal(mean=30, deviation=16)`, the output of `code()`, or a number for a
    /// Constant. Throws std::invalid_argument with the cause if the text or a parameter is not valid.
    static AnyDistribution parse(std::string_view text, const ReadMeasure& read_measure = {});

    double operator()(Generator& generator) const;
    void validate() const;

    /// Returns the name of the type that is held, such as "Lognormal".
    std::string_view name() const;
    /// Returns the numeric parameters with their names, in order. A distribution given by a table has none.
    std::vector<std::pair<std::string_view, double>> parameters() const;
    /// Returns a text that `parse` reads, such as `Lognormal(30, 16)`, with every digit.
    std::string text() const;
    /// Returns C++, such as `Lognormal{.mean = 30, .deviation = 16}`. Numbers have six digits, or more if they are
    /// close.
    std::string code() const;

private:
    friend struct detail::DistributionForm;
    AnyDistribution(const std::type_info& type, std::shared_ptr<const void> held);

    const detail::DistributionForm* form_;
    std::shared_ptr<const void> held_;
    std::shared_ptr<const std::vector<double>> numbers_;
};

/// A draw of `distribution`, plus `by`.
struct Shifted {
    detail::Quantity by = detail::unset;
    AnyDistribution distribution{};

    double operator()(Generator& generator) const { return by + distribution(generator); }
    void validate() const;
};

/// 0 with `probability`, and otherwise a draw of `distribution`.
struct WithZeros {
    double probability = detail::unset;
    AnyDistribution distribution{};

    double operator()(Generator& generator) const;
    void validate() const;
};

namespace detail {

/// Splits the text at the commas that are outside all brackets, and trims each part.
std::vector<std::string> split_outside_brackets(std::string_view text);

}  // namespace detail
}  // namespace pucksim
