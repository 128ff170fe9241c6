#include <pucksim/model/weekly_rates.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>

#include <pucksim/model/detail/durations.hpp>

#include "week.hpp"

namespace pucksim {
namespace {

using detail::Week;

/// Draws each gap by using up an exponential amount of the cumulative rate.
class WeeklyArrivals {
public:
    WeeklyArrivals(Simulation& simulation, std::shared_ptr<const WeeklyRates> rates, const std::string& name, Site site)
        : simulation_(simulation),
          rates_(std::move(rates)),
          week_(simulation, rates_->holidays, site),
          stream_(simulation, name, site),
          hours_in_a_unit_(std::chrono::duration<double, std::ratio<3600>>{simulation.options().unit}.count()),
          next_day_(week_.day_at(simulation.now(site)) - std::chrono::days{1}),
          settled_(week_.time_of(LocalTime{next_day_})) {
        if (rates_->periods.empty()) throw_model_error("the WeeklyRates have no periods", site);
        const auto has_rate = [](const WeeklyRates::Period& period) {
            return period.per_hour >= 0 && std::isfinite(period.per_hour);
        };
        week_.check(rates_->periods, "period {} of the WeeklyRates", has_rate, "must have a finite rate of at least 0");
    }

    Time operator()() {
        const Time now = simulation_.now();
        double amount = Exponential{.mean = 1}(stream_.generator());
        for (Time time = now;; time = step_ends_) {
            if (time >= week_.until()) return time - now;  // It never comes, but shows that the run has not stalled.
            while (step_ends_ <= time)
                if (!begin_step()) return Time::never();
            const double expected = rate_ * double{step_ends_ - time};
            if (amount < expected) return std::min(time + amount / rate_, step_ends_ - Time::from_ticks(1)) - now;
            amount -= expected;
        }
    }

private:
    struct Change {
        double rate = 0;
        int periods = 0;
    };

    /// Moves on to the next stretch of constant rate. Returns false if the rate is 0 from now on.
    bool begin_step() {
        if (!changes_.empty() && changes_.begin()->first == step_ends_) {
            const Change change = changes_.extract(changes_.begin()).mapped();
            // The rate is exactly 0 between periods, whatever rounding has left in the sum.
            rate_ = (open_periods_ += change.periods) > 0 ? std::max(0.0, rate_ + change.rate) : 0;
        }
        constexpr std::chrono::days a_week{8};
        for (const Week::Day last = std::max(next_day_, week_.last_holiday()) + a_week;
             changes_.empty() || changes_.begin()->first >= settled_; read_day())
            if (changes_.empty() && next_day_ > last) return false;
        step_ends_ = changes_.begin()->first;
        return true;
    }
    void read_day() {
        week_.each_on(next_day_, rates_->periods, [&](const WeeklyRates::Period& period, Week::Span span) {
            if (period.per_hour == 0) return;
            for (const auto& [time, sign] : {std::pair{span.from, 1}, {span.to, -1}}) {
                Change& change = changes_[time];
                change.rate += sign * period.per_hour * hours_in_a_unit_;
                change.periods += sign;
            }
        });
        settled_ = week_.time_of(LocalTime{++next_day_});
    }

    Simulation& simulation_;
    std::shared_ptr<const WeeklyRates> rates_;
    Week week_;
    Stream stream_;
    double hours_in_a_unit_;
    Week::Day next_day_;
    /// Reading more days will add no change before this time.
    Time settled_;
    std::map<Time, Change> changes_;
    /// The arrivals for each unit of time, until `step_ends_`.
    double rate_ = 0;
    int open_periods_ = 0;
    Time step_ends_ = -Time::from_ticks(Time::never().ticks() - 1);
};

}  // namespace

WeeklyRates WeeklyRates::by_hour(const std::vector<double>& per_hour,
                                 std::vector<std::chrono::year_month_day> holidays) {
    if (per_hour.size() != 24 && per_hour.size() != 168)
        throw std::invalid_argument(
            fmt::format("WeeklyRates::by_hour takes 24 rates, or 168 for a week, and not {}", per_hour.size()));
    WeeklyRates rates{{}, std::move(holidays)};
    for (unsigned hour = 0; hour < per_hour.size(); ++hour) {
        const std::chrono::weekday day{hour / 24 + 1};
        const DaySet days = day == std::chrono::Sunday ? DaySet{day, DaySet::holidays()} : day;
        rates.periods.push_back(
            {hour % 24 * 1h, (hour % 24 + 1) * 1h, per_hour[hour], per_hour.size() == 24 ? DaySet::always() : days});
    }
    return rates;
}

detail::Durations::Durations(WeeklyRates rates)
    : start_([shared = std::make_shared<const WeeklyRates>(std::move(rates))](
                 Simulation& simulation, const std::string& name, Site site) -> Next {
          return WeeklyArrivals{simulation, shared, name, site};
      }) {}

}  // namespace pucksim
