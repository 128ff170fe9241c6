#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <pucksim/experiment/plan.hpp>
#include <pucksim/platform/packing.hpp>

// What passes between those who hand out runs and those who make them.
namespace pucksim::detail {

/// A task on its way out. Its ticket is never used again, and comes back with the result.
struct Order {
    Task task;
    std::uint64_t ticket;
};

/// A run on its way back.
struct Delivery {
    std::uint64_t ticket = 0;
    Replication replication{};
    /// Whatever the run's Routine had to add.
    std::string extra{};
    /// A repeat that may have gone another way only because it was kept from changing anything.
    bool doubtful = false;
};

/// Packs a stream of deliveries. Each list of metric names is sent only once.
class Packer {
public:
    void add(std::string& bytes, const Delivery& delivery);

private:
    std::unordered_map<std::shared_ptr<const std::vector<MetricName>>, std::size_t> lists_{{nullptr, 0}};
};

/// Reads the stream of one Packer, in pieces of any size.
class Unpacker {
public:
    void feed(std::string_view bytes, std::vector<Delivery>& deliveries);

private:
    Delivery unpack_one(std::string_view bytes);

    std::string pending_;
    std::vector<std::shared_ptr<const std::vector<MetricName>>> lists_{nullptr};
};

}  // namespace pucksim::detail
