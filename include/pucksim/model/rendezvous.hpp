#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// The pucks that met, in order of arrival. It tests false for a puck that gave up alone.
class Group {
public:
    explicit Group(std::shared_ptr<const std::vector<Puck>> pucks) : pucks_(std::move(pucks)) {}

    explicit operator bool() const { return pucks_ != nullptr; }
    std::size_t size() const { return pucks_ ? pucks_->size() : 0; }
    const Puck* begin() const { return pucks_ ? pucks_->data() : nullptr; }
    const Puck* end() const { return begin() + size(); }
    Puck first() const { return pucks_ ? pucks_->front() : Puck{}; }

private:
    std::shared_ptr<const std::vector<Puck>> pucks_;
};

namespace detail {

/// The part of Rendezvous that does not depend on the type of the key.
class MeetingPlace : public Element {
public:
    std::int64_t waiting() const { return read(line_.length()); }
    Waits waits() const { return read(line_.waits()); }
    void reset_statistics() override { line_.reset_statistics(); }

protected:
    struct Party {
        RankedList<Waiter> members;
        std::int64_t size = 0;
    };
    /// Removes an empty party from the map of keys.
    using Disband = std::function<void()>;

    MeetingPlace(Simulation& simulation, std::string name, std::int64_t size, Site site);
    Group attend(Party& party, const Disband& disband, Delay patience, bool all_leave_together);

private:
    class Guest;

    void summarize(Summary& summary) const override { line_.summarize(summary); }

    std::int64_t size_;
    WaitingLine line_;
};

}  // namespace detail

/// Pucks wait here for each other, and go on together when `size` with the same key have come: GPSS's MATCH and GATHER.
/// Each call returns the group, so that, say, its first puck can act for all.
template <std::totally_ordered Key = int>
class Rendezvous : public detail::MeetingPlace {
public:
    Rendezvous(Simulation& simulation, std::string name, std::int64_t size = 2, Site site = Site::here())
        : MeetingPlace(simulation, std::move(name), size, site) {}

    Group meet(const Key& key = {}, Site site = Site::here()) { return attend(key, {Time::never(), site}, false); }
    /// If the patience runs out, this puck leaves alone, with an empty group.
    [[nodiscard]] Group try_meet_for(detail::Delay patience, const Key& key = {}) {
        return attend(key, patience, false);
    }
    /// If the patience runs out, all who have come go on as a smaller group: a batch by size or time-out.
    Group meet_within(detail::Delay patience, const Key& key = {}) { return attend(key, patience, true); }

private:
    Group attend(const Key& key, detail::Delay patience, bool all_leave_together) {
        simulation().begin_wait(patience.site(), patience.time());
        const auto entry = parties_.try_emplace(key).first;
        return MeetingPlace::attend(
            entry->second, [this, entry] { parties_.erase(entry); }, patience, all_leave_together);
    }

    std::map<Key, Party> parties_;
};

}  // namespace pucksim
