#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

namespace detail {

struct Meeting {
    std::vector<Puck> pucks;
    /// For an element whose members go on to share more.
    std::shared_ptr<void> shared;
};

/// The part of a meeting place that does not depend on the type of the key.
class MeetingPlace : public Element {
public:
    /// Those whose batches are not complete yet.
    std::int64_t waiting() const { return read(line_.length()); }
    Waits waits() const { return read(line_.waits()); }
    std::int64_t batches() const { return static_cast<std::int64_t>(read(batch_sizes_.count())); }
    Statistics batch_sizes() const { return read(batch_sizes_); }
    /// For each batch, the time since the first of its pucks came.
    Statistics fill_times() const { return read(fill_times_); }

    void reset_statistics() override;

protected:
    struct Party {
        RankedList<Waiter> members;
        std::int64_t size = 0;
    };
    /// Removes an empty party from the map of keys.
    using Disband = std::function<void()>;

    MeetingPlace(Simulation& simulation, const char* kind, std::string name, std::int64_t size, Site site);
    /// Null for a puck that gave up alone. The element may be gone when this returns.
    std::shared_ptr<Meeting> attend(Party& party, const Disband& disband, Delay patience, bool all_leave_together);

private:
    class Guest;

    void summarize(Summary& summary) const override;

    std::int64_t size_;
    WaitingLine line_;
    Statistics batch_sizes_;
    Statistics fill_times_;
};

/// What Rendezvous and Combiner share.
template <class Key>
class KeyedMeetingPlace : public MeetingPlace {
protected:
    using MeetingPlace::MeetingPlace;

    std::shared_ptr<Meeting> attend(const Key& key, Delay patience, bool all_leave_together) {
        simulation().begin_wait(patience.site(), patience.time());
        const auto entry = parties_.try_emplace(key).first;
        return MeetingPlace::attend(
            entry->second, [this, entry] { parties_.erase(entry); }, patience, all_leave_together);
    }

private:
    std::map<Key, Party> parties_;
};

}  // namespace detail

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
    [[nodiscard]] Group try_meet_for(detail::Delay patience, const Key& key = {}) {
        return Group{this->attend(key, patience, false)};
    }
    /// If the patience runs out, all who have come go on as a smaller group: a batch by size or time-out.
    Group meet_within(detail::Delay patience, const Key& key = {}) { return Group{this->attend(key, patience, true)}; }
};

}  // namespace pucksim
