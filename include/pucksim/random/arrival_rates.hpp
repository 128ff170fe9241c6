#pragma once

#include <vector>

#include <pucksim/random/generator.hpp>
#include <pucksim/random/quantity.hpp>

namespace pucksim {

/// Poisson arrivals whose rate is constant within each period. A bad table throws std::invalid_argument.
class ArrivalRates {
public:
    /// A period lasts until the next one starts. Its rate is in arrivals per unit of time, and may be 0.
    struct Period {
        detail::Quantity start;
        double rate;
    };

    /// Takes periods in order of time. Nothing arrives before the first period, or from `end` on. `end` may be
    /// infinity.
    ArrivalRates(const std::vector<Period>& periods, detail::Quantity end);

    /// Repeats the periods every `cycle` units of time, for ever. The first period starts at 0.
    static ArrivalRates repeating(const std::vector<Period>& periods, detail::Quantity cycle);

    /// Returns the time of the first arrival after `time`, or infinity if there is none. It inverts the cumulative
    /// rate, which takes one exponential draw and O(log periods) time.
    double next_after(double time, Generator& generator) const;

private:
    ArrivalRates(const std::vector<Period>& periods, double end, bool repeats);

    double expected_by(double time) const;
    double time_when_expected(double arrivals) const;
    double time_after_expecting(double time, double arrivals) const;

    // One entry for each period, then one of rate 0 for the end.
    std::vector<double> starts_;
    std::vector<double> rates_;
    std::vector<double> expected_before_;
    bool repeats_;
};

}  // namespace pucksim
