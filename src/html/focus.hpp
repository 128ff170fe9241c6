#pragma once

#include <algorithm>

#include <pucksim/kernel/element.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

/// Which elements a replay follows.
class Focus {
public:
    explicit Focus(const std::vector<std::string>& patterns) : patterns_(patterns) {}

    bool is_narrow() const { return !patterns_.empty(); }
    bool has(const Element& element) const {
        const std::string* group = element.simulation().group_of(element.name());
        if (!is_narrow()) return group == nullptr || !group->empty();
        return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
            return matches(pattern, element.name()) || (group != nullptr && matches(pattern, *group));
        });
    }
    /// The group in whose box the element is drawn, if any. Those that were asked for have boxes of their own.
    std::string box_of(const Element& element) const {
        const std::string* group = element.simulation().group_of(element.name());
        return group != nullptr && !is_narrow() ? *group : "";
    }

private:
    const std::vector<std::string>& patterns_;
};

}  // namespace pucksim::detail
