#include <pucksim/flow/router.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/random/tables.hpp>

namespace pucksim {
namespace {

Discrete branch_numbers(const std::string& name, const std::vector<Router::Branch>& branches, Site site) {
    std::vector<double> numbers;
    std::vector<double> weights;
    for (const Router::Branch& branch : branches) {
        numbers.push_back(static_cast<double>(numbers.size()));
        weights.push_back(branch.weight);
    }
    if (branches.empty()) throw_model_error(fmt::format("router '{}': it needs at least one station", name), site);
    try {
        return Discrete::weighted(std::move(numbers), weights);
    } catch (const std::invalid_argument& problem) {
        throw_model_error(fmt::format("router '{}': {}", name, problem.what()), site);
    }
}

Station* first_that_passes(const std::vector<Router::Branch>& branches, const Router::Test& test) {
    const auto found = std::find_if(branches.begin(), branches.end(),
                                    [&](const Router::Branch& branch) { return test(*branch.station); });
    return found == branches.end() ? nullptr : found->station;
}

}  // namespace

Router::Router(Simulation& simulation, const std::string& name, std::vector<Branch> branches, Site site)
    : branches_(std::move(branches)), chance_(simulation, name, branch_numbers(name, branches_, site), site) {}

Station& Router::by_chance() const { return *branches_[static_cast<std::size_t>(chance_())].station; }

Station& Router::shortest_queue() const {
    const auto loads_of = [](const Station& station) {
        const int working = station.capacity() - station.broken();
        const double servers = std::max(working, 1);
        const auto ahead = static_cast<double>(std::max<std::int64_t>(0, station.backlog() + 1 - working));
        const auto loads = static_cast<double>(station.contents() + station.booked() + station.waiting_to_enter());
        return std::tuple{working <= 0, ahead / servers, loads / servers};
    };
    Station* best = branches_.front().station;
    auto fewest = loads_of(*best);
    for (const Branch& branch : std::span{branches_}.subspan(1)) {
        if (const auto loads = loads_of(*branch.station); loads < fewest) {
            fewest = loads;
            best = branch.station;
        }
    }
    return *best;
}

Station& Router::first_where(const Test& test, Site site) const {
    // A wait with no time-out fails only while the puck is being unwound, and any station will do then.
    Station* found = try_first_where_for({Time::never(), site}, test);
    return found != nullptr ? *found : *branches_.front().station;
}

Station* Router::try_first_where_for(Delay patience, const Test& test) const {
    Station* found = nullptr;
    return wait_until([&] { return (found = first_that_passes(branches_, test)) != nullptr; }, patience) ? found
                                                                                                         : nullptr;
}

}  // namespace pucksim
