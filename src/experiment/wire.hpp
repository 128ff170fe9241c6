#pragma once

#include <functional>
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
    enum class Records : std::uint64_t { none, usual, with_stays } records = Records::none;
};

/// A run on its way back.
struct Delivery {
    std::uint64_t ticket = 0;
    Replication replication{};
    /// Whatever the run's Routine had to add.
    std::string extra{};
    /// A repeat that may have gone another way only because it was kept from changing anything.
    bool doubtful = false;
    /// It is no run yet, but `extra` has a PieceTag and a piece of the run's records.
    bool is_piece = false;
};

struct PieceTag {
    Task task;
    std::uint64_t is_first;
};

using TakePiece = std::function<void(const Delivery&)>;

/// Takes the pieces out of the deliveries from `first` on.
void divert_pieces(std::vector<Delivery>& deliveries, std::size_t first, const TakePiece& take);

void pack_options(std::string& bytes, const OutputOptions& options);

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
