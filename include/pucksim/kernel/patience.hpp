#pragma once

#include <functional>

#include <pucksim/kernel/reminder.hpp>

namespace pucksim {
namespace detail {

/// Takes the place of a Delay in one call, and ends that call's wait once its condition is true.
class [[nodiscard]] ConditionalPatience final : Reminder {
public:
    ConditionalPatience(std::function<bool()> condition, Delay most, bool moves_on);

    operator Delay() &&;

private:
    void look_again() override;
    bool test() override;
    std::string complaint() const override;
    std::string describe() const override { return "the patience of " + puck_.label(); }
    bool needed() const override { return limited_wait() != nullptr; }
    Puck puck() const override { return puck_; }
    Site site() const override { return most_.site(); }
    Wait* limited_wait() const;

    std::function<bool()> condition_;
    Delay most_;
    bool moves_on_;
    Puck puck_;
    Time deadline_;
};

}  // namespace detail

/// Makes a time-out that depends on a condition, for any call that takes a `patience`. An example is
/// `till.try_seize_for(give_up_when([&] { return closed; }, 10))`. The wait ends at the end of an instant in which the
/// condition is true, or after `most` at the latest.
inline detail::ConditionalPatience give_up_when(std::function<bool()> condition, Delay most) {
    return {std::move(condition), most, false};
}
inline detail::ConditionalPatience give_up_when(std::function<bool()> condition, Site site = Site::here()) {
    return {std::move(condition), {Time::never(), site}, false};
}

/// Like `give_up_when`, for a puck that will change to another line. If the condition ends the wait, the statistics do
/// not count the puck as having given up.
inline detail::ConditionalPatience move_on_when(std::function<bool()> condition, Delay most) {
    return {std::move(condition), most, true};
}
inline detail::ConditionalPatience move_on_when(std::function<bool()> condition, Site site = Site::here()) {
    return {std::move(condition), {Time::never(), site}, true};
}

}  // namespace pucksim
