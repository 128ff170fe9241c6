#pragma once

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <pucksim/random/generator.hpp>

namespace pucksim::detail {

template <class Engine>
double unit_exponential(Engine& generator) {
    return boost::random::exponential_distribution<double>{}(generator);
}

inline double unit_normal(Generator& generator) { return boost::random::normal_distribution<double>{}(generator); }

}  // namespace pucksim::detail
