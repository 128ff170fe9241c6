#pragma once

#include <list>

#include <pucksim/model/resource.hpp>

#include "roster_reader.hpp"

namespace pucksim::detail {

/// Keeps track of how a resource's capacity differs from what its DutyRoster says. Units on a break are subtracted from
/// the roster's number, and units that are finishing a job after a fresh crew has come are added to it.
class Crews {
public:
    Crews(Resource& owner, const DutyRoster& roster)
        : reader(owner.simulation(), roster, owner.site()), resource_(owner) {}

    /// Returns the capacity from now on.
    int begin_shift(const Shift& shift);
    /// Call this just before a hold gives back units.
    void on_release(std::int64_t seniority, int units);
    /// Call this when a hold is dropped. A unit may have been waiting for that job to end, so any job's end now counts.
    void on_drop();

    int on_break() const;
    /// Counts the units of an old crew that are finishing their jobs.
    int on_overtime() const { return leaving(false); }
    Time next_return() const;

    RosterReader reader;

private:
    /// Units that leave one by one, as the jobs up to `last_seniority` end. Seniority numbers the jobs as they begin.
    struct Leaving {
        std::int64_t last_seniority;
        int units;
        /// The length of their break. It is empty if they are going home.
        std::optional<Time> length;
    };
    struct Return final : Action {
        Return(Crews& owner, int count)
            : Action(owner.resource_.simulation(), Stage::early), crews(owner), units(count) {}
        void fire() override;
        bool needed() const override { return false; }
        std::string describe() const override { return "the end of a break at " + crews.resource_.label(); }
        Site site() const override { return crews.resource_.site(); }

        Crews& crews;
        int units;
    };

    int leaving(bool for_a_break) const;
    int capacity() const { return std::max(0, rostered_ - on_break()) + leaving(false); }
    void send_on_break(int units, Time length);
    void lapse_breaks(int staying);
    void begin_overtime(int most);
    void begin_break(int units, Time length, Time lateness);

    Resource& resource_;
    int rostered_ = 0;
    /// The size of the latest fresh crew, the end of its duty, and the last job that began before the crew came.
    int fresh_units_ = 0;
    Time fresh_until_;
    std::int64_t last_before_fresh_ = 0;
    std::list<Leaving> leaving_;
    std::list<Return> returns_;
};

}  // namespace pucksim::detail
