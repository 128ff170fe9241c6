#pragma once

#include <list>

#include <pucksim/model/resource.hpp>

#include "roster_reader.hpp"

namespace pucksim::detail {

/// The units of a resource with a DutyRoster that are not where the roster has them: on a break, or finishing a job
/// after a fresh crew has come. The resource's capacity is the roster's, less the former and plus the latter.
class Crews {
public:
    Crews(Resource& owner, const DutyRoster& roster)
        : reader(owner.simulation(), roster, owner.site()), resource_(owner) {}

    /// Returns the capacity from now on.
    int begin_shift(const Shift& shift);
    /// Just before a hold gives back units.
    void on_release(std::int64_t seniority, int units);
    /// The job that a unit was to finish may be gone, so the end of any will do.
    void on_drop();

    int on_break() const;
    /// Of an old crew, which finishes its jobs.
    int on_overtime() const { return leaving(false); }
    Time next_return() const;

    RosterReader reader;

private:
    /// Units that leave as the jobs end which had begun by then.
    struct Leaving {
        std::int64_t last_seniority;
        int units;
        /// Of a break, or else they go home.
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
    /// The latest fresh crew, and the last job that began before it came.
    int fresh_units_ = 0;
    Time fresh_until_;
    std::int64_t last_before_fresh_ = 0;
    std::list<Leaving> leaving_;
    std::list<Return> returns_;
};

}  // namespace pucksim::detail
