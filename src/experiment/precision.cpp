#include "precision.hpp"

#include <cmath>

namespace pucksim {
namespace {

/// How many times wider than wanted the widest interval is.
double imprecision(const StudyResult& result) {
    double worst = 0;
    for (const Precision& precision : result.study.precision) {
        result.require_metric(precision.metric);
        for (const detail::Columns& columns : detail::columns_of(result.scenarios)) {
            if (!columns.has(precision.metric)) continue;
            const Estimate estimate = estimate_mean(columns[precision.metric], result.study.confidence);
            if (estimate.half_width == 0) continue;
            const double ratio =
                estimate.half_width / (precision.half_width * (precision.relative ? std::abs(estimate.mean) : 1));
            worst = std::max(worst, std::isnan(ratio) ? Range::unbounded : ratio);
        }
    }
    return worst;
}

}  // namespace

bool StudyResult::precise_enough() const {
    return study.precision.empty() || (failures() == 0 && imprecision(*this) <= 1);
}

std::optional<std::uint64_t> detail::next_round(const StudyResult& so_far) {
    const Study& study = so_far.study;
    if (study.precision.empty() || so_far.failures() > 0 || study.replications >= study.most_replications) return {};
    const double ratio = imprecision(so_far);
    if (ratio <= 1) return {};
    const double growth = std::clamp(ratio * ratio, 1.05, 2.0);
    return std::min(study.most_replications,
                    static_cast<std::uint64_t>(std::ceil(growth * static_cast<double>(study.replications))));
}

}  // namespace pucksim
