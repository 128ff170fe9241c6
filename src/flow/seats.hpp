#pragma once

#include <cstdint>
#include <utility>

#include <pucksim/model/resource.hpp>

namespace pucksim::detail {

/// A load's claim on a server, which it keeps through a preemption.
struct Seat : Ranked {
    Hold server;
    /// Whether it was preempted when Seats last looked.
    bool is_lost = false;
};

/// Follows which seats lose their servers and get them back. A resource shows only how many did, so this searches until
/// it has found that many. The search is short, since the seats are in the order that the resource goes by.
class Seats {
public:
    explicit Seats(const Resource& servers) : servers_(servers) {}

    void add(Seat& seat, int priority) {
        seat.rank = -std::int64_t{priority};
        seat.order = ++added_;
        seat.is_lost = seat.server.preempted();
        list_of(seat).insert(seat);
    }
    void remove(Seat& seat) { list_of(seat).remove(seat); }

    /// To be called at each change of the resource. True if `catch_up` may find something once that is complete.
    bool note_use(int in_use) {
        const int change = in_use - std::exchange(in_use_, in_use);
        if (change > 0) units_given_ += change;
        return change < 0 || (change > 0 && !lost_.empty());
    }
    /// Calls `changed` for each seat whose `is_lost` it turns over.
    template <class Changed>
    void catch_up(Changed changed) {
        const std::int64_t preemptions = servers_.preemptions();
        const std::int64_t entries = servers_.entries();
        std::int64_t evictions = preemptions - std::exchange(preemptions_, preemptions);
        std::int64_t returns = std::exchange(units_given_, 0) - (entries - std::exchange(entries_, entries));
        for (Seat* next = kept_.empty() ? nullptr : &kept_.back(); evictions > 0 && next != nullptr;)
            if (Seat& seat = *std::exchange(next, kept_.before(*next)); turn_over(seat)) changed(seat), --evictions;
        for (Seat* next = lost_.empty() ? nullptr : &lost_.front(); returns > 0 && next != nullptr;)
            if (Seat& seat = *std::exchange(next, lost_.after(*next)); turn_over(seat)) changed(seat), --returns;
    }
    /// For when the resource's statistics have been reset, straight after a `catch_up`.
    void count_from_here() {
        preemptions_ = servers_.preemptions();
        entries_ = servers_.entries();
    }

private:
    RankedList<Seat>& list_of(const Seat& seat) { return seat.is_lost ? lost_ : kept_; }
    bool turn_over(Seat& seat) {
        if (seat.is_lost == seat.server.preempted()) return false;
        remove(seat);
        seat.is_lost = !seat.is_lost;
        list_of(seat).insert(seat);
        return true;
    }

    const Resource& servers_;
    RankedList<Seat> kept_;
    RankedList<Seat> lost_;
    std::int64_t added_ = 0;
    int in_use_ = 0;
    std::int64_t units_given_ = 0;
    std::int64_t entries_ = 0;
    std::int64_t preemptions_ = 0;
};

}  // namespace pucksim::detail
