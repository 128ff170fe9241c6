#include <pucksim/stats/summary.hpp>

#include <fmt/format.h>

#include <stdexcept>

namespace pucksim {

double Summary::operator[](std::string_view metric) const {
    for (const Metric& candidate : metrics)
        if (candidate.name == metric) return candidate.value;
    std::string known;
    for (const Metric& candidate : metrics) known += (known.empty() ? "" : ", ") + candidate.name;
    throw std::out_of_range(fmt::format("{} '{}' has no metric '{}'. It has: {}", kind, name, metric, known));
}

}  // namespace pucksim
