#include "special.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

namespace pucksim::detail {
namespace {

namespace policies = boost::math::policies;
using Quiet =
    policies::policy<policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
                     policies::pole_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>,
                     policies::rounding_error<policies::ignore_error>,
                     policies::evaluation_error<policies::ignore_error>>;

// A tail takes longer to compute as the shape grows, and a fit with a shape above this is of no use.
constexpr double greatest_shape_of_a_tail = 2e6;

}  // namespace

double log_gamma(double x) { return boost::math::lgamma(x, Quiet{}); }

double gamma_above(double shape, double x) {
    if (x <= 0) return 1;
    if (x > 1000 + 10 * shape) return 0;
    if (shape > 1000 + 10 * x) return 1;
    return shape <= greatest_shape_of_a_tail && x > 0 ? boost::math::gamma_q(shape, x, Quiet{}) : std::nan("");
}

double beta_above(double alpha, double beta, double x) {
    if (x <= 0) return 1;
    if (x >= 1) return 0;
    // A NaN would make the series run for as long as Boost lets it.
    return alpha + beta <= greatest_shape_of_a_tail && x > 0 ? boost::math::ibetac(alpha, beta, x, Quiet{})
                                                             : std::nan("");
}

double normal_above(double x) { return std::erfc(x / std::numbers::sqrt2) / 2; }

}  // namespace pucksim::detail
