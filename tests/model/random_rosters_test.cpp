// Random rosters with random jobs, beside a reference that works out the units on duty from the definitions.

#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

constexpr int hours_a_week = 168;

class Trial : Bench {
public:
    Trial(unsigned seed, Time until) : Bench({.unit = 1h, .until = until}), dice_(seed) {
        roster_.duties.push_back(
            {between(0, 23) * 1h, between(0, 24) * 1h, 2, std::chrono::weekday{static_cast<unsigned>(between(0, 6))}});
        for (int left = between(0, 3); left > 0; --left)
            roster_.duties.push_back({between(0, 23) * 1h, between(0, 24) * 1h, between(1, 2),
                                      between(0, 1) == 0 ? DaySet::daily() : DaySet::weekdays(), between(0, 1) == 0});
        // At half past, and short, so that they never take a whole duty.
        for (int left = between(0, 2); left > 0; --left) {
            const std::chrono::minutes from = between(0, 23) * 1h + 30min;
            roster_.breaks.push_back({from, from + 15min, between(1, 3)});
        }
        roster_.cut = between(0, 2) == 0 ? Cut::evict : Cut::finish;
        staff_.emplace(
            sim, "staff", 0,
            ResourceOptions{.preempted = between(0, 1) == 0 ? Preempted::drop : Preempted::resume, .roster = roster_});
        if (between(0, 2) == 0) faults_.emplace(*staff_, 7.1, 0.3, BreakdownOptions{Wear::busy, 1});
        for (int left = jobs; left > 0; --left) {
            const Job how{between(1, 2), between(0, 1), between(0, 3) == 0};
            const int arrival = between(0, 100);
            job(std::to_string(left), *staff_, arrival, between(1, 12) / 2.0, how);
        }
    }

    /// Once the jobs are long done, nobody is left on overtime or on a late break.
    void check_last_week(int end) {
        for (int hour = end - hours_a_week; hour < end; ++hour)
            sim.schedule(hour + 0.25, [this, hour] { CHECK(staff_->capacity() == on_duty(hour)); });
    }
    std::string finish() {
        run();
        CHECK(result.waiting_count == 0);
        const Usage usage = staff_->usage();
        CHECK(usage.busy + usage.idle + usage.broken + usage.off_shift == Approx(1));
        CHECK((faults_ || usage.broken == 0));
        return log;
    }

private:
    static constexpr int jobs = 12;

    int between(int low, int high) { return low + static_cast<int>(dice_() % static_cast<unsigned>(high - low + 1)); }
    int on_duty(int hour) const {
        int units = 0;
        for (const DutyRoster::Duty& duty : roster_.duties) {
            const auto from = static_cast<int>(duty.from / 1h);
            const auto to = static_cast<int>(duty.to / 1h);
            for (const int day : {hour / 24 - 1, hour / 24})
                if (duty.days.contains(std::chrono::weekday(static_cast<unsigned>(day + 1) % 7)) &&
                    hour >= 24 * day + from && hour < 24 * day + to + (to > from ? 0 : 24))
                    units += duty.units;
        }
        return units;
    }

    std::mt19937 dice_;
    DutyRoster roster_;
    std::optional<Resource> staff_;
    std::optional<Breakdowns> faults_;
};

}  // namespace

TEST_CASE("under a random roster every job is done, and the roster then holds") {
    constexpr int end = 120 * hours_a_week;
    for (unsigned seed = 1; seed <= 20; ++seed) {
        CAPTURE(seed);
        Trial bounded{seed, end};
        bounded.check_last_week(end);
        CHECK(bounded.finish() == Trial{seed, Time::never()}.finish());
    }
}
