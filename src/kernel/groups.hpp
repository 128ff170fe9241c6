#pragma once

#include <map>
#include <string>
#include <vector>

#include <pucksim/kernel/element.hpp>

namespace pucksim::detail {

/// Says which names belong to which group. Hidden names belong to the group whose name is empty.
class Groups {
public:
    void add(std::string group, std::string pattern);
    /// Returns the group of a name, or null. An exact name wins over a pattern, and an earlier pattern over a later
    /// one.
    const std::string* find(std::string_view name) const;
    /// Throws ModelError if a group has the name of an element, which would make its metrics ambiguous.
    void require_own_names(const std::vector<Element*>& elements) const;

private:
    std::map<std::string, std::string, std::less<>> by_name_;
    std::vector<std::pair<std::string, std::string>> by_pattern_;
};

/// Works out the figures of groups from those of their members.
class GroupTotals {
public:
    void add(const std::string& group, const Element& member, const Summary& summary);
    std::vector<Summary> summaries() const;

private:
    struct Totals {
        void add(const Metric::Kind& metric, double part, double whole);

        std::string name;
        double members = 0;
        /// For a figure that is a plain sum, `whole` is NaN.
        std::vector<TimeRatio> figures{};
        double max_utilisation = std::numeric_limits<double>::quiet_NaN();
    };

    std::vector<Totals> groups_;
    std::map<std::string_view, std::size_t> places_;
};

}  // namespace pucksim::detail
