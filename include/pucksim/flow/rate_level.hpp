#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

#include <pucksim/kernel/element.hpp>

namespace pucksim {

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

    void set_rate(double rate, Site site = Site::here());
    /// For one flow among several.
    void add_rate(double change_of_rate, Site site = Site::here());
    /// These two stop at the bounds.
    void set(double value, Site site = Site::here());
    void add(double amount, Site site = Site::here());

    /// In a condition this is an error, as `now()` is: compare the level itself.
    double value(Site site = Site::here()) const;
    /// As it was set, even at a bound.
    double rate() const;
    bool full() const { return std::is_gteq(compare({high_})); }
    bool empty() const { return std::is_lteq(compare({low_})); }
    /// There is no `==`, since the level may pass a value between two ticks.
    std::strong_ordering operator<=>(double threshold) const;
    std::strong_ordering operator<=>(const RateLevel& other) const;
    double mean() const;

    void reset_statistics() override;
    std::string value_text() const override;

private:
    /// Fixed point, so that nothing drifts: a whole number of these is added at each tick.
    using Amount = detail::Wide;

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
    };

    Amount slope_of(double number, const char* what, Site site) const;
    Amount amount_of(double number, const char* what, Site site) const;
    Course course() const;
    std::strong_ordering compare(const Course& other) const;
    History history() const;
    void set_course(Amount value, Amount slope);
    void change(Amount value, Amount slope, Site site);
    void summarize(Summary& summary) const override;

    Amount low_;
    Amount high_;
    /// As it was set, even at a bound.
    Amount slope_ = 0;
    /// The course from `since_` on, and its first value as a number.
    Course start_{0};
    double start_number_ = 0;
    Time since_;
    History past_;
};

}  // namespace pucksim
