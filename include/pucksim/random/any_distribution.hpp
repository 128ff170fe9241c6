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

/// One of the library's distributions, chosen as the program runs, say by a parameter or a table's cell. It draws the
/// same numbers as the one that it holds. It never changes, so copies are cheap and threads may share one.
class AnyDistribution {
public:
    /// Always 0.
    AnyDistribution() : AnyDistribution(Constant{0}) {}
    template <class D>
    requires(detail::BuiltIn<D> || detail::OneOf<D, Shifted, WithZeros>) AnyDistribution(D distribution)
        : AnyDistribution(typeid(D), std::make_shared<const D>(std::move(distribution))) {}

    /// Reads a measure that is not a plain number, such as "2h". It throws std::invalid_argument if it cannot.
    using ReadMeasure = std::function<double(const std::string&)>;
    /// From `Lognormal(30, 16)`, `lognormal(mean=30, deviation=16)`, what `code()` gives, or a number for a Constant.
    /// Throws std::invalid_argument with the cause, also for parameters that are not allowed.
    static AnyDistribution parse(std::string_view text, const ReadMeasure& read_measure = {});

    double operator()(Generator& generator) const;
    void validate() const;

    /// Of the type that it holds.
    std::string_view name() const;
    /// The fields of that type which are numbers, in order. A table has none.
    std::vector<std::pair<std::string_view, double>> parameters() const;
    /// Such as `Lognormal(30, 16)`, with every digit.
    std::string text() const;
    /// C++, such as `Lognormal{.mean = 30, .deviation = 16}`. It has six digits, or more if the numbers are close.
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

/// The parts between the commas that are in no brackets, trimmed.
std::vector<std::string> split_outside_brackets(std::string_view text);

}  // namespace detail
}  // namespace pucksim
