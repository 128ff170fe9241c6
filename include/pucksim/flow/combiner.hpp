#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <pucksim/flow/load.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// Joins `size` loads with the same key into one. Loads give up their places as they come.
class Combiner : public Element {
public:
    Combiner(Simulation& simulation, std::string name, int size, Site site = Site::here());
    ~Combiner() override;

    /// True, once all have come, for the one load that goes on for them all. The others travel with it: they get false
    /// when it is split or destroyed.
    [[nodiscard]] bool combine(Load& load, int key = 0, Site site = Site::here()) {
        return combine_within({Time::never(), site}, load, key);
    }
    /// If the patience runs out, those that have come go on as a smaller batch.
    [[nodiscard]] bool combine_within(detail::Delay patience, Load& load, int key = 0) {
        return gather(patience, load, key, true).value_or(false);
    }
    /// If the patience runs out, this load leaves alone, with no value.
    [[nodiscard]] std::optional<bool> try_combine_for(detail::Delay patience, Load& load, int key = 0) {
        return gather(patience, load, key, false);
    }

    /// The loads whose batches are not complete yet.
    std::int64_t waiting() const;
    Waits waits() const;
    std::int64_t batches() const;
    Statistics batch_sizes() const;
    /// For each batch, the time since the first of its loads came.
    Statistics fill_times() const;

    void reset_statistics() override;

private:
    struct Member;
    struct State;

    std::optional<bool> gather(detail::Delay patience, Load& load, int key, bool all_leave_together);
    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
