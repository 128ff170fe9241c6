#pragma once

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

[[gnu::cold]] std::int64_t unusual_delay(double units, Site site);
[[gnu::cold]] void check_short_delay(Time delay, Site site);
Time delay_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site);

/// A random number, and its ticks in case it is used as a delay. Those are meaningless unless they are of a usual size.
struct Draw {
    static constexpr Draw of(double value) { return {value, nearest_whole(value * Time::ticks_per_unit)}; }

    double value;
    std::uint64_t ticks;
};

/// How a draw tells the compiler its ticks, although it returns a plain double. It is not read when the program runs.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Draw latest_draw{};

/// The argument of a wait: anything that converts to a Time, checked, with the line that it was written on.
class Delay {
public:
    template <Number Units>
    [[gnu::always_inline]] Delay(Units units, Site site = Site::here()) : site_(site) {
        const auto real = static_cast<double>(units);
        const std::uint64_t ticks = is_latest_draw(real) ? latest_draw.ticks : Draw::of(real).ticks;
        ticks_ = ticks >= shortest_usual && ticks < longest_usual ? static_cast<std::int64_t>(ticks)
                                                                  : unusual_delay(real, site);
    }
    Delay(Time time, Site site = Site::here()) : ticks_(time.ticks()), site_(site) {
        if (ticks_ < shortest_sure) check_short_delay(time, site);
    }
    template <Duration Length>
    Delay(Length duration, Site site = Site::here()) : Delay(duration, unit_in_force(site), site) {}
    Delay(Nanoseconds duration, std::chrono::nanoseconds unit, Site site)
        : ticks_(delay_of(duration, unit, site).ticks()), site_(site) {}
    template <std::invocable Function>
    requires TimeLike<std::invoke_result_t<Function>> Delay(const Function&, Site site = Site::here())
        : Delay(0, site) {
        static_assert(!std::invocable<Function>,
                      "a delay is a number, and this is a function or a Random. Call it: wait_for(service())");
    }
    /// From a Control.
    template <class Variable>
    requires TimeLike<std::remove_cvref_t<decltype(std::declval<const Variable&>().get())>> Delay(
        const Variable& variable, Site site = Site::here())
        : Delay(variable.get(), site) {}

    Time time() const { return Time::from_ticks(ticks_); }
    Site site() const { return site_; }

    /// Shorter delays are watched for distortion by rounding.
    static constexpr std::uint64_t shortest_usual = 100'000;
    /// From here on, rounding cannot have changed a Time by more than 0.1%.
    static constexpr std::int64_t shortest_sure = 500;

private:
    static constexpr std::uint64_t longest_usual = Time::early_units * Time::ticks_per_unit;

    /// Settled by the compiler, and true for `wait_for(service())`. The scheduler's next branch cannot be predicted, so
    /// every cycle of a conversion before it would be added to the run.
    [[gnu::always_inline]] static bool is_latest_draw(double units) {
        const bool same = std::bit_cast<std::uint64_t>(units) == std::bit_cast<std::uint64_t>(latest_draw.value);
        return __builtin_constant_p(same) && same;
    }

    std::int64_t ticks_;
    Site site_;
};

}  // namespace pucksim::detail
