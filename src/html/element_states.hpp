#pragma once

#include <string>
#include <unordered_map>

#include <pucksim/observe/lists.hpp>
#include <pucksim/observe/narrator.hpp>

namespace pucksim::detail {

/// `state_of` for each frame of a film. It takes a whole summary, so an element that announces its traffic is read
/// again only when it may have changed, and any other once a frame.
class ElementStates {
public:
    const std::string& of(const Element& element) {
        Entry& entry = entries_[&element];
        // The name tells it from an earlier element at the same address.
        if (entry.name != element.name()) entry = {element.name()};
        if (entry.read_in != frame_ &&
            (!entry.announces_traffic || entry.read_in < std::max(entry.stirred_in, all_stirred_in_))) {
            entry.state = state_of(element);
            entry.read_in = frame_;
        }
        return entry.state;
    }

    void follow(const Happening& happening) {
        // A new order in a line may move units with nothing announced.
        if (happening.kind == Happening::Kind::priority) stir_all();
        const auto known = entries_.find(happening.element);
        if (known == entries_.end()) return;
        known->second.stirred_in = frame_;
        if (happening.is(ElementEvent::Kind::seize) || happening.is(ElementEvent::Kind::enter))
            known->second.announces_traffic = true;
    }
    void stir_all() { all_stirred_in_ = frame_; }
    void next_frame() { ++frame_; }

private:
    struct Entry {
        std::string name;
        std::string state{};
        bool announces_traffic = false;
        std::size_t read_in = 0;
        std::size_t stirred_in = 0;
    };

    std::unordered_map<const Element*, Entry> entries_;
    std::size_t frame_ = 1;
    std::size_t all_stirred_in_ = 0;
};

}  // namespace pucksim::detail
