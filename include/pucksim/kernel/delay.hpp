#pragma once

#include <pucksim/kernel/time.hpp>

namespace pucksim {

/// The parameter type of every call that takes a length of time. It converts from a number, a Time, a `std::chrono`
/// duration or a Control of one of these. It checks the value and remembers the line of the call for error messages, so
/// it also suits a waiting function of your own.
class Delay {
public:
    template <detail::Number Units>
    [[gnu::always_inline]] Delay(Units units, Site site = Site::here()) : site_(site) {
        const auto real = static_cast<double>(units);
        const std::uint64_t ticks = detail::nearest_whole(real * Time::ticks_per_unit);
        ticks_ = ticks >= shortest_usual && ticks < longest_usual ? static_cast<std::int64_t>(ticks)
                                                                  : detail::unusual_delay(real, site);
    }
    Delay(Time time, Site site = Site::here()) : ticks_(time.ticks()), site_(site) {
        if (ticks_ < shortest_sure) detail::check_short_delay(time, site);
    }
    template <detail::Duration Length>
    Delay(Length duration, Site site = Site::here()) : Delay(duration, detail::unit_in_force(site), site) {}
    Delay(detail::Nanoseconds duration, std::chrono::nanoseconds unit, Site site)
        : ticks_(detail::delay_of(duration, unit, site).ticks()), site_(site) {}
    template <std::invocable Function>
    requires detail::TimeLike<std::invoke_result_t<Function>> Delay(const Function&, Site site = Site::here())
        : Delay(0, site) {
        static_assert(!std::invocable<Function>,
                      "a delay is a number, and this is a function or a Random. Call it: wait_for(service())");
    }
    /// Takes the current value of a Control.
    template <class Variable>
    requires detail::TimeLike<std::remove_cvref_t<decltype(std::declval<const Variable&>().get())>> Delay(
        const Variable& variable, Site site = Site::here())
        : Delay(variable.get(), site) {}

    Time time() const { return Time::from_ticks(ticks_); }
    Site site() const { return site_; }

    /// A delay of fewer ticks than this is checked for distortion by rounding.
    static constexpr std::uint64_t shortest_usual = 100'000;
    /// Rounding cannot have changed a Time of at least this many ticks by more than 0.1%.
    static constexpr std::int64_t shortest_sure = 500;

private:
    static constexpr std::uint64_t longest_usual = Time::early_units * Time::ticks_per_unit;

    std::int64_t ticks_;
    Site site_;
};

}  // namespace pucksim
