#pragma once

#include <optional>
#include <string>

#include <pucksim/flow/load.hpp>
#include <pucksim/model/detail/meeting_place.hpp>

namespace pucksim {

/// The result of `Combiner::try_combine_for`: the load leads its batch, travelled with another, or gave up.
struct Combined {
    bool leads() const { return outcome.value_or(false); }
    bool gave_up() const { return !outcome; }

    template <class Ambiguous = void>
    explicit operator bool() const {
        static_assert(detail::is_allowed<Ambiguous>,
                      "try_combine_for has three outcomes, so it is neither true nor false. Test .leads() for the load "
                      "that goes on, or .gave_up()");
        return false;
    }

    /// Empty if the load gave up, and otherwise whether it leads.
    std::optional<bool> outcome;
};

/// Joins `size` loads with the same key into one. Each load gives up its old place when it arrives.
class Combiner : public detail::KeyedMeetingPlace<int> {
public:
    Combiner(Simulation& simulation, std::string name, std::int64_t size, Site site = Site::here())
        : KeyedMeetingPlace(simulation, "combiner", std::move(name), size, site) {}

    /// Waits until the batch is complete, and returns true for one load, the leader, which goes on for the whole batch.
    /// The other pucks wait until the leader is split or destroyed, and then get false. They get a ModelError if a
    /// cancellation or an exception destroys the leader.
    [[nodiscard]] bool combine(Load& load, int key = 0, Site site = Site::here()) {
        return combine_within({Time::never(), site}, load, key);
    }
    /// If the patience runs out, the loads that have arrived go on as a smaller batch.
    [[nodiscard]] bool combine_within(Delay patience, Load& load, int key = 0) {
        return gather(patience, load, key, true).value_or(false);
    }
    /// If the patience runs out, this load leaves alone.
    [[nodiscard]] Combined try_combine_for(Delay patience, Load& load, int key = 0) {
        return {gather(patience, load, key, false)};
    }

    /// How many loads wait for their batches to be complete, and the statistics of those waits.
    using detail::MeetingPlace::waiting;
    using detail::MeetingPlace::waits;
    /// How many batches have gone, their sizes, and the time that each took to fill from its first arrival.
    using detail::MeetingPlace::batch_sizes;
    using detail::MeetingPlace::batches;
    using detail::MeetingPlace::fill_times;

private:
    std::optional<bool> gather(Delay patience, Load& load, int key, bool all_leave_together);
};

}  // namespace pucksim
