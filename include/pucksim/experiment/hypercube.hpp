#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail {

/// The values of a study's uncertain inputs, drawn by McKay, Beckman and Conover's Latin hypercube. With N samples, the
/// distribution of each input is cut into N equally likely parts, and one value is drawn from each part. The values
/// depend only on the seed and the input's name.
class Hypercube {
public:
    struct Input {
        Setting setting;
        /// One for each sample.
        std::vector<Value> values;
    };

    Hypercube() = default;
    /// `scenario` has a value for every parameter, and is used for the lengths of lists. Throws StudyError if a value
    /// that is drawn is not allowed.
    Hypercube(const Model& model, const Study& study, const Scenario& scenario);

    bool empty() const { return inputs_.empty(); }
    std::size_t size() const { return empty() ? 0 : inputs_.front().values.size(); }
    const std::vector<Input>& inputs() const { return inputs_; }
    /// The scenario with the values of one sample put into it. Samples are counted from 0.
    Scenario applied(Scenario scenario, std::size_t sample) const;
    /// The scenario with the values of the sample that this replication belongs to, if there are any samples.
    Scenario of_run(const Scenario& scenario, std::uint64_t replication) const {
        return applied(scenario, (replication - 1) / runs_each_);
    }

private:
    std::vector<Input> inputs_;
    std::uint64_t runs_each_ = 1;
};

/// One number from each of `count` equal parts of 0 to 1, in a random order.
std::vector<double> stratified_shares(std::size_t count, Generator& generator);

}  // namespace pucksim::detail
