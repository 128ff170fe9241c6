#pragma once

#include "command_line.hpp"

namespace pucksim::detail {

/// The same model, but if a run kills the program's own process, standard error first says which it was and how to
/// repeat it. The signal then takes its course, so there is still a core file or a sanitizer's report.
Model with_crash_notices(const Model& model, const Request& request);

}  // namespace pucksim::detail
