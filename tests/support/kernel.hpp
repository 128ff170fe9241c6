#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/scope.hpp>
#include <pucksim/kernel/this_puck.hpp>

#include "trace.hpp"

namespace pucksim::testing {

/// Calls a function from a destructor that may wait.
struct OnExit {
    std::function<void()> action;

    ~OnExit() noexcept(false) { action(); }
};

/// The message of the ModelError that `action` throws.
inline std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const ModelError& error) {
        return error.what();
    }
    return "no error";
}

inline void check_contains(const std::string& text, const std::string& part, Site site = Site::here()) {
    CHECK_MESSAGE(text.find(part) != std::string::npos, site.text(), ": \"", text, "\" lacks \"", part, "\"");
}

}  // namespace pucksim::testing
