#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

namespace pucksim::detail {

/// The fingerprints of the furthest run so far, in bounded memory: all the latest, and ever fewer of the earlier.
class History {
public:
    /// False if a run has had another fingerprint after this event. A replay calls `rewind` first.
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
    void rewind() { next_recent_ = next_sparse_ = last_agreed_ = 0; }
    std::uint64_t last_agreed() const { return last_agreed_; }
    std::uint64_t furthest() const { return recent_.empty() ? 0 : recent_.back().event; }

    /// The event `count` stops before this one. A cancellation takes several events, with no stop between them.
    std::uint64_t before(std::uint64_t event, std::uint64_t count) const {
        const auto here =
            std::partition_point(recent_.begin(), recent_.end(), [&](const Mark& mark) { return mark.event < event; });
        if (count > 0 && static_cast<std::uint64_t>(here - recent_.begin()) >= count)
            return (here - static_cast<std::ptrdiff_t>(count))->event;
        return event - std::min(event, count);
    }

private:
    static constexpr std::size_t most_marks = 1 << 20;

    struct Mark {
        std::uint64_t event;
        std::uint64_t fingerprint;
    };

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
    std::uint64_t spacing_ = 1;
    std::size_t next_recent_ = 0;
    std::size_t next_sparse_ = 0;
    std::uint64_t last_agreed_ = 0;
};

}  // namespace pucksim::detail
