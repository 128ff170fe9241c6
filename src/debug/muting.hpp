#pragma once

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/redirect.hpp>

namespace pucksim::detail {

/// While this object exists, whatever the model prints is discarded, so that a replay prints nothing twice.
struct Muting {
    Redirect output{Descriptor::standard_output, Redirect::nowhere};
    Redirect errors{Descriptor::standard_error, Redirect::nowhere};
};

}  // namespace pucksim::detail
