#pragma once

#include <optional>
#include <string>

/// All that pucksim asks of MPI. It is linked in only if it was found when pucksim was built.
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
/// Throws StudyError if MPI does not find the processes that the launcher started.
Place join();
/// Finalises MPI only if `join` began it.
void leave();
/// It does not wait, so two ranks may send to each other at once.
void send(int to, std::string bytes);
/// Nor does this.
std::optional<std::string> receive(int from);

}  // namespace pucksim::detail::mpi
