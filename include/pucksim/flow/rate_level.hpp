#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>

#include <pucksim/flow/detail/amount.hpp>
#include <pucksim/kernel/element.hpp>

namespace pucksim {

class RateFlow;

struct RateLevelOptions {
    double value = 0;
    /// The change per unit of time.
    double rate = 0;
    /// The bounds. The level stays at a bound for as long as its rate would take it past. All four numbers must be
    /// from -1e12 to 1e12.
    double low = 0;
    double high = 1e12;
};

/// A quantity that changes continuously at a rate, such as the contents of a tank. It needs no events to do so. A
/// condition that compares the level, as in `tank >= 80`, wakes its puck at the first tick at which it is true.
class RateLevel : public Element {
public:
    RateLevel(Simulation& simulation, std::string name, const RateLevelOptions& options = {}, Site site = Site::here());
    ~RateLevel() override;

    /// Sets the level's own rate. The rates of any RateFlow that is joined to the level are added to this one.
    void set_rate(double rate, Site site = Site::here());
    /// Adds to the level's own rate, for a cause of change that is one of several.
    void add_rate(double change_of_rate, Site site = Site::here());
    /// These two change the value at once. What a bound cuts off counts as `spilled` or as `shortfall`.
    void set(double value, Site site = Site::here());
    void add(double amount, Site site = Site::here());

    /// Calling this in a condition is an error, because the value changes all the time. Compare the level itself.
    double value(Site site = Site::here()) const;
    /// The level's own rate as it was set, even while the level stands at a bound.
    double rate() const;
    /// How fast the value is changing now, with the flows and the bounds taken into account.
    double net_rate() const;
    double low() const;
    double high() const;
    bool full() const { return std::is_gteq(compare({high_})); }
    bool empty() const { return std::is_lteq(compare({low_})); }
    /// There is no `==`, since the level may pass a value between two ticks.
    std::strong_ordering operator<=>(double threshold) const;
    std::strong_ordering operator<=>(const RateLevel& other) const;
    /// The mean value over time.
    double mean() const;
    /// The amount that `high` has cut off, and the amount that could not be taken because of `low`. Neither can be read
    /// in a condition.
    double spilled(Site site = Site::here()) const;
    double shortfall(Site site = Site::here()) const;

    void reset_statistics() override;
    std::string value_text() const override;
    bool changes_by_itself() const override { return plumbing_ != nullptr; }
    bool imagine(Prospects& prospects, const std::function<bool()>& helps) override;

private:
    friend class RateFlow;
    using Amount = detail::Amount;
    struct Plumbing;
    class Region;

    /// A straight stretch of the level: its value, its change per tick, and the ticks until it reaches a bound.
    struct Course {
        Amount value;
        Amount slope = 0;
        Amount ticks = Time::never().ticks();
    };
    struct History {
        double area = 0;
        double min = 0;
        double max = 0;
        /// The time spent rising, falling, steady, full and empty.
        std::array<std::int64_t, 5> ticks{};
        detail::AmountSum spilled{};
        detail::AmountSum shortfall{};

        void cut_off(Amount slope, std::int64_t duration, bool at_high) {
            at_high ? spilled.add(slope, duration) : shortfall.add(-slope, duration);
        }
    };

    Amount slope_of(double number, const char* what, Site site) const;
    Amount amount_of(double number, const char* what, Site site) const;
    Course course() const;
    std::strong_ordering compare(const Course& other) const;
    double extend(History& all, Amount end) const;
    History history() const;
    void close_course();
    Plumbing& plumbing();
    void catch_up();
    void set_course(Amount value, Amount net_slope);
    void change(Amount value, Amount slope, Site site);
    void summarize(Summary& summary) const override;

    Amount low_;
    Amount high_;
    /// The level's own slope, and the sum of that and the slopes of its flows. A bound changes neither.
    Amount slope_ = 0;
    Amount net_slope_ = 0;
    /// The course from `since_` on, and its first value as a double.
    Course start_{0};
    double start_number_ = 0;
    Time since_;
    History past_;
    /// Null until a flow is joined to the level.
    std::unique_ptr<Plumbing> plumbing_;
};

/// A pump or a valve, which moves material from one RateLevel to another. It runs at its highest rate, but never takes
/// more out of an empty level than comes in, and never puts more into a full one than goes out.
class RateFlow : public Element {
public:
    RateFlow(Simulation& simulation, std::string name, RateLevel& from, RateLevel& to, double max_rate,
             Site site = Site::here());
    ~RateFlow() override;

    /// A highest rate of 0 shuts the flow.
    void set_max_rate(double max_rate, Site site = Site::here());

    /// Both are null once either level has been destroyed.
    const RateLevel* from() const { return from_; }
    const RateLevel* to() const { return to_; }
    double max_rate() const;
    /// The rate at which the flow is running now, which is below `max_rate` while it is throttled.
    double rate() const;
    /// The amount that the flow has moved. This cannot be read in a condition.
    double moved(Site site = Site::here()) const;
    /// The amount moved, divided by the amount that the flow would have moved at its highest rate.
    double utilisation() const;

    void reset_statistics() override;
    std::string value_text() const override;
    bool changes_by_itself() const override { return from_ != nullptr; }
    bool imagine(Prospects& prospects, const std::function<bool()>& helps) override;

private:
    friend class RateLevel;

    struct History {
        detail::AmountSum moved;
        detail::AmountSum most;
        std::int64_t ticks = 0;
        std::int64_t throttled_ticks = 0;
    };

    detail::Amount checked_slope(double max_rate, Site site) const;
    void run_at(detail::Amount slope, detail::Amount extra);
    void announce_rate();
    void disconnect();
    History history() const;
    void summarize(Summary& summary) const override;

    RateLevel* from_;
    RateLevel* to_;
    detail::Amount max_slope_ = 0;
    detail::Amount slope_ = 0;
    detail::Amount announced_slope_ = 0;
    Time since_;
    History past_;
};

}  // namespace pucksim
