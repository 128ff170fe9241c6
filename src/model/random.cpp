#include <pucksim/model/random.hpp>

#include <fmt/format.h>

namespace pucksim {

Stream::Stream(Simulation& simulation, const std::string& name, Site site)
    : Stream(Generator{simulation.options().seed, simulation.options().replication, name}) {
    if (!simulation.keep_text("stream: " + name).second)
        throw_model_error(fmt::format("there is already a random stream named '{}', and this one would repeat its "
                                      "numbers. Give it another name, share one Stream, or use for_entity",
                                      name),
                          site);
}

}  // namespace pucksim
