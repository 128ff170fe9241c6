#pragma once

#include <cstddef>
#include <vector>

namespace pucksim::detail {

/// Works out how fast flows run among levels of which some are empty or full. A "share" is a fraction of a flow's
/// highest rate. An empty level offers the same share to every flow out of it, as large as its inflow allows. A full
/// level likewise accepts the same share of every flow into it. Each flow runs at the smaller of its two shares.
class Throttles {
public:
    /// Levels and flows are numbered from 0, in the order in which they are added. `own_rate` is the part of a level's
    /// rate that is never throttled.
    void add_level(double own_rate, bool empty, bool full);
    void add_flow(std::size_t from, std::size_t to, double max_rate);
    /// Returns false if the shares do not converge.
    [[nodiscard]] bool solve();

    double share_of(std::size_t flow) const;
    bool holds_back(std::size_t level) const { return shares_[2 * level] < 1 || shares_[2 * level + 1] < 1; }

private:
    /// Level n has side 2n for the flows out of it, and side 2n + 1 for the flows into it.
    struct Side {
        /// Whether the level is at the bound at which it limits these flows.
        bool limits;
        /// What the level's own rate adds to the material, or to the room, that this side shares out.
        double own;
        std::vector<std::size_t> flows{};
    };
    struct Pipe {
        std::size_t outlet;
        std::size_t inlet;
        double max_rate;
    };
    struct Demand {
        double share;
        double max_rate;
    };

    double far_share(const Pipe& pipe, std::size_t side) const {
        return shares_[side == pipe.outlet ? pipe.inlet : pipe.outlet];
    }
    double fair_share(std::size_t side);
    bool sweep();

    std::vector<Side> sides_;
    std::vector<double> shares_;
    std::vector<Pipe> pipes_;
    std::vector<Demand> demands_;
};

}  // namespace pucksim::detail
