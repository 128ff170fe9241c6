#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// Keeps the fingerprints of the furthest run so far, to check that a replay takes the same course. To save memory, it
/// keeps every recent fingerprint but ever fewer of the older ones.
class History {
public:
    /// The start of an instant, before anything has run in it.
    struct Milestone {
        Time time;
        std::uint64_t event;
        std::uint64_t fingerprint;
    };

    /// Returns false if an earlier run had a different fingerprint after this event. A replay calls `rewind` first.
    bool agrees(std::uint64_t event, std::uint64_t fingerprint) {
        if (event > furthest()) {
            add({event, fingerprint});
            return true;
        }
        const bool is_recent = event >= recent_.front().event;
        const Mark* mark = is_recent ? next_in(recent_, next_recent_, event) : next_in(sparse_, next_sparse_, event);
        if (mark != nullptr && mark->event == event && mark->fingerprint == fingerprint) last_agreed_ = event;
        return last_agreed_ == event || (!is_recent && (mark == nullptr || mark->event != event));
    }
    /// Restarts the comparison at an event at which the replay is known to agree.
    void rewind(std::uint64_t event) {
        next_recent_ = count_before(recent_, event);
        next_sparse_ = count_before(sparse_, event);
        last_agreed_ = event;
    }
    std::uint64_t last_agreed() const { return last_agreed_; }

    void note_instant(const Milestone& instant) {
        if (instant.event >= (milestones_.empty() ? 0 : milestones_.back().event) + events_between_milestones)
            milestones_.push_back(instant);
    }
    /// Returns the milestones before an event, except the nearest. A debugger that starts at the last of them then sees
    /// the events that lead up to that event.
    std::span<const Milestone> milestones_before(std::uint64_t event) const {
        return {milestones_.data(), std::max<std::size_t>(count_before(milestones_, event), 1) - 1};
    }

    /// Returns the event that lies `count` stops before this one. A cancellation takes several events but is one stop.
    std::uint64_t before(std::uint64_t event, std::uint64_t count) const {
        const std::size_t earlier = count_before(recent_, event);
        if (count > 0 && earlier >= count) return recent_[earlier - count].event;
        return event - std::min(event, count);
    }

private:
    static constexpr std::size_t most_marks = 1 << 20;
    static constexpr std::uint64_t events_between_milestones = 1 << 14;

    struct Mark {
        std::uint64_t event;
        std::uint64_t fingerprint;
    };

    std::uint64_t furthest() const { return recent_.empty() ? 0 : recent_.back().event; }

    template <class Marks>
    static std::size_t count_before(const Marks& marks, std::uint64_t event) {
        const auto is_before = [&](const auto& mark) { return mark.event < event; };
        return static_cast<std::size_t>(std::partition_point(marks.begin(), marks.end(), is_before) - marks.begin());
    }

    template <class Marks>
    static const Mark* next_in(const Marks& marks, std::size_t& next, std::uint64_t event) {
        while (next < marks.size() && marks[next].event < event) ++next;
        return next < marks.size() ? &marks[next] : nullptr;
    }

    void add(Mark mark) {
        recent_.push_back(mark);
        if (recent_.size() <= most_marks) return;
        if (recent_.front().event % spacing_ == 0) sparse_.push_back(recent_.front());
        recent_.pop_front();
        if (sparse_.size() < most_marks) return;
        spacing_ *= 2;
        std::erase_if(sparse_, [this](const Mark& old) { return old.event % spacing_ != 0; });
    }

    std::deque<Mark> recent_;
    std::vector<Mark> sparse_;
    std::vector<Milestone> milestones_;
    std::uint64_t spacing_ = 1;
    std::size_t next_recent_ = 0;
    std::size_t next_sparse_ = 0;
    std::uint64_t last_agreed_ = 0;
};

}  // namespace pucksim::detail
