#pragma once

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/redirect.hpp>

namespace pucksim::detail {

/// While it exists, whatever the model prints is lost, as it should be in a replay.
struct Muting {
    Redirect output{Descriptor::standard_output, Redirect::nowhere};
    Redirect errors{Descriptor::standard_error, Redirect::nowhere};
};

}  // namespace pucksim::detail
