#include "setup_times.hpp"

#include <pucksim/kernel/error.hpp>

namespace pucksim::detail {

Time SetupTimes::draw(int from, int to) {
    const std::tuple key{any_unit, from, to};
    if (drawn_.contains(key)) return drawn_.lower_bound(key)->second;
    const Time length = function_(from, to);
    if (random_pairs_.contains({from, to})) {
        drawn_.emplace(key, length);
    } else if (const Time second = function_(from, to); second != length) {
        // An answer that is not random is never kept, because it may depend on the time or on the state of the model.
        random_pairs_.emplace(from, to);
        drawn_.emplace(key, length);
        drawn_.emplace(key, second);
    }
    return length;
}

Time SetupTimes::foresee(int from, int to) {
    try {
        if (!has_effects_) return draw(from, to);
    } catch (const ModelError&) {
        // If this was a real mistake in the function, the error is raised again when the set-up begins.
        has_effects_ = true;
    }
    return Time{};
}

void SetupTimes::reserve(int unit, int from, int to) {
    const std::tuple key{any_unit, from, to};
    if (!drawn_.contains(key)) return;
    auto entry = drawn_.extract(drawn_.lower_bound(key));
    entry.key() = {unit, from, to};
    drawn_.erase(entry.key());  // An earlier load may have been cancelled before its set-up began.
    drawn_.insert(std::move(entry));
}

Time SetupTimes::take(int unit, int from, int to) {
    const auto entry = drawn_.extract({unit, from, to});
    return entry ? entry.mapped() : function_(from, to);
}

}  // namespace pucksim::detail
