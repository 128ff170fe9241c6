#pragma once

#include <cstdint>
#include <limits>

#include <pucksim/kernel/ranked_list.hpp>
#include <pucksim/kernel/stage.hpp>

namespace pucksim::detail {

/// A puck or an action, which the scheduler moves between its lists. Until the event is due, `rank` holds its time. On
/// the current-event chain, `rank` encodes its stage and priority.
struct Event : Ranked {
    enum class Kind : std::uint8_t {
        resume,    ///< A puck that carries on.
        retest,    ///< A puck that carries on only if its condition is true.
        action,    ///< Library code, run on whichever stack is at hand.
        callback,  ///< The model's code, run on the stack of the call to `run()`.
    };
    enum class Place : std::uint8_t { nowhere, chain, future, background };

    /// This rank comes before every stage and priority, so that a cancellation is over before anything else runs.
    static constexpr std::int64_t cancelling_rank = -(std::int64_t{1} << 40);
    static constexpr std::int64_t rank_step = std::int64_t{1} << 34;
    static constexpr std::int64_t first_rank(Stage stage) {
        return static_cast<int>(stage) * rank_step - rank_step / 2;
    }
    std::int64_t chain_rank() const { return static_cast<int>(stage) * rank_step - priority; }

    /// Makes the event run before all of the model's events at the same time. This is for the end of the warm-up, and
    /// for events that only observe, such as the debugger's alarm.
    void make_foremost() {
        stage = Stage::early;
        priority = std::numeric_limits<int>::max();
    }
    bool is_foremost() const { return stage == Stage::early && priority == std::numeric_limits<int>::max(); }

    Kind kind = Kind::resume;
    Place place = Place::nowhere;
    Stage stage = Stage::normal;
    int priority = 0;
};

}  // namespace pucksim::detail
