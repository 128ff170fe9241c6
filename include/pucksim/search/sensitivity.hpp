#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/experiment/model.hpp>
#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// A figure with the ends of its confidence interval. Any of the three is NaN if there are too few samples for it.
struct BoundedFigure {
    double value;
    double low;
    double high;
};

/// How much one uncertain input matters to a metric.
struct InputEffect {
    std::string input;
    /// The share of the metric's variance that this input explains by itself: Sobol's first-order index.
    BoundedFigure share;
    /// Spearman's rank correlation, which is above 0 if the metric rises with the input.
    double rank_correlation;
};

/// How a metric varies from sample to sample, in one scenario.
struct MetricSpread {
    std::string metric;
    Estimate estimate;
    /// The 5th, 50th and 95th percentiles over the samples.
    BoundedFigure p5;
    BoundedFigure p50;
    BoundedFigure p95;
    /// The effect of each input, with the largest first.
    std::vector<InputEffect> effects;
};

/// What `analyse_sensitivity` found for one scenario.
struct ScenarioSensitivity {
    std::string scenario;
    std::vector<MetricSpread> metrics;
    /// For each of the study's requirements, the share of the samples that break it or have no value for it.
    std::vector<BoundedFigure> chances_of_failing;
};

/// Analyses how the metrics depend on the uncertain inputs, in each scenario of a study that has `samples`. The value
/// of a sample is the mean of its runs. Throws StudyError for a study without samples, or for an unknown metric.
std::vector<ScenarioSensitivity> analyse_sensitivity(const Model& model, const StudyResult& result,
                                                     const std::vector<std::string>& metrics);

/// Tables of the spreads, of the inputs that matter most, and of the chance that each requirement fails.
std::string sensitivity_table(const Study& study, const std::vector<ScenarioSensitivity>& scenarios);

}  // namespace pucksim
