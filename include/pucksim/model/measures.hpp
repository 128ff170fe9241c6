#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/accumulators.hpp>

namespace pucksim {

namespace detail {

class TabulationCells;

/// A number, or a duration in the simulation's unit.
class Threshold {
public:
    Threshold(double value) : value_(value) {}
    Threshold(Time time) : value_(time) {}
    template <Duration Length>
    Threshold(Length length) : length_(length) {}

    /// Returns infinity if there is no threshold.
    static double value_for(const std::optional<Threshold>& threshold, const Element& owner);

private:
    double value_ = 0;
    std::optional<Nanoseconds> length_;
};

}  // namespace detail

struct MeasureOptions {
    /// Adds an exact histogram.
    std::optional<Bins> bins{};
    /// Adds `share_above`: the share of the observations, or of the time, with a value above this.
    std::optional<detail::Threshold> threshold{};
};

/// Counts things that happen. Warm-up sets it back to 0.
class Counter : public Element {
public:
    Counter(Simulation& simulation, std::string name, Site site = Site::here())
        : Element(simulation, "counter", std::move(name), site) {}
    template <std::same_as<Counter> Self>
    Counter(Self&& moved) : Counter(refuse_to_move(moved), "") {}  // NOLINT(bugprone-forwarding-reference-overload)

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
        announce_record(static_cast<double>(amount));
        return *this;
    }
    Counter& operator++() { return *this += 1; }
    void operator++(int) { *this += 1; }

    std::int64_t count() const { return read(count_.value()); }
    /// The count per unit of time.
    double rate() const { return static_cast<double>(count()) / double{clock() - statistics_start()}; }

private:
    void summarize(Summary& summary) const override;

    CountAccumulator<> count_{*this};
};

/// Observations, such as each customer's time in the shop.
class Tally : public Element {
public:
    Tally(Simulation& simulation, std::string name, MeasureOptions options, Site site = Site::here());
    template <std::convertible_to<std::optional<Bins>> MaybeBins = std::optional<Bins>>
    Tally(Simulation& simulation, std::string name, const MaybeBins& bins = {}, Site site = Site::here())
        : Tally(simulation, std::move(name), MeasureOptions{.bins = bins}, site) {}
    template <std::same_as<Tally> Self>
    Tally(Self&& moved) : Tally(refuse_to_move(moved), "") {}  // NOLINT(bugprone-forwarding-reference-overload)

    void record(double value, Site site = Site::here()) { observe(value, {}, site); }
    /// Records the time that has passed since `start`. A Tabulation by period counts it in the period of `start`.
    void record_since(Time start, Site site = Site::here()) { observe(clock_of_run() - start, start, site); }
    template <detail::Duration Length>
    void record(Length length, Site site = Site::here()) {
        record(detail::Nanoseconds{length}.in(unit(site)), site);
    }

    const Statistics& statistics() const { return *read(&samples_.statistics()); }
    std::int64_t count() const { return static_cast<std::int64_t>(statistics().count()); }
    double mean() const { return statistics().mean(); }
    /// The share above the option `threshold`. Calling this without that option is an error.
    double share_above(Site site = Site::here()) const;
    /// Uses the option `bins`, or else 20 bins from the least value to the greatest.
    std::vector<Bin> histogram() const { return read(samples_.histogram()); }

private:
    friend class detail::TabulationCells;

    void observe(double value, std::optional<Time> since, Site site) {
        if (!may_record(site)) return;
        if (!std::isfinite(value)) [[unlikely]]
            reject("an observation is NaN or infinite", site);
        note_change();
        samples_.add(value);
        above_.add(value > threshold_ ? 1 : 0);
        announce_record(value, since);
    }
    void summarize(Summary& summary) const override;

    SampleAccumulator samples_;
    double threshold_;
    CountAccumulator<> above_{*this};
};

/// A quantity that keeps its value between changes, such as the work in progress. Its statistics are weighted by time.
class Level : public Element {
public:
    Level(Simulation& simulation, std::string name, double value, MeasureOptions options, Site site = Site::here());
    template <std::convertible_to<std::optional<Bins>> MaybeBins = std::optional<Bins>>
    Level(Simulation& simulation, std::string name, double value = 0, const MaybeBins& bins = {},
          Site site = Site::here())
        : Level(simulation, std::move(name), value, MeasureOptions{.bins = bins}, site) {}
    template <std::same_as<Level> Self>
    Level(Self&& moved) : Level(refuse_to_move(moved), "") {}  // NOLINT(bugprone-forwarding-reference-overload)

    void set(double value, Site site = Site::here());
    Level& operator+=(double amount) {
        set(history_.value() + amount, {});
        return *this;
    }
    Level& operator-=(double amount) { return *this += -amount; }

    double value() const { return read(history_.value()); }
    double mean() const { return read(history_.mean()); }
    Statistics statistics() const { return read(history_.statistics()); }
    /// Uses the option `bins`, or else 20 bins from the least value to the greatest.
    std::vector<Bin> histogram() const;
    /// The share above the option `threshold`. Calling this without that option is an error.
    double share_above(Site site = Site::here()) const;
    void reset_statistics() override;

private:
    friend class detail::TabulationCells;

    void summarize(Summary& summary) const override;

    LevelAccumulator history_;
    std::optional<Histogram> histogram_;
    Time since_;
    double threshold_;
    Time time_above_;
};

}  // namespace pucksim
