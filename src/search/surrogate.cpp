#include "surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pucksim::detail::searching {
namespace {

/// The variance of the level that all places have in common. Values are scaled to a variance of 1.
constexpr double level_variance = 1;

Matrix rows_of(const std::vector<std::vector<double>>& places) {
    Matrix rows{places.size(), places.front().size()};
    for (std::size_t i = 0; i < rows.rows(); ++i)
        for (std::size_t j = 0; j < rows.columns(); ++j) rows(i, j) = places[i][j];
    return rows;
}

/// The coordinates of two different names differ by at least 1, and those of two numbers by at most 1, so this serves
/// for both kinds.
double squared_gap(double a, double b) { return std::min((a - b) * (a - b), 1.0); }

}  // namespace

/// The terms of the covariance between one place and many others.
struct Surrogate::Similarity {
    explicit Similarity(std::size_t count) : distance(count), matern(count), slope(count), additive(count) {}

    /// The squared distance, in units of the length scales.
    std::vector<double> distance;
    std::vector<double> matern;
    /// Minus twice the derivative of `matern` by `distance`.
    std::vector<double> slope;
    std::vector<double> additive;
};

Surrogate::Surrogate(std::size_t variables) : logarithms_{-1, 0, -8, -3, -4, -3, -0.5} {
    logarithms_.resize(lengths + variables, std::log(0.4 * std::sqrt(static_cast<double>(variables))));
    strides_.assign(logarithms_.size(), 0.2);
}

void Surrogate::compare(std::span<const double> place, const Matrix& others, std::size_t first,
                        Similarity& similarity) const {
    std::ranges::fill(similarity.distance, 0.0);
    std::ranges::fill(similarity.additive, 0.0);
    const double narrowing = 1 / (scales_[additive_length] * scales_[additive_length]);
    const double share = 1 / static_cast<double>(place.size());
    double* const distance = similarity.distance.data();
    double* const sum = similarity.additive.data();
    for (std::size_t j = 0; j < place.size(); ++j) {
        const double* const column = others.column(j).data();
        const double here = place[j];
        const double weight = 1 / (scales_[lengths + j] * scales_[lengths + j]);
        for (std::size_t i = first, end = others.rows(); i < end; ++i) {
            const double gap = weight * squared_gap(here, column[i]);
            distance[i] += gap;
            sum[i] += share / (1 + narrowing * gap);
        }
    }
    for (std::size_t i = first; i < others.rows(); ++i) {
        const double root = std::sqrt(5 * distance[i]);
        const double decay = std::exp(-root);
        similarity.matern[i] = (1 + root + root * root / 3) * decay;
        similarity.slope[i] = 5.0 / 3 * (1 + root) * decay;
    }
}

double Surrogate::signal(const Similarity& similarity, std::size_t row) const {
    return level_variance + scales_[joint] * similarity.matern[row] + scales_[additive] * similarity.additive[row] +
           (similarity.distance[row] == 0 ? scales_[rough] : 0);
}

double Surrogate::overlap(std::size_t a, std::size_t b) const {
    return readings_[a].block == readings_[b].block ? 1 / std::max(readings_[a].runs, readings_[b].runs) : 0;
}

void Surrogate::factor() {
    scales_.clear();
    for (const double logarithm : logarithms_) scales_.push_back(std::exp(logarithm));
    const std::size_t count = readings_.size();
    Matrix covariance{count, count};
    Similarity similarity{count};
    std::vector<double> values;
    for (std::size_t a = 0; a < count; ++a) {
        compare(readings_[a].place, places_, a, similarity);
        for (std::size_t b = a; b < count; ++b)
            covariance(b, a) = signal(similarity, b) +
                               overlap(a, b) * (scales_[shared_noise] + scales_[smooth_noise] * similarity.matern[b]);
        covariance(a, a) += scales_[own_noise] / readings_[a].runs + std::pow(readings_[a].slack / spread_, 2);
        values.push_back((readings_[a].value - centre_) / spread_);
    }
    covariance_ = Cholesky{covariance};
    weights_ = covariance_.solve(std::move(values));
}

/// The gradient of the logarithm of the marginal likelihood, as in section 5.4 of Rasmussen and Williams.
std::vector<double> Surrogate::gradient() const {
    const std::size_t count = readings_.size();
    const Matrix inverse = covariance_.inverse();
    const double narrowing = 1 / (scales_[additive_length] * scales_[additive_length]);
    const double each_variable = 2 * scales_[additive] / static_cast<double>(places_.columns());
    std::vector<double> slopes(scales_.size());
    Similarity similarity{count};
    std::vector<double> misfits(count);
    for (std::size_t a = 0; a < count; ++a) {
        compare(readings_[a].place, places_, a, similarity);
        for (std::size_t b = a; b < count; ++b) {
            const double misfit = misfits[b] = (a == b ? 0.5 : 1) * (weights_[a] * weights_[b] - inverse(b, a));
            const double shared = overlap(a, b);
            slopes[joint] += misfit * similarity.matern[b];
            slopes[additive] += misfit * similarity.additive[b];
            slopes[rough] += similarity.distance[b] == 0 ? misfit : 0;
            slopes[shared_noise] += misfit * shared;
            slopes[smooth_noise] += misfit * shared * similarity.matern[b];
            similarity.slope[b] *= misfit * (scales_[joint] + shared * scales_[smooth_noise]);
        }
        slopes[own_noise] += misfits[a] / readings_[a].runs;
        for (std::size_t j = 0; j < places_.columns(); ++j) {
            const std::span<const double> column = places_.column(j);
            const double weight = 1 / (scales_[lengths + j] * scales_[lengths + j]);
            double jointly = 0;
            double alone = 0;
            for (std::size_t b = a + 1; b < count; ++b) {
                const double gap = weight * squared_gap(column[a], column[b]);
                const double width = 1 + narrowing * gap;
                jointly += similarity.slope[b] * gap;
                alone += misfits[b] * gap / (width * width);
            }
            slopes[lengths + j] += jointly + each_variable * narrowing * alone;
            slopes[additive_length] += each_variable * narrowing * alone;
        }
    }
    for (std::size_t variance = 0; variance < additive_length; ++variance) slopes[variance] *= scales_[variance];
    return slopes;
}

void Surrogate::step(double most_noise) {
    std::vector<double> slopes = gradient();
    // Weak priors, for when there are few readings: the lengths are alike, and about as long as the ranges.
    const std::span<const double> all_lengths = std::span{logarithms_}.subspan(lengths);
    const auto variables = static_cast<double>(all_lengths.size());
    const double usual = std::accumulate(all_lengths.begin(), all_lengths.end(), 0.0) / variables;
    for (std::size_t i = lengths; i < slopes.size(); ++i) slopes[i] -= 2 * (logarithms_[i] - usual) + usual / variables;
    slopes[additive_length] -= logarithms_[additive_length];
    for (const Scale variance : {joint, additive}) slopes[variance] -= 0.1 * logarithms_[variance];
    for (const Scale variance : {rough, shared_noise, smooth_noise, own_noise})
        slopes[variance] -= 0.01 * (logarithms_[variance] + 6);

    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const bool is_variance = i < additive_length;
        const double stride = std::abs(strides_[i]) * (slopes[i] * strides_[i] > 0 ? 1.3 : 0.5);
        strides_[i] = std::copysign(std::clamp(stride, 0.04, is_variance ? 1.0 : 0.3), slopes[i]);
        logarithms_[i] = std::clamp(logarithms_[i] + strides_[i], is_variance ? -18.0 : -6.0, is_variance ? 8.0 : 4.0);
    }
    for (const Scale noise : {shared_noise, smooth_noise, own_noise})
        logarithms_[noise] = std::min(logarithms_[noise], std::max(2 * std::log(most_noise / spread_), -18.0));
}

void Surrogate::fit(std::vector<Reading> readings, int steps, double most_noise) {
    readings_ = std::move(readings);
    std::vector<std::vector<double>> places;
    const auto count = static_cast<double>(readings_.size());
    centre_ = spread_ = 0;
    for (const Reading& reading : readings_) {
        places.push_back(reading.place);
        centre_ += reading.value / count;
    }
    for (const Reading& reading : readings_) spread_ = std::hypot(spread_, reading.value - centre_);
    spread_ = std::max({spread_ / std::sqrt(count), 1e-9 * std::abs(centre_), 1e-100});
    places_ = rows_of(places);
    for (factor(); steps-- > 0; factor()) step(most_noise);
}

double Surrogate::mean_at(std::span<const double> place) const {
    Similarity similarity{readings_.size()};
    compare(place, places_, 0, similarity);
    double sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) sum += weights_[i] * signal(similarity, i);
    return centre_ + spread_ * sum;
}

Surrogate::Belief Surrogate::belief_at(const std::vector<std::vector<double>>& places) const {
    Belief belief{{}, {places.size(), places.size()}, spread_};
    const Matrix rows = rows_of(places);
    Matrix with_readings{readings_.size(), places.size()};
    Similarity similarity{std::max(readings_.size(), places.size())};
    for (std::size_t a = 0; a < places.size(); ++a) {
        compare(places[a], places_, 0, similarity);
        const std::span<double> column = with_readings.column(a);
        for (std::size_t i = 0; i < column.size(); ++i) column[i] = signal(similarity, i);
        belief.means.push_back(centre_ +
                               spread_ * std::inner_product(column.begin(), column.end(), weights_.begin(), 0.0));
        compare(places[a], rows, a, similarity);
        for (std::size_t b = a; b < places.size(); ++b) belief.covariance(b, a) = signal(similarity, b);
    }
    covariance_.solve_lower(with_readings);
    belief.covariance.add_square(with_readings, -1);
    return belief;
}

}  // namespace pucksim::detail::searching
