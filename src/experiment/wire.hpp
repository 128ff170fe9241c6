#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <pucksim/experiment/plan.hpp>
#include <pucksim/platform/packing.hpp>

// The messages between the dispatcher, which hands out runs, and the workers, which make them.
namespace pucksim::detail {

/// Asks a worker to make one run. The ticket is a unique number, which comes back in the Delivery.
struct Order {
    Task task;
    std::uint64_t ticket;
    enum class Records : std::uint64_t { none, usual, with_stays } records = Records::none;
};

/// A worker's answer to an Order.
struct Delivery {
    std::uint64_t ticket = 0;
    Replication replication{};
    /// Any bytes that the run's Routine has added.
    std::string extra{};
    /// Set for a repeated run that may have gone differently only because the sandbox blocked something that it did.
    bool doubtful = false;
    /// Set if this is not a finished run, but a piece of its records. `extra` then holds a PieceTag and the packed
    /// rows.
    bool is_piece = false;
};

/// Says which run a piece of records belongs to, and whether it is the run's first piece.
struct PieceTag {
    Task task;
    std::uint64_t is_first;
};

using TakePiece = std::function<void(const Delivery&)>;

/// Removes the pieces of records from the deliveries at index `first` and beyond, and passes each to `take`.
void divert_pieces(std::vector<Delivery>& deliveries, std::size_t first, const TakePiece& take);

void pack_options(std::string& bytes, const OutputOptions& options);

/// Packs a stream of deliveries. Each list of metric names is sent only once.
class Packer {
public:
    void add(std::string& bytes, const Delivery& delivery);

private:
    std::unordered_map<std::shared_ptr<const std::vector<MetricName>>, std::size_t> lists_{{nullptr, 0}};
};

/// Reads the bytes of one Packer, which may arrive in parts of any size.
class Unpacker {
public:
    void feed(std::string_view bytes, std::vector<Delivery>& deliveries);

private:
    Delivery unpack_one(std::string_view bytes);

    std::string pending_;
    std::vector<std::shared_ptr<const std::vector<MetricName>>> lists_{nullptr};
};

}  // namespace pucksim::detail
