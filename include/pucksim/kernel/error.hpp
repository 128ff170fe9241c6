#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pucksim {

/// A line of the model's source. As a default argument, `Site::here()` is the line of the call.
struct Site {
    const char* file = nullptr;
    long line = 0;  // As wide as the pointer: padding would make each copy cost more.

    static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
        return {file, line};
    }
    /// Returns the file and the line without the folders, such as "model.cpp:12".
    std::string text() const;
};

/// Is thrown when a model misuses the library. The message gives the puck, the simulated time, the line and the remedy.
class ModelError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

/// Throws a ModelError that puts the running puck, the simulated time and `site` before `problem`.
[[noreturn]] void throw_model_error(std::string_view problem, Site site = Site::here());

/// Is thrown to unwind a puck that is cancelled, or that is unfinished when the run ends. It is not a std::exception,
/// so ordinary handlers let it pass. If `catch (...)` swallows it, the next wait throws it again.
struct Cancelled {};

namespace detail {

/// Prints the running puck, if there is one, with the time and its line. It is safe in a signal handler.
void name_crashed_puck();

}  // namespace detail

}  // namespace pucksim
