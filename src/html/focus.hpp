#pragma once

#include <algorithm>

#include <pucksim/kernel/element.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

/// Says which elements and pucks a replay follows, from the patterns of `--replay-follow`.
class Focus {
public:
    explicit Focus(const std::vector<std::string>& patterns) : patterns_(patterns) {}

    /// A pattern for pucks has the '#' of their labels, as "truck#3", "truck#*" and "#3" do.
    static bool is_for_pucks(std::string_view pattern) { return pattern.find('#') != std::string_view::npos; }

    /// False if there are no patterns. The replay then follows every element that is not hidden.
    bool is_narrow() const { return !patterns_.empty(); }
    bool names_pucks() const { return std::ranges::any_of(patterns_, is_for_pucks); }
    /// Whether a pattern matches this name of an element or a group.
    bool names(std::string_view name) const {
        return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return matches(pattern, name); });
    }

    bool has(const Element& element) const {
        const std::string* group = element.simulation().group_of(element.name());
        if (!is_narrow()) return group == nullptr || !group->empty();
        return names(element.name()) || (group != nullptr && names(*group));
    }
    /// Whether a pattern names the puck itself.
    bool has(Puck puck) const {
        return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
            if (!is_for_pucks(pattern) || puck.finished()) return false;
            const std::string label = puck.label();
            return matches(pattern, label) || pattern == std::string_view{label}.substr(label.rfind('#'));
        });
    }

private:
    const std::vector<std::string>& patterns_;
};

}  // namespace pucksim::detail
