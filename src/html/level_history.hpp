#pragma once

#include <array>
#include <memory>

#include <pucksim/kernel/puck.hpp>
#include <pucksim/stats/metric.hpp>
#include <pucksim/stats/statistics.hpp>

#include "series.hpp"

namespace pucksim::detail {

/// What the charts on the card of an element or a group show. It covers the whole run.
class LevelHistory {
public:
    void change_use(Time now, double change) { use_.add(now, change); }
    void change_length(LineKind kind, Time now, double change) { line(kind).length.add(now, change); }
    void add_wait(LineKind kind, double wait, double weight) { line(kind).waits.add(wait, weight); }
    void reset_waits();
    /// For the pucks that are waiting when the run ends, the longest wait first.
    void add_still_waiting(Puck puck, double waited);

    std::size_t series_count() const;
    /// Ends each series, in at most this many slices.
    Json finish(Time end, std::size_t slices);

private:
    struct Line {
        Series length;
        Statistics waits;
    };

    Line& line(LineKind kind) {
        std::unique_ptr<Line>& line = lines_[static_cast<std::size_t>(kind)];
        if (!line) line = std::make_unique<Line>();
        return *line;
    }

    Series use_;
    std::array<std::unique_ptr<Line>, static_cast<std::size_t>(LineKind::entry) + 1> lines_;
    std::size_t still_waiting_ = 0;
    Json longest_waiting_ = Json::array();
};

}  // namespace pucksim::detail
