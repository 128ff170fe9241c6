#pragma once

#include <string>
#include <unordered_map>

#include <pucksim/observe/lists.hpp>
#include <pucksim/observe/narrator.hpp>

namespace pucksim::detail {

/// Gives the text of each element's state for a frame. Making that text takes a whole summary, so it is kept for as
/// long as it cannot have changed. An element that announces `seize` or `enter` is trusted to announce every change,
/// and any other element is read again in each frame.
class ElementStates {
public:
    const std::string& of(const Element& element) {
        Entry& entry = entries_[&element];
        // The name tells the element from an earlier one at the same address.
        if (entry.name != element.name()) entry = {element.name()};
        if (entry.read_in != frame_ &&
            (!entry.announces_traffic || entry.read_in < std::max(entry.changed_in, all_changed_in_))) {
            entry.state = state_of(element);
            entry.read_in = frame_;
        }
        return entry.state;
    }

    void follow(const Happening& happening) {
        // A change of priority reorders a line, which may move units without any event.
        if (happening.kind == Happening::Kind::priority) note_change_of_all();
        const auto known = entries_.find(happening.element);
        if (known == entries_.end()) return;
        known->second.changed_in = frame_;
        if (happening.is(ElementEvent::Kind::seize) || happening.is(ElementEvent::Kind::enter))
            known->second.announces_traffic = true;
    }
    void note_change_of_all() { all_changed_in_ = frame_; }
    void next_frame() { ++frame_; }

private:
    struct Entry {
        std::string name;
        std::string state{};
        bool announces_traffic = false;
        /// The numbers of frames.
        std::size_t read_in = 0;
        std::size_t changed_in = 0;
    };

    std::unordered_map<const Element*, Entry> entries_;
    std::size_t frame_ = 1;
    std::size_t all_changed_in_ = 0;
};

}  // namespace pucksim::detail
