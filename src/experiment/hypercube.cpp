#include <pucksim/experiment/hypercube.hpp>

#include <fmt/format.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

namespace pucksim::detail {
namespace {

double normal_at(double share) { return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * share); }

/// The value below which `share` of the draws lie. It is NaN for a distribution that has no formula here.
double exact_quantile(const AnyDistribution& distribution, double share) {
    const std::string_view name = distribution.name();
    std::vector<double> p;
    for (const auto& [field, value] : distribution.parameters()) p.push_back(value);
    if (name == "Uniform") return std::lerp(p[0], p[1], share);
    if (name == "UniformInteger") return p[0] + std::floor(share * (p[1] - p[0] + 1));
    if (name == "Bernoulli") return share > 1 - p[0] ? 1 : 0;
    if (name == "Exponential") return -p[0] * std::log1p(-share);
    if (name == "Normal") return p[0] + p[1] * normal_at(share);
    if (name == "Weibull") return p[1] * std::pow(-std::log1p(-share), 1 / p[0]);
    if (name == "Gamma") return p[1] * boost::math::gamma_p_inv(p[0], share);
    if (name == "Beta") return std::lerp(p[2], p[3], boost::math::ibeta_inv(p[0], p[1], share));
    if (name == "Lognormal") {
        const double variance = std::log1p(p[1] * p[1] / (p[0] * p[0]));
        return p[0] * std::exp(std::sqrt(variance) * normal_at(share) - variance / 2);
    }
    if ((name == "Triangular" || name == "Pert") && p[0] < p[2]) {
        const double peak = (p[1] - p[0]) / (p[2] - p[0]);
        return std::lerp(p[0], p[2],
                         name == "Pert" ? boost::math::ibeta_inv(1 + 4 * peak, 5 - 4 * peak, share)
                         : share < peak ? std::sqrt(share * peak)
                                        : 1 - std::sqrt((1 - share) * (1 - peak)));
    }
    return std::numeric_limits<double>::quiet_NaN();
}

std::vector<double> stratified_draws(const AnyDistribution& distribution, std::size_t count, Generator generator) {
    std::vector<double> draws = stratified_shares(count, generator);
    // Without a formula, the quantiles are estimated from a large sorted sample.
    std::vector<double> sorted(std::isnan(exact_quantile(distribution, 0.5)) ? std::max(20 * count, 200'000UL) : 0);
    for (double& value : sorted) value = distribution(generator);
    std::sort(sorted.begin(), sorted.end());
    for (double& draw : draws)
        draw = sorted.empty() ? exact_quantile(distribution, draw)
                              : sorted[static_cast<std::size_t>(draw * static_cast<double>(sorted.size()))];
    return draws;
}

Value value_of_draw(const ParameterInfo& input, double draw) try {
    using Kind = ParameterInfo::Kind;
    if (input.kind == Kind::whole || input.kind == Kind::flag) return input.checked(std::round(draw) + 0.0);
    return input.checked(fmt::format("{:.12g}", draw));
} catch (const StudyError& problem) {
    throw StudyError(fmt::format("in one sample {}. Choose a distribution that keeps to that", problem.what()));
}

}  // namespace

std::vector<double> stratified_shares(std::size_t count, Generator& generator) {
    std::vector<double> shares(count);
    for (std::size_t i = 0; i < count; ++i) {
        shares[i] = std::min((static_cast<double>(i) + generator.uniform()) / static_cast<double>(count), 1 - 0x1p-52);
        std::swap(shares[i], shares[generator() % (i + 1)]);
    }
    return shares;
}

Hypercube::Hypercube(const Model& model, const Study& study, const Scenario& scenario)
    : runs_each_(study.samples.runs_each) {
    using Kind = ParameterInfo::Kind;
    for (const auto& [name, distribution] : study.samples.inputs) {
        for (const Setting& setting : model.settings(name, scenario)) {
            const ParameterInfo info = setting.info();
            if (info.kind == Kind::text || info.kind == Kind::choice || info.kind == Kind::file)
                throw StudyError(fmt::format("{} cannot be sampled, since it is no number or time", info.name));
            for (const Input& earlier : inputs_)
                if (earlier.setting.overlaps(setting)) throw StudyError(fmt::format("{} is sampled twice", info.name));
            try {
                distribution.validate();
            } catch (const std::invalid_argument& problem) {
                throw StudyError(fmt::format("{} cannot be sampled: {}", info.name, problem.what()));
            }
            Input& input = inputs_.emplace_back(Input{setting, {}});
            for (const double draw :
                 stratified_draws(distribution, study.samples.count, {study.seed, 0, "sample " + info.name}))
                input.values.push_back(value_of_draw(info, draw));
        }
    }
}

Scenario Hypercube::applied(Scenario scenario, std::size_t sample) const {
    for (const Input& input : inputs_) input.setting.set(scenario, input.values.at(sample));
    return scenario;
}

}  // namespace pucksim::detail
