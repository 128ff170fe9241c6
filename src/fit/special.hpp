#pragma once

// Boost.Math is slow to compile, so one file has what this layer needs of it. Bad arguments give NaN.

namespace pucksim::detail {

double log_gamma(double x);
/// These give the probability that a draw from the standard form of the distribution exceeds x.
double gamma_above(double shape, double x);
double beta_above(double alpha, double beta, double x);
double normal_above(double x);

inline double square(double x) { return x * x; }

}  // namespace pucksim::detail
