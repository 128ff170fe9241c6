#include <pucksim/random/tables.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "interpolation.hpp"
#include "parameter_check.hpp"

namespace pucksim {
namespace {

using detail::ParameterCheck;

constexpr double sum_tolerance = 0.01 + 1e-12;  // three times 0.33 must pass, however it rounds

double sum(const std::vector<double>& numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

template <class Field>
std::vector<double> column(std::initializer_list<Discrete::Outcome> outcomes, Field field) {
    std::vector<double> numbers;
    numbers.reserve(outcomes.size());
    for (const Discrete::Outcome& outcome : outcomes) numbers.push_back(outcome.*field);
    return numbers;
}

void check_outcomes(const ParameterCheck& check, const std::vector<double>& values, const std::string& weight_name,
                    const std::vector<double>& weights) {
    check.not_empty("values", values.size());
    if (weights.size() != values.size())
        check.fail("each value needs one " + weight_name + ", but the lists have " + std::to_string(values.size()) +
                   " and " + std::to_string(weights.size()) + " entries");
    for (std::size_t index = 0; index < values.size(); ++index) {
        check.entry(index).finite("value", values[index]);
        check.entry(index).not_negative(weight_name, weights[index]);
    }
}

// A value of weight 0 is never drawn: it starts where the next one does, or at exactly 1.
std::vector<double> shares_before(const std::vector<double>& weights) {
    const double total = sum(weights);
    std::vector<double> shares;
    shares.reserve(weights.size());
    double so_far = 0;
    for (const double weight : weights) {
        shares.push_back(so_far / total);
        so_far += weight;
    }
    return shares;
}

}  // namespace

Discrete::Discrete(std::initializer_list<Outcome> outcomes)
    : Discrete(column(outcomes, &Outcome::value), column(outcomes, &Outcome::probability)) {}

Discrete::Discrete(std::vector<double> values, const std::vector<double>& probabilities) : values_{std::move(values)} {
    const ParameterCheck check{"Discrete"};
    check_outcomes(check, values_, "probability", probabilities);
    const double total = sum(probabilities);
    check.require(std::abs(total - 1) <= sum_tolerance, "the sum of the probabilities", total,
                  "within 0.01 of 1; for relative weights, use Discrete::weighted(values, weights)");
    shares_before_ = shares_before(probabilities);
}

Discrete Discrete::weighted(std::vector<double> values, const std::vector<double>& weights) {
    const ParameterCheck check{"Discrete::weighted"};
    check_outcomes(check, values, "weight", weights);
    check.positive("the sum of the weights", sum(weights));
    Discrete table;
    table.shares_before_ = shares_before(weights);
    table.values_ = std::move(values);
    return table;
}

double Discrete::operator()(Generator& generator) const {
    return values_[detail::last_at_most(shares_before_, generator.uniform())];
}

std::vector<Discrete::Outcome> Discrete::rows() const {
    std::vector<Outcome> outcomes;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const double probability = (i + 1 < values_.size() ? shares_before_[i + 1] : 1) - shares_before_[i];
        outcomes.push_back({values_[i], std::round(probability * 1e14) / 1e14});
    }
    return outcomes;
}

Empirical::Empirical(std::vector<double> observations) {
    const ParameterCheck check{"Empirical"};
    const std::size_t count = observations.size();
    check.not_empty("observations", count);
    for (std::size_t index = 0; index < count; ++index) check.entry(index).finite("value", observations[index]);
    std::sort(observations.begin(), observations.end());
    check.finite("the range of the values", observations.back() - observations.front());

    add({observations.front(), 0});
    for (std::size_t rank = 1; rank + 1 < count; ++rank)
        add({observations[rank], static_cast<double>(rank) / static_cast<double>(count - 1)});
    add({observations.back(), 1});
}

Empirical Empirical::cumulative(const std::vector<Point>& points) {
    const ParameterCheck check{"Empirical::cumulative"};
    check.not_empty("points", points.size());
    Empirical table;
    table.add({points.front().value, 0});
    for (std::size_t index = 0; index < points.size(); ++index) {
        const auto [value, probability] = points[index];
        const ParameterCheck entry = check.entry(index);
        entry.finite("value", value);
        entry.at_least("value", value, "the one before", table.values_.back());
        entry.within("cumulative probability", probability, 0, 1 + 1e-12);  // a running sum may round above 1
        entry.at_least("cumulative probability", probability, "the one before", table.cumulative_.back());
        table.add({value, std::min(probability, 1.0)});
    }
    const double last = table.cumulative_.back();
    check.require(1 - last <= sum_tolerance, "the last cumulative probability", last, "from 0.99 to 1");
    check.finite("the range of the values", points.back().value - points.front().value);
    table.add({points.back().value, 1});
    return table;
}

std::vector<Empirical::Point> Empirical::rows() const {
    std::vector<Point> points;
    for (std::size_t i = 0; i < values_.size(); ++i)
        if (i == 0 || values_[i] != values_[i - 1] || cumulative_[i] != cumulative_[i - 1])
            points.push_back({values_[i], cumulative_[i]});
    return points;
}

void Empirical::add(Point point) {
    values_.push_back(point.value);
    cumulative_.push_back(point.cumulative_probability);
}

double Empirical::operator()(Generator& generator) const {
    const double u = generator.uniform();
    const std::size_t below = detail::last_at_most(cumulative_, u);
    const double share = (u - cumulative_[below]) / (cumulative_[below + 1] - cumulative_[below]);
    return detail::part_way(values_[below], values_[below + 1], share);
}

}  // namespace pucksim
