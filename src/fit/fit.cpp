#include <pucksim/fit/fit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <pucksim/text/spelling.hpp>
#include <pucksim/text/text_table.hpp>
#include "goodness.hpp"

namespace pucksim {
namespace {

using detail::Family;
using detail::readable;
using detail::Sample;

constexpr std::size_t fewest_to_fit = 10;
constexpr std::size_t most_outcomes = 12;
// A needless extra parameter lowers the AIC by `strong_evidence` once in a thousand times, and by `some_evidence` once
// in seventy.
constexpr double strong_evidence = 9;
constexpr double some_evidence = 4;

void require(bool holds, std::string_view problem) {
    if (!holds) throw std::invalid_argument(std::string{problem});
}

bool is_named(const Family& family, const std::string& name) {
    return detail::plain_name(family.name) == detail::plain_name(name);
}

Family::Values values_of(const FamilyFit& fit) {
    return std::ranges::find(detail::families(), fit.family.name(), &Family::name)->values;
}

void check(std::span<const double> values, const ValueFitOptions& options) {
    require(!values.empty(), "there are no values to fit");
    require(std::ranges::all_of(values, [](double x) { return std::abs(x) <= 1e100; }),
            "each value to fit must be a number of at most 1e100 in size");
    require(options.unfinished.empty() || options.unfinished.size() == values.size(),
            "unfinished must be empty, or have a flag for each value");
    require(!options.rounded || (*options.rounded >= 0 && std::isfinite(*options.rounded)),
            "the step of the rounding must be a number of at least 0");
    require(std::isfinite(options.shift.value_or(0)), "the shift must be a finite number");
    require(!options.shift || !options.estimate_shift, "a shift cannot be both given and estimated");
    require(!options.counts || !options.rounded, "counts cannot be rounded");
    std::vector<std::string> known;
    for (const Family& family : detail::families())
        if (known.empty() || known.back() != family.name) known.emplace_back(family.name);
    for (const std::string& name : options.families)
        require(std::ranges::any_of(detail::families(), [&](const Family& family) { return is_named(family, name); }),
                fmt::format("there is no family '{}' to fit. {}", name, detail::hint(name, known)));
}

/// Whether a family is worth fitting to the sample. `start` is the shift, or is empty if the shift is to be estimated.
bool suits(const Family& family, const Sample& sample, const ValueFitOptions& options, std::optional<double> start) {
    using enum Family::Values;
    const auto is_it = [&](const std::string& name) { return is_named(family, name); };
    if (!options.families.empty() && std::ranges::none_of(options.families, is_it)) return false;
    const bool are_shares = sample.least >= 0 && sample.most <= 1 && sample.most > 0.5;
    if (family.values == counts)
        return sample.is_whole && sample.step == 1 && sample.unfinished.empty() && !options.rounded &&
               (family.name == "Bernoulli") == (sample.most - start.value_or(0) == 1) &&
               start.value_or(0) == std::round(start.value_or(0)) &&
               (sample.least >= 0 || start != 0.0 || family.direct_parameters > 0);
    if (options.counts) return false;
    if (family.name == "Beta") return (family.values == shares) == are_shares;
    return family.values == any || sample.least >= 0 || (family.values == shiftable && start != 0.0);
}

/// Zeros in the sample may be small values that were rounded. They get a probability of their own only on strong
/// evidence.
std::optional<detail::Estimated> fit_family(const Family& family, const Sample& sample, std::optional<double> start) {
    if (family.values == Family::Values::counts && family.direct_parameters == 0) {
        if (!start) start = sample.least;
    } else if (family.values != Family::Values::shiftable) {
        start = 0;
    }
    const std::size_t others = sample.ordered->finished.size() - static_cast<std::size_t>(sample.zeros);
    std::optional<detail::Estimated> best;
    for (const bool with_zeros : {false, true}) {
        if (with_zeros ? sample.zeros == 0 || others < fewest_to_fit : sample.zeros > 0 && sample.step == 0) continue;
        auto estimated = detail::most_likely({family, start, with_zeros}, sample);
        if (estimated && (!best || estimated->fit.aic < best->fit.aic - strong_evidence)) best = std::move(estimated);
    }
    return best;
}

std::vector<FamilyFit> ranked_fits(const Sample& sample, const ValueFitOptions& options, std::optional<double> start) {
    std::vector<FamilyFit> fits;
    if (sample.ordered->finished.size() < fewest_to_fit) return fits;
    for (const Family& family : detail::families()) {
        if (!suits(family, sample, options, start)) continue;
        const auto estimated = fit_family(family, sample, start);
        if (!estimated) continue;
        const auto worse =
            std::ranges::find_if(fits, [&](const FamilyFit& fit) { return fit.aic > estimated->fit.aic; });
        fits.insert(worse, detail::tested(*estimated, sample));
    }
    // Small whole numbers are taken as counts if a simple family of counts is about as good as any.
    const auto shows_counts = [&](const FamilyFit& fit) {
        return values_of(fit) == Family::Values::counts && fit.family.name() != "Binomial" && !fit.rejected() &&
               fit.aic < fits.front().aic + some_evidence;
    };
    if (sample.is_coarse && options.families.empty() && std::ranges::any_of(fits, shows_counts))
        std::erase_if(fits, [](const FamilyFit& fit) { return values_of(fit) != Family::Values::counts; });
    return fits;
}

const FamilyFit* first_accepted(const std::vector<FamilyFit>& fits) {
    const auto found = std::ranges::find_if_not(fits, &FamilyFit::rejected);
    return found == fits.end() ? nullptr : &*found;
}

std::vector<FamilyFit> fits_with_best_shift(const Sample& sample, const ValueFitOptions& options) {
    if (options.shift || options.estimate_shift) return ranked_fits(sample, options, options.shift);
    std::vector<FamilyFit> plain = ranked_fits(sample, options, 0);
    const auto fits_from_0 = [](const FamilyFit& fit) {
        return !fit.rejected() && values_of(fit) != Family::Values::any;
    };
    if (std::ranges::any_of(plain, fits_from_0)) return plain;
    std::vector<FamilyFit> shifted = ranked_fits(sample, options, std::nullopt);
    const FamilyFit* without = first_accepted(plain);
    const FamilyFit* with = first_accepted(shifted);
    return with != nullptr && (without == nullptr || with->aic < without->aic) ? shifted : plain;
}

/// A Normal is cut at 0 if no value is negative, since one negative duration would end a run.
AnyDistribution safe_to_draw(FamilyFit fit, const Sample& sample) {
    if (fit.family.name() == "Normal" && sample.least >= 0 && fit.cumulative(-1e-300) > 1e-15)
        fit.family = TruncatedNormal{fit.family.parameters()[0].second, fit.family.parameters()[1].second, 0};
    return fit.distribution();
}

std::vector<std::string> notes_on(const FittedValues& fits, const Sample& sample, const FamilyFit* accepted) {
    std::vector<std::string> notes;
    const auto note = [&](bool applies, std::string sentence) {
        if (applies) notes.push_back(std::move(sentence));
    };
    const std::vector<double>& finished = sample.ordered->finished;
    const bool is_few = finished.size() < fewest_to_fit;
    note(is_few, fmt::format("A fit needs at least {} finished values.", fewest_to_fit));
    note(!is_few && accepted == nullptr && sample.distinct > 1,
         fmt::format("Nothing fits, so {} is better. If the values are of several kinds, fit each group apart.",
                     fits.advice.name()));
    note(accepted == nullptr && (finished.empty() || finished.back() < sample.most),
         "The greatest value is unfinished, so the true distribution reaches further than this one.");
    if (accepted != nullptr) {
        note(sample.is_coarse && values_of(*accepted) != Family::Values::counts,
             fmt::format("The values are taken as rounded to the nearest {}.", readable(sample.step)));
        note(accepted->zeros > 0,
             fmt::format("Zeros are a kind of their own, with {}% of the draws.", readable(100 * accepted->zeros)));
    }
    note(
        fits.trend.rejects(),
        fmt::format("The values {} from first to last (rank correlation {:.2g}), which one distribution does not show.",
                    fits.trend.statistic > 0 ? "rise" : "fall", fits.trend.statistic));
    note(fits.correlation.rejects(),
         fmt::format("The values are correlated ({:.2g} with the next), so independent draws will give other waits.",
                     fits.correlation.statistic));
    return notes;
}

std::string p_text(const FitTest& test) {
    if (std::isnan(test.p)) return "-";
    return test.p < 0.001 ? "<0.001" : fmt::format("{:.3f}", test.p);
}

}  // namespace

AnyDistribution FamilyFit::distribution() const {
    const AnyDistribution shifted = shift == 0 ? family : Shifted{shift, family};
    return zeros == 0 ? shifted : WithZeros{zeros, shifted};
}

FittedValues fit_distributions(std::span<const double> values, const ValueFitOptions& options) {
    check(values, options);
    const Sample sample{values, options};
    require(!options.counts || (sample.is_whole && sample.unfinished.empty()),
            "counts must be whole numbers, and none of them unfinished");
    if (options.shift && *options.shift != 0 && !sample.finished.empty())
        require(*options.shift <= sample.finished.front().value,
                fmt::format("the shift is above the least value, {}", sample.finished.front().value));

    FittedValues fits{.count = values.size(), .unfinished = sample.ordered->unfinished.size(), .step = sample.step};
    fits.observed = [ordered = sample.ordered](double x) { return 1 - ordered->share_above(x); };
    fits.fits = fits_with_best_shift(sample, options);
    const FamilyFit* accepted = first_accepted(fits.fits);
    const bool has_outcomes =
        fits.unfinished == 0 && sample.distinct <= most_outcomes && 2 * sample.distinct < values.size();
    fits.advice =
        accepted != nullptr ? safe_to_draw(*accepted, sample) : table_of(sample, options.counts || has_outcomes);
    detail::test_independence(values, options.unfinished, sample, fits);
    fits.notes = notes_on(fits, sample, accepted);
    return fits;
}

std::string to_string(const FittedValues& fits) {
    std::string text = fmt::format("{} value{}", fits.count, fits.count == 1 ? "" : "s");
    if (fits.unfinished > 0) text += fmt::format(", {} unfinished", fits.unfinished);
    text += '\n';
    std::vector<detail::TextRow> rows{{"distribution", "parameters", "AIC", "p (AD)", "p (KS)", "widest gap"}};
    for (const FamilyFit& fit : fits.fits) {
        std::string parameters;
        for (const auto& [name, value] : fit.family.parameters())
            if (std::isfinite(value)) parameters += fmt::format("{} {}, ", name, readable(value));
        if (fit.shift != 0) parameters += fmt::format("shift {}, ", readable(fit.shift));
        if (fit.zeros != 0) parameters += fmt::format("zeros {}, ", readable(fit.zeros));
        const double gap = fit.kolmogorov_smirnov.statistic;
        rows.push_back({std::string{fit.family.name()}, parameters.substr(0, parameters.size() - 2),
                        fmt::format("{:.1f}", fit.aic), p_text(fit.anderson_darling), p_text(fit.kolmogorov_smirnov),
                        std::isnan(gap) ? "-" : fmt::format("{:.1f}%", 100 * gap), fit.rejected() ? "rejected" : ""});
    }
    if (!fits.fits.empty()) text += detail::aligned(rows, 2);
    for (const std::string& note : fits.notes) text += note + '\n';
    return text + fmt::format("Use: {}\n", fits.advice.code());
}

}  // namespace pucksim
