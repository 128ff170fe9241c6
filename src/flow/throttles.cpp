#include "throttles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace pucksim::detail {

void Throttles::add_level(double own_rate, bool empty, bool full) {
    sides_.insert(sides_.end(), {{empty, own_rate}, {full, -own_rate}});
    // Shares start at 0 and rise, so that no material circulates in a loop that nothing enters.
    shares_.insert(shares_.end(), {empty ? 0.0 : 1.0, full ? 0.0 : 1.0});
}

void Throttles::add_flow(std::size_t from, std::size_t to, double max_rate) {
    sides_[2 * from].flows.push_back(pipes_.size());
    sides_[2 * to + 1].flows.push_back(pipes_.size());
    pipes_.push_back({2 * from, 2 * to + 1, max_rate});
}

double Throttles::share_of(std::size_t flow) const {
    return std::min(shares_[pipes_[flow].outlet], shares_[pipes_[flow].inlet]);
}

/// The share that one side can give its flows. If the far end of a flow limits it, the rest goes to the other flows.
double Throttles::fair_share(std::size_t side) {
    double supply = sides_[side].own;
    for (const std::size_t flow : sides_[side ^ 1].flows)
        supply += pipes_[flow].max_rate * far_share(pipes_[flow], side ^ 1);
    if (supply <= 1e-14 * std::abs(sides_[side].own)) return 0;

    demands_.clear();
    for (const std::size_t flow : sides_[side].flows)
        demands_.push_back({far_share(pipes_[flow], side), pipes_[flow].max_rate});
    // With ties broken, every standard library adds them up in the same order.
    std::sort(demands_.begin(), demands_.end(), [](const Demand& a, const Demand& b) {
        return a.share != b.share ? a.share > b.share : a.max_rate < b.max_rate;
    });
    double wanted = 0;
    for (const Demand& demand : demands_) wanted += demand.share * demand.max_rate;
    if (wanted <= supply * (1 + 1e-14)) return 1;

    std::vector<double> widths{0};
    for (const Demand& demand : demands_) widths.push_back(widths.back() + demand.max_rate);
    std::size_t open = demands_.size();
    for (; open > 1 && demands_[open - 1].share * widths[open] <= supply; --open)
        supply -= demands_[open - 1].share * demands_[open - 1].max_rate;
    return std::clamp(supply / widths[open], 0.0, 1.0);
}

/// Updates every side, forwards and then backwards, which solves a chain whichever way it runs. Returns false if no
/// share has changed by more than rounding.
bool Throttles::sweep() {
    double largest_change = 0;
    for (std::size_t step = 0; step < 2 * sides_.size(); ++step) {
        const std::size_t side = std::min(step, 2 * sides_.size() - 1 - step);
        if (!sides_[side].limits) continue;
        const double share = fair_share(side);
        const double change = std::abs(share - std::exchange(shares_[side], share));
        if (change <= 2e-15 * share) continue;
        for (const std::size_t flow : sides_[side].flows)
            largest_change = std::max(largest_change, change * pipes_[flow].max_rate);
    }
    double largest_rate = 0;
    for (const Side& side : sides_) largest_rate = std::max(largest_rate, side.limits ? std::abs(side.own) : 0);
    for (std::size_t flow = 0; flow < pipes_.size(); ++flow)
        largest_rate = std::max(largest_rate, share_of(flow) * pipes_[flow].max_rate);
    return largest_change > std::max(2e-15 * largest_rate, 1e-18);
}

/// In a loop of flows, sweeps converge slowly. So while successive sweeps move the shares in the same direction, the
/// solver extrapolates in that direction, and doubles the length of that leap each time.
bool Throttles::solve() {
    constexpr unsigned most_rounds = 100'000;
    const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    std::vector<double> last_move;
    double leap = 0;
    for (unsigned round = 0; round < most_rounds; ++round) {
        if (!sweep() || !sweep()) return true;
        std::vector<double> move = shares_;
        if (!sweep()) return true;
        for (std::size_t side = 0; side < move.size(); ++side) move[side] = shares_[side] - move[side];
        const bool keeps_on =
            round > 0 && dot(move, last_move) > 0.9 * std::sqrt(dot(move, move)) * std::sqrt(dot(last_move, last_move));
        // Leaps can overshoot for ever, so they alternate with ever longer runs of rounds that have no leaps.
        const bool rests = round >= 64 && std::bit_width(round) % 2 == 1;
        leap = keeps_on && !rests ? 2 * leap + 1 : 0;
        for (std::size_t side = 0; side < move.size(); ++side)
            shares_[side] = std::clamp(shares_[side] + leap * move[side], 0.0, 1.0);
        last_move = std::move(move);
    }
    return false;
}

}  // namespace pucksim::detail
