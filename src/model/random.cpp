#include <pucksim/model/random.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pucksim {

detail::Draw* detail::with_ticks(std::span<const double> numbers, Draw* draws) {
    return std::transform(numbers.begin(), numbers.end(), draws, [](double number) { return Draw::of(number); });
}

Stream::Stream(Simulation& simulation, const std::string& name, Site site)
    : Stream(Generator{simulation.options().seed, simulation.options().replication, name}) {
    if (!detail::keep_text(simulation, "stream: " + name).second)
        throw_model_error(fmt::format("there is already a random stream named '{}', and this one would repeat its "
                                      "numbers. Give it another name, share one Stream, or use for_entity",
                                      name),
                          site);
}

}  // namespace pucksim
