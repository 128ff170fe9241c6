// A program that begins and ends MPI itself, and makes two studies in between.

#include <pucksim/app.hpp>

// Weak, so that it also links where there is no MPI.
extern "C" [[gnu::weak]] int MPI_Init(int*, char***);
extern "C" [[gnu::weak]] int MPI_Finalize();

using namespace pucksim;

namespace {

void errand(Simulation& sim) {
    if (sim.options().replication == 7) std::exit(3);
    sim.spawn("runner", [] { wait_for(2); });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    for (int study = 0; study < 2; ++study) run_program({"own_mpi", "", errand}, argc, argv);
    return MPI_Finalize();
}
