#pragma once

#include "repeat_command.hpp"

namespace pucksim::detail {

/// Wraps a model function. If a run of it crashes the program's own process, standard error first says which run it was
/// and how to repeat it. The signal then takes its usual course, so there is still a core file or a sanitizer's report.
std::function<void(Simulation&)> with_crash_notice(const std::string& model, const std::string& scenario,
                                                   const RepeatCommand& command,
                                                   std::function<void(Simulation&)> function);

}  // namespace pucksim::detail
