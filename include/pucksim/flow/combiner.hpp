#pragma once

#include <optional>
#include <string>

#include <pucksim/flow/load.hpp>
#include <pucksim/model/detail/meeting_place.hpp>

namespace pucksim {

/// What became of a load that was ready to give up.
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

    /// Nothing if it gave up, and else whether it leads.
    std::optional<bool> outcome;
};

/// Joins `size` loads with the same key into one. Loads give up their places as they come.
class Combiner : public detail::KeyedMeetingPlace<int> {
public:
    Combiner(Simulation& simulation, std::string name, std::int64_t size, Site site = Site::here())
        : KeyedMeetingPlace(simulation, "combiner", std::move(name), size, site) {}

    /// True, once all have come, for the one load that goes on for them all. The others travel with it: they get false
    /// when it is split or destroyed, and a ModelError if a cancellation or an exception destroys it.
    [[nodiscard]] bool combine(Load& load, int key = 0, Site site = Site::here()) {
        return combine_within({Time::never(), site}, load, key);
    }
    /// If the patience runs out, those that have come go on as a smaller batch.
    [[nodiscard]] bool combine_within(Delay patience, Load& load, int key = 0) {
        return gather(patience, load, key, true).value_or(false);
    }
    /// If the patience runs out, this load leaves alone.
    [[nodiscard]] Combined try_combine_for(Delay patience, Load& load, int key = 0) {
        return {gather(patience, load, key, false)};
    }

    /// Those whose batches are not complete yet, and the waits of all.
    using detail::MeetingPlace::waiting;
    using detail::MeetingPlace::waits;
    /// How many batches have gone, their sizes, and for each the time since the first of its pucks came.
    using detail::MeetingPlace::batch_sizes;
    using detail::MeetingPlace::batches;
    using detail::MeetingPlace::fill_times;

private:
    std::optional<bool> gather(Delay patience, Load& load, int key, bool all_leave_together);
};

}  // namespace pucksim
