#pragma once

#include <cstdint>
#include <optional>
#include <vector>

/// All that pucksim asks of MPI. It is linked in only if it was found when pucksim was built.
namespace pucksim::detail::mpi {

struct Place {
    int rank = 0;
    int size = 1;
};
struct Message {
    int from;
    std::vector<std::uint8_t> bytes;
};

Place join();
void leave();
void send(int to, const std::vector<std::uint8_t>& bytes);
/// From that rank, or else from any. It does not wait.
std::optional<Message> receive(std::optional<int> from = {});

}  // namespace pucksim::detail::mpi
