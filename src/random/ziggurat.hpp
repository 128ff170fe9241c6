#pragma once

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <pucksim/random/generator.hpp>

namespace pucksim::detail {

/// Wraps a generator that is known not to be a Lehmer generator, so that draws need not test for that.
struct Xoshiro {
    using result_type = std::uint64_t;
    static constexpr result_type min() { return Generator::min(); }
    static constexpr result_type max() { return Generator::max(); }
    result_type operator()() { return copy.xoshiro_bits(); }

    Generator copy;
};

template <class Engine>
double unit_exponential(Engine& generator) {
    return boost::random::exponential_distribution<double>{}(generator);
}

inline double unit_normal(Generator& generator) { return boost::random::normal_distribution<double>{}(generator); }

}  // namespace pucksim::detail
