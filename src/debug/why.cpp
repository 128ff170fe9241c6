#include <fmt/ostream.h>

#include <algorithm>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/text/one_line.hpp>

#include "inspector.hpp"
#include "vehicles.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_holders_followed = 5;
constexpr std::size_t most_pucks_explained = 40;
constexpr std::size_t most_values_shown = 10;

/// Returns the elements that a puck waits on, and the pucks that are in its way.
std::pair<std::vector<const Element*>, std::vector<Puck>> obstacles_of(Puck puck) {
    std::vector<const Element*> elements = puck.paused_by();
    const std::vector<SimulationView::Watched> read = SimulationView::read_by(puck);
    for (std::size_t i = 0; i < std::min(read.size(), most_values_shown); ++i)
        if (read[i].element != nullptr) elements.push_back(read[i].element);
    Obstacles obstacles;
    if (const Wait* wait = SimulationView::wait_of(puck)) {
        for (const auto& [element, place] : wait->places()) elements.push_back(element);
        wait->list_obstacles(obstacles);
    }
    for (const Element* element : elements)
        for (const Puck holder : element->holders()) obstacles.pucks.push_back(holder);
    return {elements, obstacles.pucks};
}

/// Describes the vehicles that a puck drives, and the elements that it waits on.
std::vector<std::string> circumstances_of(Puck puck, const std::vector<const Element*>& elements,
                                          const Simulation& simulation) {
    std::vector<std::string> lines = vehicles_driven_by(puck, simulation);
    for (const Element* element : elements) {
        if (const std::string state = state_of(*element); !state.empty())
            lines.push_back(element->label() + ": " + state);
        const auto* fleet = dynamic_cast<const Fleet*>(element);
        if (fleet == nullptr) continue;
        const int shown = std::min(fleet->size(), static_cast<int>(most_holders_followed));
        for (int number = 1; number <= shown; ++number) lines.push_back(vehicle_line(*fleet, fleet->vehicle(number)));
        if (shown < fleet->size()) lines.push_back("... for the other vehicles: show " + fleet->name());
    }
    return lines;
}

}  // namespace

std::string age_of_deadlock(const Simulation& simulation, std::span<const Puck> cycle) {
    const std::optional<Time> since = SimulationView::all_waiting_since(cycle);
    return since ? "whose pucks have all been waiting since time " + time_and_date(simulation, *since)
                 : "which may have formed earlier";
}

std::vector<Puck> Inspector::most_relevant(Puck first, std::size_t most) const {
    std::vector<Puck> chosen;
    const auto add = [&](Puck puck) {
        if (chosen.size() < most && !puck.finished() && std::find(chosen.begin(), chosen.end(), puck) == chosen.end())
            chosen.push_back(puck);
    };
    add(first);
    std::ranges::for_each(obstacles_of(first).second, add);
    if (view_.has_stalled()) std::ranges::for_each(view_.deadlock_from({}), add);
    for (const SimulationView::Pending& event : view_.current_events()) add(event.puck);
    for (const SimulationView::Pending& event : view_.future_events()) add(event.puck);
    std::ranges::for_each(simulation_.pucks(), add);
    return chosen;
}

void Inspector::why(Puck puck) const {
    std::vector<Puck> path;
    std::set<std::uint64_t> explained;
    explain(puck, path, explained);
}

void Inspector::explain(Puck puck, std::vector<Puck>& path, std::set<std::uint64_t>& explained) const {
    const auto say = [&](std::size_t deeper, const std::string& text) {
        fmt::print(out_, "{:{}}{}\n", "", 2 * (path.size() + deeper), one_line(text));
    };
    if (puck.finished()) return say(0, puck.label() + " has finished, and its hold lives on elsewhere.");
    if (const auto start = std::find(path.begin(), path.end(), puck); start != path.end()) {
        std::string cycle;
        for (auto step = start; step != path.end(); ++step) cycle += step->label() + " -> ";
        cycle += puck.label();
        // A cycle is no deadlock while another holder, a time-out or a shift can still break it.
        if (view_.deadlock_from(puck).empty()) return say(0, "A cycle that may yet be broken: " + cycle);
        return say(0, fmt::format("Deadlock: {}, {}", cycle, age_of_deadlock(simulation_, {start, path.end()})));
    }
    if (!explained.insert(puck.id()).second) return say(0, puck.label() + ": see above.");
    if (explained.size() > most_pucks_explained) return say(0, fmt::format("... go on with: why {}", puck.label()));

    if (puck.state() == PuckState::active) return say(0, described(puck) + " is running.");
    say(0, fmt::format("{} waits for {} ({})", described(puck), puck.waiting_for(), puck.site().text()));
    if (puck.state() == PuckState::ready && SimulationView::wait_of(puck) != nullptr)
        say(1, "It is ready, and will test that again when its turn comes.");
    const std::vector<SimulationView::Watched> read = SimulationView::read_by(puck);
    for (std::size_t i = 0; i < std::min(read.size(), most_values_shown); ++i)
        if (!read[i].value.empty()) say(1, fmt::format("variable {} that it read: {}", i + 1, read[i].value));
    const auto [elements, in_the_way] = obstacles_of(puck);
    for (const std::string& line : circumstances_of(puck, elements, simulation_)) say(1, line);
    path.push_back(puck);
    for (std::size_t i = 0; i < std::min(in_the_way.size(), most_holders_followed); ++i)
        explain(in_the_way[i], path, explained);
    if (in_the_way.size() > most_holders_followed)
        say(0, fmt::format("... and {} more holders", in_the_way.size() - most_holders_followed));
    path.pop_back();
}

}  // namespace pucksim::detail
