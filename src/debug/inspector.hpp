#pragma once

#include <functional>
#include <iosfwd>
#include <set>
#include <span>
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

/// Returns whether the text is a date, or begins with one.
bool starts_with_date(const std::string& text);
/// Returns a clause that says when a cycle of waiting pucks formed, as far as that is known.
std::string age_of_deadlock(const Simulation& simulation, std::span<const Puck> cycle);

/// The debugger's commands that look at a paused simulation. A `filter` keeps the rows that contain it, and the filter
/// "all" keeps every row, however many there are.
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

    /// Finds a puck by "name#id", "#id", an id, or a name that only one puck has. Throws BadCommand.
    Puck puck_called(const std::string& name) const;
    /// Finds an element, or returns null. Letter case matters only if it tells two elements apart.
    const Element* element_called(const std::string& name) const;
    /// Finds the element whose name begins the text, and returns it with the rest of the text.
    std::pair<const Element*, std::string> element_at_start_of(const std::string& words) const;
    std::vector<std::string> element_names() const;
    std::vector<std::string> puck_names() const;
    /// Reads a time or a date as the user typed it. Throws BadCommand.
    Time time_in(const std::string& text) const;
    /// Returns up to `most` pucks: `first`, those that it waits for, any in a deadlock, those that run next, then the
    /// oldest.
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
