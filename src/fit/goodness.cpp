// The tables of Kolmogorov-Smirnov and Anderson-Darling are for parameters that are known beforehand, and pass almost
// any fit. So the statistics are simulated, in the form that they take in large samples. The gap between the observed
// and the fitted curve is then a sum of independent normal shocks, one for each cell of a grid, and estimating a
// parameter removes the part of the shocks that moving it would explain. The cost does not grow with the sample.

#include "goodness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "../random/interpolation.hpp"
#include "special.hpp"

namespace pucksim {
namespace detail {
namespace {

using Curve = std::vector<double>;

constexpr int grid_cells = 100;
constexpr int simulations = 1999;
// After this many simulated statistics above the observed ones, more would not change the verdict (Besag and Clifford).
constexpr int enough_exceedances = 100;

class Grid {
public:
    /// The cells are smallest in the tails. For rounded values, each cell ends halfway between two steps.
    Grid(const CumulativeShare& cumulative, const Sample& sample) : size_(sample.size) {
        const double origin = sample.ordered->finished.front();
        double before = 1;
        for (int i = 1; i < grid_cells; ++i) {
            double end = quantile_of(cumulative, square(std::sin(std::numbers::pi / 2 * i / grid_cells)));
            if (sample.step > 0) end = origin + sample.step * (std::round((end - origin) / sample.step) + 0.5);
            const double above = 1 - cumulative(end);
            const double size = sample.ordered->size_at(end);
            if (above < 1e-9 || size == 0) break;
            if (before - above < 1e-9) continue;
            ends.push_back(end);
            if (size == sample.size || size * above >= 5) judged_ = ends.size();
            cells_.push_back({above / before, std::sqrt(above * (1 - above / before) / size), above, before - above});
            before = above;
        }
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            Cell& cell = cells_[i];
            const double next = i + 1 < cells_.size() ? cells_[i + 1].weight : std::min(cell.above, cell.weight);
            cell.weight = (cell.weight + next) / 2 / (cell.above * (1 - cell.above));
        }
    }

    Curve gaps_between(const CumulativeShare& one, const CumulativeShare& other) const {
        Curve gaps;
        for (const double end : ends) gaps.push_back(one(end) - other(end));
        return gaps;
    }
    void to_shocks(Curve& gaps) const {
        for (std::size_t i = gaps.size(); i-- > 0;)
            gaps[i] = (gaps[i] - (i > 0 ? cells_[i].kept * gaps[i - 1] : 0)) / cells_[i].deviation;
    }
    void to_gaps(Curve& shocks) const {
        double gap = 0;
        for (std::size_t i = 0; i < shocks.size(); ++i)
            shocks[i] = gap = cells_[i].kept * gap + cells_[i].deviation * shocks[i];
    }
    /// The statistics of Anderson and Darling, and of Kolmogorov and Smirnov.
    std::pair<double, double> statistics(const Curve& gaps) const {
        double sum = 0;
        double widest = 0;
        for (std::size_t i = 0; i < judged_; ++i) {
            sum += gaps[i] * gaps[i] * cells_[i].weight;
            widest = std::max(widest, std::abs(gaps[i]));
        }
        return {size_ * sum, widest};
    }

    std::size_t judged() const { return judged_; }

    std::vector<double> ends;

private:
    struct Cell {
        double kept;  // the probability of exceeding the cell's end, given that its start is exceeded
        double deviation;
        double above;
        double weight;
    };

    std::vector<Cell> cells_;
    double size_;
    /// How many cells count in the statistics. In the later cells so many stays are censored that the observed curve
    /// means little.
    std::size_t judged_ = 0;
};

double dot(const Curve& one, const Curve& other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

void remove_from(Curve& shocks, const std::vector<Curve>& directions) {
    for (const Curve& direction : directions) {
        const double along = dot(shocks, direction);
        for (std::size_t i = 0; i < shocks.size(); ++i) shocks[i] -= along * direction[i];
    }
}

}  // namespace

FamilyFit tested(const Estimated& estimated, const Sample& sample) {
    FamilyFit fit = estimated.fit;
    const Grid grid{fit.cumulative, sample};
    std::vector<Curve> directions;
    for (const CumulativeShare& neighbour : estimated.neighbours) {
        Curve direction = grid.gaps_between(neighbour, fit.cumulative);
        grid.to_shocks(direction);
        remove_from(direction, directions);
        // A parameter that is held at its limit does not change the curve, and is skipped.
        const double length = std::sqrt(dot(direction, direction));
        if (!(length > 1e-8 * std::sqrt(sample.size))) continue;
        for (double& part : direction) part /= length;
        directions.push_back(direction);
    }
    if (directions.size() >= grid.judged()) return fit;

    Curve curve = grid.gaps_between([&](double x) { return 1 - sample.ordered->share_above(x); }, fit.cumulative);
    const auto [squares, widest] = grid.statistics(curve);
    Generator generator{1, 1, "goodness of fit"};
    int draws = 0;
    int more_squares = 0;
    int wider = 0;
    for (; draws < simulations && std::min(more_squares, wider) < enough_exceedances; ++draws) {
        for (double& shock : curve) shock = Normal{0, 1}(generator);
        remove_from(curve, directions);
        grid.to_gaps(curve);
        const auto simulated = grid.statistics(curve);
        more_squares += simulated.first >= squares;
        wider += simulated.second >= widest;
    }
    fit.anderson_darling = {squares, (more_squares + 1.0) / (draws + 1)};
    fit.kolmogorov_smirnov = {widest, (wider + 1.0) / (draws + 1)};
    return fit;
}

void test_independence(std::span<const double> values, const std::vector<bool>& is_unfinished, const Sample& sample,
                       FittedValues& fits) {
    const std::vector<double>& sorted = sample.ordered->finished;
    if (sorted.size() < 20 || sample.distinct < 2) return;
    // Ranks in 64 grades do as well as exact ones, and need no second sort.
    std::vector<double> grades;
    for (std::size_t i = 0; i < 64; ++i) grades.push_back(sorted[i * sorted.size() / 64]);
    grades.push_back(sorted.back());
    Curve ranks;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (is_unfinished.empty() || !is_unfinished[i])
            ranks.push_back(static_cast<double>(last_at_most(grades, values[i])));
    const auto size = static_cast<double>(ranks.size());
    const double mean = std::accumulate(ranks.begin(), ranks.end(), 0.0) / size;
    double place = (1 - size) / 2;
    double with_place = 0;
    for (double& rank : ranks) with_place += (rank -= mean) * place++;
    const double squares = dot(ranks, ranks);
    const double trend = with_place / std::sqrt(squares * size * (size * size - 1) / 12);
    fits.trend = {trend, 2 * normal_above(std::abs(trend) * std::sqrt(size - 1))};

    // Ljung and Box's test.
    constexpr int lags = 5;
    double sum = 0;
    for (int lag = lags; lag > 0; --lag) {
        fits.correlation.statistic = std::inner_product(ranks.begin() + lag, ranks.end(), ranks.begin(), 0.0) / squares;
        sum += size * (size + 2) * square(fits.correlation.statistic) / (size - lag);
    }
    fits.correlation.p = gamma_above(lags / 2.0, sum / 2);
}

}  // namespace detail

double quantile_of(const CumulativeShare& cumulative, double share) {
    // Bisection on this scale finds first the sign of the value, then its magnitude, and then its digits.
    const auto value_at = [](double scale) { return 1e-150 * std::sinh(scale); };
    double low = -700;
    double high = 700;
    for (int step = 0; step < 52; ++step) {
        const double middle = (low + high) / 2;
        (cumulative(value_at(middle)) >= share ? high : low) = middle;
    }
    return value_at(high);
}

}  // namespace pucksim
