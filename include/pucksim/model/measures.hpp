#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/accumulators.hpp>

namespace pucksim {

/// Counts things that happen. Warm-up sets it back to 0.
class Counter : public Element {
public:
    Counter(Simulation& simulation, std::string name, Site site = Site::here())
        : Element(simulation, "counter", std::move(name), site), start_(clock()) {}

    template <class Amount>
    requires detail::Fraction<Amount> Counter& operator+=(Amount) {
        static_assert(detail::is_allowed<Amount>,
                      "a Counter counts whole things. To add up fractions, write tally.record(x) and read "
                      "tally.statistics().sum()");
        return *this;
    }
    Counter& operator+=(std::int64_t amount) {
        if (!may_record({})) return *this;
        note_change();
        count_.add(amount);
        return *this;
    }
    Counter& operator++() { return *this += 1; }
    void operator++(int) { *this += 1; }

    std::int64_t count() const { return read(count_.value()); }
    /// The count per unit of time.
    double rate() const { return static_cast<double>(count()) / double{clock() - start_}; }
    void reset_statistics() override;

private:
    void summarize(Summary& summary) const override;

    CountAccumulator<> count_{*this};
    Time start_;
};

/// Observations, such as each customer's time in the shop.
class Tally : public Element {
public:
    /// With `bins`, it also keeps an exact histogram.
    Tally(Simulation& simulation, std::string name, std::optional<Bins> bins = {}, Site site = Site::here());

    void record(double value, Site site = Site::here()) {
        if (!may_record(site)) return;
        if (!std::isfinite(value)) [[unlikely]]
            reject("an observation is NaN or infinite", site);
        note_change();
        samples_.add(value);
    }
    template <detail::Duration Length>
    void record(Length length, Site site = Site::here()) {
        record(detail::Nanoseconds{length}.in(unit(site)), site);
    }

    const Statistics& statistics() const { return *read(&samples_.statistics()); }
    std::int64_t count() const { return static_cast<std::int64_t>(statistics().count()); }
    double mean() const { return statistics().mean(); }
    /// In the bins that it was given, or else in 20 from the least to the greatest.
    std::vector<Bin> histogram() const { return read(samples_.histogram()); }

private:
    void summarize(Summary& summary) const override;

    SampleAccumulator samples_;
};

/// A quantity that keeps its value between changes, such as the work in progress. Its statistics are weighted by time.
class Level : public Element {
public:
    /// With `bins`, it also keeps an exact histogram of the time spent at each level.
    Level(Simulation& simulation, std::string name, double value = 0, std::optional<Bins> bins = {},
          Site site = Site::here());

    void set(double value, Site site = Site::here());
    Level& operator+=(double amount) {
        set(history_.value() + amount, {});
        return *this;
    }
    Level& operator-=(double amount) { return *this += -amount; }

    double value() const { return read(history_.value()); }
    double mean() const { return read(history_.mean()); }
    Statistics statistics() const { return read(history_.statistics()); }
    /// In the bins that it was given, or else in 20 from the least to the greatest.
    std::vector<Bin> histogram() const;
    void reset_statistics() override;

private:
    void summarize(Summary& summary) const override;

    LevelAccumulator history_;
    std::optional<Histogram> histogram_;
    Time since_;
};

}  // namespace pucksim
