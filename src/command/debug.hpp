#pragma once

#include "installation.hpp"

namespace pucksim::detail {

/// `pucksim debug`. Unless it only builds, this process becomes gdb.
int open_in_gdb(Words arguments);

}  // namespace pucksim::detail
