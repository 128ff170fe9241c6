#include <pucksim/kernel/result.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pucksim {

const Summary& Result::operator[](std::string_view name) const {
    std::vector<std::string_view> known;
    for (const Summary& summary : elements) {
        if (summary.name == name) return summary;
        if (known.size() < 20) known.push_back(summary.name);
    }
    throw std::out_of_range(fmt::format("the result has no element '{}'. It has: {}", name, fmt::join(known, ", ")));
}

}  // namespace pucksim
