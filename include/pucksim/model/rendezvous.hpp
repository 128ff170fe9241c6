#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>

#include <pucksim/model/detail/meeting_place.hpp>

namespace pucksim {

/// The pucks that met, in order of arrival. It tests false for a puck that gave up alone.
class Group {
public:
    explicit Group(std::shared_ptr<const detail::Meeting> meeting) : meeting_(std::move(meeting)) {}

    explicit operator bool() const { return meeting_ != nullptr; }
    std::size_t size() const { return meeting_ ? meeting_->pucks.size() : 0; }
    const Puck* begin() const { return meeting_ ? meeting_->pucks.data() : nullptr; }
    const Puck* end() const { return begin() + size(); }
    Puck first() const { return meeting_ ? meeting_->pucks.front() : Puck{}; }

private:
    std::shared_ptr<const detail::Meeting> meeting_;
};

/// Pucks wait here for each other, and go on together when `size` with the same key have come: GPSS's MATCH and GATHER.
/// Each call returns the group, so that, say, its first puck can act for all.
template <std::totally_ordered Key = int>
class Rendezvous : public detail::KeyedMeetingPlace<Key> {
public:
    Rendezvous(Simulation& simulation, std::string name, std::int64_t size = 2, Site site = Site::here())
        : detail::KeyedMeetingPlace<Key>(simulation, "rendezvous", std::move(name), size, site) {}

    Group meet(const Key& key = {}, Site site = Site::here()) { return try_meet_for({Time::never(), site}, key); }
    /// If the patience runs out, this puck leaves alone, with an empty group.
    [[nodiscard]] Group try_meet_for(Delay patience, const Key& key = {}) {
        return Group{this->attend(key, patience, false)};
    }
    /// If the patience runs out, all who have come go on as a smaller group: a batch by size or time-out.
    Group meet_within(Delay patience, const Key& key = {}) { return Group{this->attend(key, patience, true)}; }

    /// How many pucks are in incomplete groups, and statistics of all the waits.
    using detail::MeetingPlace::waiting;
    using detail::MeetingPlace::waits;
    /// How many groups have gone on, their sizes, and the times from the first arrival of each until it went on.
    using detail::MeetingPlace::batch_sizes;
    using detail::MeetingPlace::batches;
    using detail::MeetingPlace::fill_times;
};

}  // namespace pucksim
