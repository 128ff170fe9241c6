#include "likelihood.hpp"

#include <algorithm>
#include <cmath>

#include "minimise.hpp"
#include "special.hpp"

namespace pucksim::detail {
namespace {

/// One distribution of a Variant.
struct Candidate {
    double above(double x) const { return density.above(x - shift); }
    CumulativeShare cumulative() const {
        return [*this](double x) { return (1 - zeros) * (1 - above(x)) + (x >= 0 ? zeros : 0); };
    }

    Density density;
    double shift = 0;
    double zeros = 0;
    double log_likelihood = 0;
};

class Likelihood {
public:
    Likelihood(const Variant& variant, const Sample& sample)
        : variant_(variant),
          sample_(sample),
          is_count_(variant.family.values == Family::Values::counts),
          summary(summary_of_values()) {}

    Candidate at(const Coordinates& place) const {
        const double coordinate = place[std::min(variant_.family.coordinates, place.size() - 1)];
        ValueSummary shifted = summary;
        double shift = variant_.shift.value_or(summary.low_at(coordinate));
        for (double* figure : {&shifted.mean, &shifted.least, &shifted.most}) *figure -= shift;
        Density density = variant_.family.density(place, shifted);
        if (!variant_.shift) shift = summary.low_at(coordinate, density.power);
        Candidate candidate{std::move(density), shift};
        evaluate(candidate);
        return candidate;
    }

private:
    ValueSummary summary_of_values() const {
        std::vector<Weighted> points = sample_.finished;
        const bool has_zeros = sample_.zeros > 0 && !variant_.with_zeros;
        if (has_zeros) points.insert(points.begin(), {0, sample_.zeros});
        const double margin = sample_.is_coarse || is_count_ ? sample_.step / 2 : 0;
        const double finished_most = points.back().value;
        ValueSummary values{.mean = 0,
                            .deviation = 0,
                            .least = has_zeros ? sample_.step / 2 : points.front().value + margin,
                            .most = sample_.most > finished_most ? sample_.most : finished_most - margin,
                            .low_gap = margin > 0 || has_zeros ? 0 : points[1].value - points[0].value,
                            .high_gap = margin > 0 ? 0 : finished_most - points[points.size() - 2].value,
                            .is_signed = sample_.least < 0};
        // The true length of an unfinished stay is greater than its value, so it is taken to be at least the least
        // finished value.
        for (const auto [value, weight] : sample_.unfinished) points.push_back({std::max(value, values.least), weight});
        double size = 0;
        for (const auto [value, weight] : points) values.mean += weight / (size += weight) * (value - values.mean);
        for (const auto [value, weight] : points) values.deviation += weight / size * square(value - values.mean);
        values.deviation = std::sqrt(values.deviation);
        return values;
    }

    /// The log-probability of a draw that rounds to x.
    double log_probability(const Candidate& candidate, double x) const {
        const double from = candidate.above(x - sample_.step / 2);
        const double probability = from - candidate.above(x + sample_.step / 2);
        // Far out in a tail the difference is lost to rounding error, so the density is used.
        if (probability > 1e-10 * from) return std::log(probability);
        return candidate.density.log_density(x - candidate.shift) + std::log(sample_.step);
    }

    /// Sets the log-likelihood, and the most likely probability of further zeros.
    void evaluate(Candidate& candidate) const {
        double sum = 0;
        for (const auto [value, weight] : sample_.finished)
            sum += weight * (sample_.is_coarse && !is_count_ ? log_probability(candidate, value)
                                                             : candidate.density.log_density(value - candidate.shift));
        for (const auto [value, weight] : sample_.unfinished) sum += weight * std::log(candidate.above(value));
        if (variant_.with_zeros) {
            const double own = candidate.above(-sample_.step / 2) - candidate.above(sample_.step / 2);
            const double more = candidate.zeros = std::max((sample_.zeros / sample_.size - own) / (1 - own), 0.0);
            sum +=
                sample_.zeros * std::log(more + (1 - more) * own) + (sample_.size - sample_.zeros) * std::log1p(-more);
        } else if (sample_.zeros > 0) {
            sum += sample_.zeros * log_probability(candidate, 0);
        }
        candidate.log_likelihood = sum;
    }

    const Variant& variant_;
    const Sample& sample_;
    bool is_count_;

public:
    ValueSummary summary;
};

}  // namespace

std::optional<Estimated> most_likely(const Variant& variant, const Sample& sample) {
    const std::size_t coordinates = variant.family.coordinates + !variant.shift;
    const std::size_t parameters = coordinates + variant.family.direct_parameters + variant.with_zeros;
    if (sample.distinct <= parameters) return std::nullopt;

    Likelihood likelihood{variant, sample};
    Coordinates place{};
    Candidate best = likelihood.at(place);
    // The cost is measured from the log-likelihood of the first guess, so that the optimiser's tolerance does not
    // depend on the unit of the values.
    const double origin = std::isfinite(best.log_likelihood) ? best.log_likelihood : 0;
    const auto cost = [&](const Coordinates& at) { return (origin - likelihood.at(at).log_likelihood) / sample.size; };
    const auto improve_from = [&](const Coordinates& start) {
        const Coordinates found = minimise(cost, start, coordinates);
        Candidate candidate = likelihood.at(found);
        if (candidate.log_likelihood <= best.log_likelihood || std::isnan(candidate.log_likelihood)) return;
        best = std::move(candidate);
        place = found;
    };
    improve_from(place);
    // The likelihood of a Triangular has a peak for each value as its mode, and in a small sample they lie far apart.
    const int reach = variant.family.name == "Triangular" ? static_cast<int>(std::min(1000 / sample.size, 8.0)) : 0;
    const double centre = place[2];
    for (int i = -reach; i <= reach; ++i)
        if (i != 0) improve_from({0, 0, centre + 1.5 * i / std::sqrt(sample.size)});
    if (const std::optional<double> whole = best.density.whole; whole && !best.density.is_degenerate) {
        const Coordinates between = place;
        best.log_likelihood = -HUGE_VAL;
        for (const double neighbour : {std::max(std::floor(*whole), 1.0), std::ceil(*whole)}) {
            likelihood.summary.whole = neighbour;
            improve_from(between);
        }
        likelihood.summary.whole = best.density.whole;
    }
    if (best.density.is_degenerate || !std::isfinite(best.log_likelihood)) return std::nullopt;

    Estimated estimated{{.family = best.density.distribution(),
                         .shift = best.shift,
                         .zeros = best.zeros,
                         .log_likelihood = best.log_likelihood,
                         .aic = 2 * (static_cast<double>(parameters) - best.log_likelihood),
                         .cumulative = best.cumulative()},
                        {}};
    constexpr double nudge = 1e-5;
    for (std::size_t i = 0; i < coordinates; ++i) {
        Coordinates near = place;
        near[i] += nudge;
        estimated.neighbours.push_back(likelihood.at(near).cumulative());
    }
    best.zeros += nudge;
    if (variant.with_zeros) estimated.neighbours.push_back(best.cumulative());
    return estimated;
}

}  // namespace pucksim::detail
