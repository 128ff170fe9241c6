#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cholesky.hpp"

namespace pucksim::detail::searching {

/// The mean of some runs at one place.
struct Reading {
    std::vector<double> place;
    /// Readings of one block were made on the first so many of the same replications.
    std::size_t block;
    double runs;
    double value;
    /// A deviation besides that of the runs, for a value that is to be followed only loosely.
    double slack;
};

/// A Gaussian process for the mean of one metric. Its covariance has Matérn's 5/2 kernel, a sum of effects of single
/// variables (Duvenaud, Nickisch and Rasmussen), and noise that runs on common random numbers share (Chen, Ankenman and
/// Nelson; Pearce, Poloczek and Branke).
class Surrogate {
public:
    explicit Surrogate(std::size_t variables);

    /// Takes that many steps towards the likeliest scales, by Rprop (Blum and Riedmiller), from where they were.
    /// No part of the noise of one run may have a deviation above `most_noise`.
    void fit(std::vector<Reading> readings, int steps, double most_noise);

    /// The deviation of the readings.
    double unit() const { return spread_; }
    double mean_at(std::span<const double> place) const;
    /// What is believed of the means at some places. Only the lower triangle of the covariance is filled.
    struct Belief {
        std::vector<double> means;
        /// In squares of `unit`.
        Matrix covariance;
        double unit;
    };
    Belief belief_at(const std::vector<std::vector<double>>& places) const;

private:
    /// The logarithms of these are fitted, and after them that of a length for each variable.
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
    struct Likeness;

    /// Compares a place with the rows of `others` from `first` on.
    void compare(std::span<const double> place, const Matrix& others, std::size_t first, Likeness& likeness) const;
    double signal(const Likeness& likeness, std::size_t row) const;
    /// The covariance of two readings' noise, as a share of one run's.
    double overlap(std::size_t a, std::size_t b) const;
    void factor();
    std::vector<double> gradient() const;
    void step(double most_noise);

    std::vector<double> logarithms_;
    std::vector<double> scales_;
    /// Rprop's steps, with the sign of the last.
    std::vector<double> strides_;
    std::vector<Reading> readings_;
    /// A row for each reading.
    Matrix places_;
    double centre_ = 0;
    double spread_ = 1;
    Cholesky covariance_;
    std::vector<double> weights_;
};

}  // namespace pucksim::detail::searching
