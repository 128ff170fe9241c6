#pragma once

#include <cstdint>
#include <limits>

#include <pucksim/kernel/ranked_list.hpp>
#include <pucksim/kernel/stage.hpp>

namespace pucksim::detail {

/// A puck or an action, which the scheduler moves between its lists. Until it is due, `rank` holds its time.
struct Event : Ranked {
    enum class Kind : std::uint8_t {
        resume,    ///< A puck that carries on.
        retest,    ///< A puck that carries on only if its condition is true.
        action,    ///< Library code, run on whichever stack is at hand.
        callback,  ///< The model's code, run on the stack of the call to `run()`.
    };
    enum class Place : std::uint8_t { nowhere, chain, future, background };

    /// Places on the chain outside the priority classes: a cancellation is over before anything else moves.
    static constexpr std::int64_t cancelling_rank = -(std::int64_t{1} << 40);
    static constexpr std::int64_t rank_step = std::int64_t{1} << 34;
    static constexpr std::int64_t first_rank(Stage stage) {
        return static_cast<int>(stage) * rank_step - rank_step / 2;
    }
    std::int64_t chain_rank() const { return static_cast<int>(stage) * rank_step - priority; }

    /// For the end of the warm-up, and for what only watches, such as the debugger's alarm: before all of a model.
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
