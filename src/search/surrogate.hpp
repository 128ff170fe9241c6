#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cholesky.hpp"

namespace pucksim::detail::searching {

/// One observation for a surrogate: the mean of some runs at one place in the search space.
struct Reading {
    std::vector<double> place;
    /// Readings with the same block share their random numbers, as each used the first `runs` of the same replications.
    std::size_t block;
    double runs;
    double value;
    /// An extra standard deviation, beyond the noise of the runs, for a value that the fit need follow only loosely.
    double slack;
};

/// A Gaussian process for the mean of one metric. Its covariance has Matérn's 5/2 kernel, a sum of effects of single
/// variables (Duvenaud, Nickisch and Rasmussen), and noise that runs on common random numbers share (Chen, Ankenman and
/// Nelson; Pearce, Poloczek and Branke).
class Surrogate {
public:
    explicit Surrogate(std::size_t variables);

    /// Takes `steps` steps of Rprop (Blum and Riedmiller) from the current scales towards those with the highest
    /// likelihood. No component of the noise of one run may have a standard deviation above `most_noise`.
    void fit(std::vector<Reading> readings, int steps, double most_noise);

    /// The standard deviation of the readings' values.
    double unit() const { return spread_; }
    double mean_at(std::span<const double> place) const;
    /// The posterior distribution of the means at some places. Only the lower triangle of the covariance is filled.
    struct Belief {
        std::vector<double> means;
        /// In units of `unit` squared.
        Matrix covariance;
        double unit;
    };
    Belief belief_at(const std::vector<std::vector<double>>& places) const;

private:
    /// Indices of the hyperparameters, whose logarithms are fitted. From `lengths` on, there is a length scale for each
    /// variable.
    enum Scale : std::size_t {
        joint,
        additive,
        rough,
        shared_noise,
        smooth_noise,
        own_noise,
        additive_length,
        lengths
    };
    struct Similarity;

    /// Compares a place with the rows of `others` from `first` on.
    void compare(std::span<const double> place, const Matrix& others, std::size_t first, Similarity& similarity) const;
    double signal(const Similarity& similarity, std::size_t row) const;
    /// The covariance of two readings' noise, as a share of one run's.
    double overlap(std::size_t a, std::size_t b) const;
    void factor();
    std::vector<double> gradient() const;
    void step(double most_noise);

    std::vector<double> logarithms_;
    std::vector<double> scales_;
    /// Rprop's step size for each hyperparameter, with the sign of its last step.
    std::vector<double> strides_;
    std::vector<Reading> readings_;
    /// The place of each reading, as a row.
    Matrix places_;
    double centre_ = 0;
    double spread_ = 1;
    Cholesky covariance_;
    std::vector<double> weights_;
};

}  // namespace pucksim::detail::searching
