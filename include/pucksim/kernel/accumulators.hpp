#pragma once

// Accumulators hold the statistics of an element. Make them members of the element. They are reset at the end of the
// warm-up and frozen at the end of the run, so that nothing is counted while the remaining pucks are unwound.

#include <array>
#include <memory>
#include <optional>

#include <pucksim/kernel/element.hpp>
#include <pucksim/stats/detail/time_weighted.hpp>
#include <pucksim/stats/histogram.hpp>

namespace pucksim {

/// Counts how often something has happened, or sums how much of it there has been.
template <class Number = std::int64_t>
class CountAccumulator final : ElementPart {
public:
    explicit CountAccumulator(Element& owner) : ElementPart(owner) {}

    void add(Number amount = 1) { count_ += amount; }
    Number value() const { return ended() ? at_end_ : count_; }

private:
    void reset() override { count_ = 0; }
    void freeze() override { at_end_ = count_; }

    Number count_ = 0;
    Number at_end_ = 0;
};

/// Collects observations, such as waiting times. It takes almost no memory until the first observation.
class SampleAccumulator final : ElementPart {
public:
    /// If `bins` is given, the accumulator also keeps an exact histogram.
    explicit SampleAccumulator(Element& owner, const std::optional<Bins>& bins = {});

    [[gnu::always_inline]] void add(double value, double weight = 1) {
        if (plain_ == nullptr) [[unlikely]]
            return add_with_checks(value, weight);
        plain_->add(value, weight);
    }
    /// Adds a length of time. These observations enter the statistics in batches, which lets the processor overlap
    /// their divisions and cache misses. A reference that was taken from `statistics()` earlier does not see the
    /// current batch.
    [[gnu::always_inline]] void add_soon(Time length) {
        if (room_ == 0) [[unlikely]]
            return add_after_batch(length);
        samples_->batch[--room_] = length.ticks();
    }
    /// Does the same as `add(0)`, but more quickly.
    void add_zero() { ++zeros_; }

    const Statistics& statistics() const;
    /// Returns the histogram in the constructor's bins, or nothing if no bins were given.
    std::vector<Bin> exact_histogram() const;
    /// Returns the exact histogram if there is one, and otherwise 20 equal bins from the minimum to the maximum.
    std::vector<Bin> histogram() const;
    /// Allocates the statistics now, so that `statistics()` returns the same object from then on.
    void reserve() const;
    void reset() override;

private:
    struct Samples {
        Statistics statistics;
        std::optional<Histogram> histogram;
        /// The batch is filled from its end, and `room_` counts the free places.
        std::array<std::int64_t, 32> batch;
        std::size_t batch_end = 0;
    };

    void add_with_checks(double value, double weight) const;
    void add_after_batch(Time length);
    void catch_up() const;
    void freeze() override;

    /// Points to the statistics while `add` needs no checks. It is null before the first observation, if there is a
    /// histogram, and after the run.
    mutable Statistics* plain_ = nullptr;
    mutable std::int64_t zeros_ = 0;
    mutable std::size_t room_ = 0;
    mutable std::unique_ptr<Samples> samples_;
};

/// Follows a quantity that keeps its value between changes, such as a queue's length. Its statistics are weighted by
/// time.
class LevelAccumulator final : ElementPart {
public:
    explicit LevelAccumulator(Element& owner, double value = 0) : LevelAccumulator(owner, value, {}) {}
    /// For an accumulator that is made late, when the quantity has had `value` ever since the time `since`.
    LevelAccumulator(Element& owner, double value, std::optional<Time> since);

    /// Does the same as `set` for a whole number, but more quickly.
    [[gnu::always_inline]] void set_count(std::int64_t count) {
        if (!history_.try_set_count(clock_, count)) [[unlikely]]
            set(static_cast<double>(count));
    }
    [[gnu::always_inline]] void add(std::int64_t change) { set_count(count() + change); }
    void set(double value);

    double value() const { return history_.value(); }
    std::int64_t count() const { return history_.count(); }
    double mean() const { return history_.mean(*clock_); }
    double max() const { return history_.max(); }
    /// Returns the integral of the quantity over time.
    double area() const { return history_.area(*clock_, Time::ticks_per_unit); }
    /// Returns the time at which the statistics began.
    Time start() const { return Time::from_ticks(history_.start()); }
    Statistics statistics() const { return history_.statistics(*clock_, Time::ticks_per_unit); }
    void reset() override { history_.reset(*clock_); }

private:
    void freeze() override { history_.close_table(*clock_); }

    const std::int64_t* clock_;
    detail::TimeWeighted history_;
};

namespace detail {

/// Makes a histogram if there are bins. Invalid bins give a ModelError with the name and the line of `owner`.
std::optional<Histogram> make_histogram(const std::optional<Bins>& bins, const Element& owner);

}  // namespace detail
}  // namespace pucksim
