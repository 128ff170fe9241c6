#include "json_text.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace pucksim::detail {

std::string json_text(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double value) { return std::isfinite(value) ? fmt::format(FMT_COMPILE("{}"), value) : "null"; }

}  // namespace pucksim::detail
