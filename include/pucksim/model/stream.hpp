#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include <pucksim/kernel/simulation.hpp>
#include <pucksim/random/distributions.hpp>

namespace pucksim {

/// Anything that makes a number from a Generator. If it has `validate()`, that is called before it is used.
template <class T>
concept Distribution = requires(const T& distribution, Generator& generator) {
    { distribution(generator) } -> std::convertible_to<double>;
};

/// A stream of random numbers. Its copies are the same stream, so passing one by value repeats no number.
class Stream {
public:
    /// Its numbers depend on the seed, the replication and this name alone. A name can be used once in a simulation.
    Stream(Simulation& simulation, const std::string& name, Site site = Site::here());
    /// From a generator of its own, such as `Generator::gpssh(1)`.
    explicit Stream(const Generator& generator) : generator_(std::make_shared<Generator>(generator)) {}

    /// One draw, for parameters that vary: `stream(Exponential{.mean = job.size})`.
    template <Distribution D>
    double operator()(const D& distribution, Site site = Site::here()) const {
        validate(distribution, site);
        return distribution(*generator_);
    }
    /// A stream for one entity, whose numbers depend on its index and not on what others have drawn.
    Stream for_entity(std::uint64_t index) const { return Stream{generator_->substream(index)}; }
    Generator& generator() const { return *generator_; }

private:
    friend class Random;

    template <Distribution D>
    static void validate(const D& distribution, Site site) {
        if constexpr (requires { distribution.validate(); }) {
            try {
                distribution.validate();
            } catch (const std::invalid_argument& problem) {
                throw_model_error(problem.what(), site);
            }
        }
    }

    std::shared_ptr<Generator> generator_;
};

namespace detail {

template <class Duration>
struct InUnits {
    static double of(Duration duration, Site site) { return Nanoseconds{duration}.in(unit_in_force(site)); }
};

}  // namespace detail
}  // namespace pucksim
