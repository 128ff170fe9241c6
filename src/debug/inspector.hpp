#pragma once

#include <functional>
#include <iosfwd>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <pucksim/kernel/element.hpp>
#include <pucksim/observe/lists.hpp>

namespace pucksim::detail {

/// A command that cannot be carried out. It has changed nothing.
struct BadCommand : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The debugger's ways of looking at a simulation that stands still. A `filter` keeps the rows that contain it, and
/// "all" keeps every row, however many.
class Inspector {
public:
    Inspector(Simulation& simulation, std::ostream& out) : simulation_(simulation), view_(simulation), out_(out) {}

    void pucks(const std::string& filter) const;
    void current(const std::string& filter) const;
    void future(const std::string& filter) const;
    void delays(const std::string& filter) const;
    void sets(const std::string& filter) const;
    void stats(const std::string& filter) const;
    void elements(const std::string& filter) const;
    void show(const std::string& name) const;
    void why(Puck puck) const;
    void list(Site site, int lines_around) const;

    /// By "name#id", "#id", an id, or the name of just one. Throws BadCommand.
    Puck puck_called(const std::string& name) const;
    /// Null if there is none. Letter case matters only where it tells two apart.
    const Element* element_called(const std::string& name) const;
    /// With the words that follow its name.
    std::pair<const Element*, std::string> element_at_start_of(const std::string& words) const;
    std::vector<std::string> element_names() const;
    std::vector<std::string> puck_names() const;
    /// Throws BadCommand.
    Time time_in(const std::string& text) const;
    /// This puck, those in its way, any in a deadlock, those that run next, and then the oldest.
    std::vector<Puck> most_relevant(Puck first, std::size_t most) const;
    const Simulation& simulation() const { return simulation_; }

private:
    using Rows = std::function<TextRow(std::size_t)>;

    void print(TextRow header, std::size_t count, const Rows& row_at, const std::string& filter) const;
    void print(TextRow header, const std::vector<TextRow>& rows, const std::string& filter) const;
    void print_pucks(const std::vector<Puck>& pucks, const std::string& title, const std::string& filter) const;
    void print_events(const std::vector<SimulationView::Pending>& events, const std::string& filter) const;
    void explain(Puck puck, std::vector<Puck>& path, std::set<std::uint64_t>& explained) const;

    Simulation& simulation_;
    SimulationView view_;
    std::ostream& out_;
};

}  // namespace pucksim::detail
