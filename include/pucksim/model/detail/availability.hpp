#pragma once

#include <cstdint>

#include <pucksim/stats/summary.hpp>

namespace pucksim::detail {

/// Splits an element's use between the times when it was available and those when it was not, as GPSS reports it.
class Availability {
public:
    /// Integrals since the statistics were reset.
    struct Totals {
        double time = 0;
        double use = 0;
        double capacity = 0;

        Totals operator+(const Totals& other) const {
            return {time + other.time, use + other.use, capacity + other.capacity};
        }
        Totals operator-(const Totals& other) const {
            return {time - other.time, use - other.use, capacity - other.capacity};
        }
        double utilisation() const { return use / capacity; }
    };

    bool available() const { return available_; }
    void set(bool available, const Totals& so_far) {
        if (available == available_) return;
        closed_periods_ = while_unavailable(so_far);
        at_change_ = so_far;
        available_ = available;
        if (!available) ++periods_;
    }
    void reset() {
        closed_periods_ = at_change_ = {};
        periods_ = available_ ? 0 : 1;
    }

    std::int64_t unavailable_periods() const { return periods_; }
    Totals while_unavailable(const Totals& so_far) const {
        return available_ ? closed_periods_ : closed_periods_ + (so_far - at_change_);
    }
    Totals while_available(const Totals& so_far) const { return (available_ ? so_far : at_change_) - closed_periods_; }
    void summarize(Summary& summary, const Totals& so_far) const;

private:
    bool available_ = true;
    std::int64_t periods_ = 0;
    Totals closed_periods_;
    Totals at_change_;
};

}  // namespace pucksim::detail
