#include "messages.hpp"

#include <pucksim/experiment/parameter.hpp>

#ifdef PUCKSIM_WITH_MPI
#include <mpi.h>
#endif

namespace pucksim::detail::mpi {

#ifdef PUCKSIM_WITH_MPI

Place join() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    Place place;
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.size);
    return place;
}

void leave() { MPI_Finalize(); }

void send(int to, const std::vector<std::uint8_t>& bytes) {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

std::optional<Message> receive(std::optional<int> from) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(from.value_or(MPI_ANY_SOURCE), 0, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, std::vector<std::uint8_t>(static_cast<std::size_t>(size))};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}

#else

Place join() {
    throw StudyError(
        "this pucksim was built without MPI, so each rank would run the whole study. Install Open MPI and "
        "build again, or use --shard");
}

// With one process there is nobody to talk to.
void leave() {}
void send(int, const std::vector<std::uint8_t>&) {}
std::optional<Message> receive(std::optional<int>) { return std::nullopt; }

#endif

}  // namespace pucksim::detail::mpi
