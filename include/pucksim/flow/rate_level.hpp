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
    /// It stays at a bound for as long as its rate points past it. No number may be beyond 1e12.
    double low = 0;
    double high = 1e12;
};

/// A quantity that changes at a rate, such as the contents of a tank. It costs no events. A condition that compares it,
/// as in `tank >= 80`, wakes at the first tick at which it is true.
class RateLevel : public Element {
public:
    RateLevel(Simulation& simulation, std::string name, const RateLevelOptions& options = {}, Site site = Site::here());
    ~RateLevel() override;

    /// Its own rate, to which those of any RateFlow are added.
    void set_rate(double rate, Site site = Site::here());
    /// For one cause of change among several.
    void add_rate(double change_of_rate, Site site = Site::here());
    /// These two stop at the bounds.
    void set(double value, Site site = Site::here());
    void add(double amount, Site site = Site::here());

    /// In a condition this is an error, as `now()` is: compare the level itself.
    double value(Site site = Site::here()) const;
    /// As it was set, even at a bound.
    double rate() const;
    /// How fast its value is changing now, with its flows and its bounds taken into account.
    double net_rate() const;
    double low() const;
    double high() const;
    bool full() const { return std::is_gteq(compare({high_})); }
    bool empty() const { return std::is_lteq(compare({low_})); }
    /// There is no `==`, since the level may pass a value between two ticks.
    std::strong_ordering operator<=>(double threshold) const;
    std::strong_ordering operator<=>(const RateLevel& other) const;
    double mean() const;
    /// What `high` has cut off, and what could not be taken because of `low`. Neither can be read in a condition.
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

    /// The value now, and its change per tick for as many ticks as that lasts.
    struct Course {
        Amount value;
        Amount slope = 0;
        Amount ticks = Time::never().ticks();
    };
    struct History {
        double area = 0;
        double min = 0;
        double max = 0;
        /// Rising, falling, steady, full and empty.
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
    /// As it was set, and the same with its flows. Both stay so at a bound.
    Amount slope_ = 0;
    Amount net_slope_ = 0;
    /// The course from `since_` on, and its first value as a number.
    Course start_{0};
    double start_number_ = 0;
    Time since_;
    History past_;
    /// Null until a flow is joined to it.
    std::unique_ptr<Plumbing> plumbing_;
};

/// A pump or a valve, which moves material from one RateLevel to another. It runs at its highest rate, but never takes
/// more out of an empty level than comes in, and never puts more into a full one than goes out.
class RateFlow : public Element {
public:
    RateFlow(Simulation& simulation, std::string name, RateLevel& from, RateLevel& to, double max_rate,
             Site site = Site::here());
    ~RateFlow() override;

    /// A highest rate of 0 shuts it.
    void set_max_rate(double max_rate, Site site = Site::here());

    /// Both are null once either has been destroyed.
    const RateLevel* from() const { return from_; }
    const RateLevel* to() const { return to_; }
    double max_rate() const;
    /// The rate at which it is running now.
    double rate() const;
    /// How much it has moved. This cannot be read in a condition.
    double moved(Site site = Site::here()) const;
    /// What it has moved, over what it would have moved at its highest rate.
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
    void tell_rate();
    void disconnect();
    History history() const;
    void summarize(Summary& summary) const override;

    RateLevel* from_;
    RateLevel* to_;
    detail::Amount max_slope_ = 0;
    detail::Amount slope_ = 0;
    detail::Amount told_slope_ = 0;
    Time since_;
    History past_;
};

}  // namespace pucksim
