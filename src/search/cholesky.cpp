#include "cholesky.hpp"

#define EIGEN_NO_DEBUG
#define EIGEN_DONT_PARALLELIZE
#define EIGEN_MPL2_ONLY
// Eigen's blocks decide the order of its sums, so they must not depend on the machine's caches.
#define EIGEN_NO_CPUID
// The namespace is renamed, since a user's program may have another version of Eigen, or other settings for it.
#define Eigen PucksimEigen  // NOLINT(readability-identifier-naming)
#include <Eigen/Cholesky>
#include <stdexcept>

namespace pucksim::detail::searching {
namespace {

Eigen::Map<Eigen::MatrixXd> view(Matrix& matrix) {
    return {matrix.column(0).data(), static_cast<Eigen::Index>(matrix.rows()),
            static_cast<Eigen::Index>(matrix.columns())};
}
Eigen::Map<const Eigen::MatrixXd> view(const Matrix& matrix) {
    return {matrix.column(0).data(), static_cast<Eigen::Index>(matrix.rows()),
            static_cast<Eigen::Index>(matrix.columns())};
}
Eigen::Map<Eigen::VectorXd> view(std::vector<double>& vector) { return {vector.data(), std::ssize(vector)}; }

}  // namespace

void Matrix::add_square(const Matrix& a, double factor) {
    view(*this).selfadjointView<Eigen::Lower>().rankUpdate(view(a).transpose(), factor);
}

Cholesky::Cholesky(const Matrix& symmetric) {
    const double size = std::max(view(symmetric).diagonal().maxCoeff(), 1e-6);
    for (int digits = 12; digits >= -2; digits -= 2) {
        lower_ = symmetric;
        auto cells = view(lower_);
        cells.diagonal().array() += size * std::pow(10.0, -digits);
        if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>{cells}.info() == Eigen::Success) return;
    }
    throw std::logic_error("a matrix of covariances is not positive definite");
}

std::vector<double> Cholesky::solve(std::vector<double> right) const {
    view(lower_).triangularView<Eigen::Lower>().solveInPlace(view(right));
    view(lower_).transpose().triangularView<Eigen::Upper>().solveInPlace(view(right));
    return right;
}

void Cholesky::solve_lower(Matrix& b) const { view(lower_).triangularView<Eigen::Lower>().solveInPlace(view(b)); }

Matrix Cholesky::inverse() const {
    Matrix half{lower_.rows(), lower_.rows()};
    Matrix whole = half;
    view(half).setIdentity();
    solve_lower(half);
    whole.add_square(half, 1);
    return whole;
}

std::vector<double> Cholesky::times(std::vector<double> vector) const {
    view(vector) = (view(lower_).triangularView<Eigen::Lower>() * view(vector)).eval();
    return vector;
}

}  // namespace pucksim::detail::searching
