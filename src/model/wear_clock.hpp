#pragma once

#include <limits>
#include <vector>

#include <pucksim/kernel/action.hpp>

namespace pucksim::detail {

class WearClock;

/// The busy time at which a failure is due.
struct WearLimit : Ranked {
    Action* failure = nullptr;
    /// The clock that is counting towards this limit, or null.
    WearClock* clock = nullptr;
};

/// The count of pieces at which a failure is due.
struct PieceLimit {
    Action* failure = nullptr;
    std::int64_t due = 0;
};

/// Counts the pieces that one unit or a whole resource has done, for the failures under `Wear::count`.
class PieceCounter {
public:
    void add(PieceLimit& limit, double pieces);
    void remove(PieceLimit& limit) { std::erase(limits_, &limit); }
    /// Adds the pieces, and moves any limits that the count has now reached into `reached`.
    void count(int pieces, std::vector<PieceLimit*>& reached) {
        if ((done_ += pieces) >= next_due_) take_reached(reached);
    }

private:
    void take_reached(std::vector<PieceLimit*>& reached);

    std::int64_t done_ = 0;
    /// No limit is due before this count.
    std::int64_t next_due_ = std::numeric_limits<std::int64_t>::max();
    std::vector<PieceLimit*> limits_;
};

/// Counts the busy time of one unit or of a whole resource, for the failures under `Wear::busy`. They share one clock,
/// so that a seize or a release costs the same however many kinds of failure there are.
class WearClock final : public Action {
public:
    WearClock(Simulation& simulation, int in_use) : Action(simulation, Stage::early), in_use_(in_use) {}
    ~WearClock() override {
        for (WearLimit& limit : limits_) limit.clock = nullptr;
    }

    void set_use(int in_use) {
        if (limits_.empty())
            in_use_ = in_use;
        else if (in_use != in_use_)
            change(in_use);
    }
    void add(WearLimit& limit, Time busy_time);
    void remove(WearLimit& limit);
    /// Use this in place of `remove` after the run, when the simulation may no longer exist.
    void forget(WearLimit& limit) {
        limits_.remove(limit);
        limit.clock = nullptr;
    }

private:
    void change(int in_use);
    void catch_up();
    void fire() override;
    bool needed() const override { return false; }
    std::string describe() const override { return limits_.front().failure->describe(); }
    Site site() const override { return limits_.front().failure->site(); }

    /// Each limit's rank is the value of `worn_` at which it is due.
    RankedList<WearLimit> limits_;
    std::int64_t worn_ = 0;
    std::int64_t worn_at_ = 0;
    std::int64_t added_ = 0;
    int in_use_;
};

}  // namespace pucksim::detail
