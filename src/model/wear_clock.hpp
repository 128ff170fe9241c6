#pragma once

#include <limits>
#include <vector>

#include <pucksim/kernel/action.hpp>

namespace pucksim::detail {

class WearClock;

/// The busy time at which a failure is due.
struct WearLimit : Ranked {
    Action* failure = nullptr;
    /// Null unless it is being counted towards.
    WearClock* clock = nullptr;
};

/// The count of pieces at which a failure is due.
struct PieceLimit {
    Action* failure = nullptr;
    std::int64_t due = 0;
};

/// Counts the pieces of a unit, or of all of a resource's, for all the failures that go by those.
class PieceCounter {
public:
    void add(PieceLimit& limit, double pieces);
    void remove(PieceLimit& limit) { std::erase(limits_, &limit); }
    /// Moves the limits that it reaches to `reached`.
    void count(int pieces, std::vector<PieceLimit*>& reached) {
        if ((done_ += pieces) >= next_due_) take_reached(reached);
    }

private:
    void take_reached(std::vector<PieceLimit*>& reached);

    std::int64_t done_ = 0;
    /// No limit is earlier.
    std::int64_t next_due_ = std::numeric_limits<std::int64_t>::max();
    std::vector<PieceLimit*> limits_;
};

/// Counts the busy time of a unit, or of all of a resource's, for all the failures that go by that. A seize or a
/// release so costs the same however many there are.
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
    /// The same after the run, when the simulation may be gone.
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

    /// Ranked by what `worn_` will be.
    RankedList<WearLimit> limits_;
    std::int64_t worn_ = 0;
    std::int64_t worn_at_ = 0;
    std::int64_t added_ = 0;
    int in_use_;
};

}  // namespace pucksim::detail
