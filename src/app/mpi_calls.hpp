#pragma once

#include <optional>
#include <string>

/// The few calls that pucksim makes to MPI. MPI is linked in only if it was found when pucksim was built.
namespace pucksim::detail::mpi {

struct Place {
    int rank = 0;
    int size = 1;
};

bool is_built_in();
/// What a launcher, such as mpirun or srun, has told this process. The size is 0 if it has not said.
Place launched();
/// Whether the program has called MPI_Init.
bool has_begun();
/// Initialises MPI if need be. Throws StudyError if MPI does not find the processes that the launcher started.
Place join();
/// Finalises MPI, but only if `join` initialised it.
void leave();
/// Sends without blocking, so two ranks may send to each other at once.
void send(int to, std::string bytes);
/// Returns the next message from a rank, or nothing if none has arrived. It does not block.
std::optional<std::string> receive(int from);

}  // namespace pucksim::detail::mpi
