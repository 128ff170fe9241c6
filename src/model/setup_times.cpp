#include "setup_times.hpp"

#include <pucksim/kernel/error.hpp>

namespace pucksim::detail {

Time SetupTimes::estimate(int from, int to) {
    if (has_effects_) return Time{};
    try {
        const Time length = function_(from, to);
        // An answer that is not random is not averaged, because it may depend on the time or on the model's state.
        if (length == Time::never() || (!random_pairs_.contains({from, to}) && function_(from, to) == length))
            return length;
        Draws& draws = random_pairs_[{from, to}];
        draws.sum += double{length};
        return Time{draws.sum / static_cast<double>(++draws.count)};
    } catch (const ModelError&) {
        // If this was a real mistake in the function, the error is raised again when the set-up begins.
        has_effects_ = true;
        return Time{};
    }
}

}  // namespace pucksim::detail
