#include "precision.hpp"

#include <cmath>

namespace pucksim {
namespace {

/// The factor by which the number of runs must grow, for the metric that is furthest from its precision.
double shortfall(const StudyResult& result) {
    double worst = 0;
    for (const Precision& precision : result.study.precision) {
        result.require_metric(precision.metric);
        for (const detail::Columns& columns : detail::columns_of(result.scenarios)) {
            if (!columns.has(precision.metric)) continue;
            const std::vector<double> values = columns[precision.metric];
            const Estimate estimate = estimate_mean(values, result.study.confidence);
            // A skewed metric looks most precise when the runs have missed its tail. Cochran's rule sets a least number
            // of runs against that.
            const double trusted = std::max(double{detail::first_round}, 29 + 25 * std::pow(skewness(values), 2));
            worst = std::max(worst, trusted / static_cast<double>(estimate.count));
            if (estimate.half_width == 0) continue;
            const double ratio =
                estimate.half_width / (precision.half_width * (precision.relative ? std::abs(estimate.mean) : 1));
            worst = std::max(worst, ratio * ratio);
            if (std::isnan(ratio)) worst = Range::unbounded;
        }
    }
    return worst;
}

}  // namespace

bool StudyResult::precise_enough() const {
    return study.precision.empty() || (failures() == 0 && shortfall(*this) <= 1);
}

std::optional<std::uint64_t> detail::next_round(const StudyResult& so_far) {
    const Study& study = so_far.study;
    if (study.precision.empty() || so_far.failures() > 0 || study.replications >= study.most_replications) return {};
    const double ratio = shortfall(so_far);
    if (ratio <= 1) return {};
    const double growth = std::clamp(ratio, 1.05, 2.0);
    return std::min(study.most_replications,
                    static_cast<std::uint64_t>(std::ceil(growth * static_cast<double>(study.replications))));
}

}  // namespace pucksim
