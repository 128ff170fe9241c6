#include "evidence.hpp"

#include <algorithm>
#include <cmath>

namespace pucksim::detail::searching {
namespace {

/// The cost of a fit grows with the cube of its readings, so it uses only this many of the latest and of the earlier
/// outcomes.
constexpr std::size_t latest_fitted = 130;
constexpr std::size_t earlier_fitted = 60;
constexpr double least_degrees_of_freedom = 30;

double value_at_share(std::vector<double> values, double share) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

/// Leaves a value up to `knee` unchanged, and compresses larger values so that they stay below twice `knee`.
double soft_capped(double value, double knee) { return value <= knee || knee <= 0 ? value : knee * (2 - knee / value); }

}  // namespace

Evidence::Evidence(const Space& space, std::size_t measures)
    : least_deviations(measures), space_(space), surrogates_(measures, Surrogate{space.size()}) {}

void Evidence::add(std::vector<Outcome> round) {
    leaders_.push_back(outcomes_.size());
    for (Outcome& outcome : round) {
        unusable_[outcome.candidate] |= outcome.is_unusable;
        outcomes_.push_back(std::move(outcome));
    }
}

double Evidence::deviation(std::size_t measure) const {
    double squares = 0;
    double freedom = 0;
    // This pools the last third of the rounds, and more if those have few runs. The first round had no leader.
    for (std::size_t i = leaders_.size();
         i-- > 1 && (freedom < least_degrees_of_freedom || 3 * i >= 2 * leaders_.size());) {
        const Estimate& estimate = outcomes_[leaders_[i]].measures[measure];
        if (!std::isfinite(estimate.deviation)) continue;
        freedom += static_cast<double>(estimate.count - 1);
        squares += static_cast<double>(estimate.count - 1) * estimate.deviation * estimate.deviation;
    }
    return std::max(std::sqrt(squares / std::max(freedom, 1.0)), least_deviations[measure]);
}

bool Evidence::is_noisy() const {
    for (std::size_t measure = 0; measure < surrogates_.size(); ++measure)
        if (deviation(measure) > 0) return true;
    return false;
}

std::vector<const Outcome*> Evidence::window(const Candidate& leader) const {
    std::vector<const Outcome*> chosen;
    std::set<Candidate> seen;
    std::vector<std::pair<double, const Outcome*>> earlier;
    for (std::size_t i = outcomes_.size(); i-- > 0;) {
        const Outcome& outcome = outcomes_[i];
        const bool is_new = seen.insert(outcome.candidate).second;
        if (chosen.size() < latest_fitted)
            chosen.push_back(&outcome);
        else  // An outcome of a candidate that is already included ranks after those of all other candidates.
            earlier.emplace_back(space_.distance(outcome.candidate, leader) + (is_new ? 0 : 1), &outcome);
    }
    std::ranges::stable_sort(earlier, {}, [](const auto& entry) { return entry.first; });
    for (std::size_t i = 0; i < std::min(earlier.size(), earlier_fitted); ++i) chosen.push_back(earlier[i].second);
    return chosen;
}

/// The candidates for which the measure was never defined, in so many runs that this is unlikely to be chance, given
/// how often the other candidates lack a value.
std::set<Candidate> Evidence::without_value(std::size_t measure) const {
    std::map<Candidate, std::pair<double, double>> counts;
    for (const Outcome& outcome : outcomes_) {
        auto& [runs, values] = counts[outcome.candidate];
        runs += static_cast<double>(outcome.runs);
        values += static_cast<double>(outcome.measures[measure].count);
    }
    double gaps = 0;
    double tries = 0;
    for (const auto& [candidate, count] : counts) {
        if (count.second == 0) continue;
        gaps += count.first - count.second;
        tries += count.first - 1;  // One run is known to have a value, so it is no evidence.
    }
    std::set<Candidate> found;
    for (const auto& [candidate, count] : counts)
        if (count.second == 0 && std::pow(gaps / std::max(tries, 1.0), count.first) < 0.01) found.insert(candidate);
    return found;
}

/// An overloaded queue gives values a thousand times the rest, which would dominate a fit. Extreme values are therefore
/// compressed, and the fit is allowed to miss them. Values within the noise of the good candidates are left unchanged.
std::vector<Reading> Evidence::damped_readings(const std::vector<const Outcome*>& outcomes, std::size_t measure) const {
    std::vector<double> sound;
    for (const Outcome* outcome : outcomes)
        if (const double mean = outcome->measures[measure].mean; !outcome->is_unusable && !std::isnan(mean))
            sound.push_back(measure == 0 ? mean : std::abs(mean));
    const bool has_values = !sound.empty();
    const std::set<Candidate> blank = sound.size() < outcomes.size() ? without_value(measure) : std::set<Candidate>{};
    if (!has_values) sound.push_back(1);
    const double origin = measure == 0 ? value_at_share(sound, 0.5) : 0;
    const double usual = measure == 0 ? 3 * (origin - value_at_share(sound, 0.05)) : value_at_share(sound, 0.3);
    const double knee = std::max(usual, 3 * deviation(measure));
    const double worst = std::max(soft_capped(std::ranges::max(sound) - origin, knee), knee);

    std::vector<Reading> readings;
    for (const Outcome* outcome : outcomes) {
        const Estimate& estimate = outcome->measures[measure];
        // An undefined value is skipped, unless its candidate never has a value. Such a candidate counts as the worst.
        if (estimate.count == 0 && has_values && !outcome->is_unusable && !blank.contains(outcome->candidate)) continue;
        const double raw = estimate.mean - origin;
        const double value = outcome->is_unusable || estimate.count == 0 ? (worst > 0 ? worst : 1)
                             : measure > 0 && raw < 0                    ? -soft_capped(-raw, knee)
                                                                         : soft_capped(raw, knee);
        const double runs = std::max(static_cast<double>(estimate.count), 1.0);
        // Runs that all missed a rare event must not be treated as free of noise.
        const double slack =
            std::max(knee > 0 ? 0.15 * (value - knee / 2) : 0, 0.4 * least_deviations[measure] / std::sqrt(runs));
        readings.push_back({space_.coordinates_of(outcome->candidate), outcome->round, runs, value, slack});
    }
    return readings;
}

void Evidence::fit(const Candidate& leader) {
    const std::vector<const Outcome*> outcomes = window(leader);
    std::set<Candidate> seen;
    fitted_candidates_.clear();
    for (const Outcome* outcome : outcomes)
        if (!is_unusable(outcome->candidate) && seen.insert(outcome->candidate).second)
            fitted_candidates_.push_back(outcome->candidate);
    // The first fit gets the most steps, as its scales are furthest from their optimum and its steps are cheap.
    const int steps =
        leaders_.size() == 1 ? 25 : static_cast<int>(std::clamp<std::size_t>(400 / outcomes.size(), 2, 10));
    // The fitted noise is capped by the noise that the leaders show, so that a rough metric is not mistaken for a noisy
    // one.
    for (std::size_t measure = 0; measure < surrogates_.size(); ++measure)
        surrogates_[measure].fit(damped_readings(outcomes, measure), steps,
                                 leaders_.size() > 3 ? 2 * deviation(measure) : Range::unbounded);
}

}  // namespace pucksim::detail::searching
