#pragma once

#include <fmt/format.h>

#include <memory>
#include <string_view>

#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/observe/narrator.hpp>

namespace spdlog {
class logger;
}

namespace pucksim {

struct LogOptions {
    /// Whether to log what the scheduler and the elements do, besides the model's own lines.
    bool events = true;
    /// The logger, which by default writes to standard output. Events have the level debug, and the model's lines info.
    std::shared_ptr<spdlog::logger> logger{};
};

/// While this object exists, it logs one line for each thing that happens, with the simulated time and the puck.
class Log : public detail::Narrator {
public:
    explicit Log(Simulation& simulation, LogOptions options = {});

private:
    void on_happening(const detail::Happening& happening) override;

    LogOptions options_;
};

/// Adds a line of the model's own to the Log, formatted as by fmt. With no Log, nothing is formatted or printed.
template <class... Arguments>
void log_line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    const auto make_text = [&] { return fmt::vformat(format, fmt::make_format_args(arguments...)); };
    tell_message(std::ref(make_text));
}

}  // namespace pucksim

/// A Time formats as a double does.
template <>
struct fmt::formatter<pucksim::Time> : fmt::formatter<double> {};

/// A Control formats as its value does.
template <class T>
struct fmt::formatter<pucksim::Control<T>> : fmt::formatter<T> {
    auto format(const pucksim::Control<T>& control, fmt::format_context& context) const {
        return fmt::formatter<T>::format(control.get(), context);
    }
};
