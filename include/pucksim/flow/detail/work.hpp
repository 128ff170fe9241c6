#pragma once

#include <functional>

#include <pucksim/kernel/delay.hpp>

namespace pucksim::detail {

template <class Function>
concept Procedure = std::is_void_v<std::invoke_result_t<Function&>>;

/// What a station does to a load: a length of time, or a function that may wait, as for an operator.
struct Work {
    template <class Length>
    requires(!Procedure<Length> && std::constructible_from<Delay, const Length&, Site>)
        Work(const Length& length, Site at = Site::here())
        : time(Delay{length, at}.time()), site(at) {}
    template <Procedure Function>
    Work(Function steps, Site at = Site::here()) : function(std::move(steps)), site(at) {}

    Time time;
    std::function<void()> function;
    Site site;
};

}  // namespace pucksim::detail
