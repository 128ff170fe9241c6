#pragma once

#include <cstddef>
#include <span>
#include <vector>

// All the linear algebra of this layer. Eigen is slow to compile, so only one file includes it.
namespace pucksim::detail::searching {

/// A dense matrix, stored by columns.
class Matrix {
public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), cells_(rows * columns) {}

    std::size_t rows() const { return rows_; }
    std::size_t columns() const { return columns_; }
    double& operator()(std::size_t row, std::size_t column) { return cells_[column * rows_ + row]; }
    double operator()(std::size_t row, std::size_t column) const { return cells_[column * rows_ + row]; }
    std::span<double> column(std::size_t index) { return {cells_.data() + index * rows_, rows_}; }
    std::span<const double> column(std::size_t index) const { return {cells_.data() + index * rows_, rows_}; }

    /// Adds `factor` times A'A to the lower triangle.
    void add_square(const Matrix& a, double factor);

private:
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::vector<double> cells_;
};

/// The Cholesky factorisation LL' of a symmetric, positive definite matrix.
class Cholesky {
public:
    Cholesky() = default;
    /// Only the lower triangle is read. If rounding has left the matrix not quite positive definite, its diagonal is
    /// raised a little.
    explicit Cholesky(const Matrix& symmetric);

    std::vector<double> solve(std::vector<double> right) const;
    /// Replaces B by the solution of LX = B.
    void solve_lower(Matrix& b) const;
    /// The inverse of the symmetric matrix, with only its lower triangle filled.
    Matrix inverse() const;
    /// L times the vector.
    std::vector<double> times(std::vector<double> vector) const;

private:
    Matrix lower_;
};

}  // namespace pucksim::detail::searching
