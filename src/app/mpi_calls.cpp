#include "mpi_calls.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <list>

#include <pucksim/experiment/parameter.hpp>

#ifdef PUCKSIM_WITH_MPI
#include <mpi.h>
#endif

namespace pucksim::detail::mpi {

Place launched() {
    const auto number_in = [](const char* variable) {
        const char* text = std::getenv(variable);
        return text != nullptr ? std::atoi(text) : 0;
    };
    // Open MPI's mpirun sets the first pair, MPICH's mpiexec the second, and Slurm's srun the second or the third.
    if (const int size = number_in("OMPI_COMM_WORLD_SIZE"); size > 0) return {number_in("OMPI_COMM_WORLD_RANK"), size};
    if (const int size = number_in("PMI_SIZE"); size > 0) return {number_in("PMI_RANK"), size};
    if (std::getenv("PMIX_RANK") == nullptr) return {};
    return {number_in("PMIX_RANK"), number_in("SLURM_STEP_NUM_TASKS")};
}

#ifdef PUCKSIM_WITH_MPI

namespace {

struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
};

// These are global, because MPI's own state belongs to the whole process.
bool began_here = false;
/// A communicator of our own, which keeps our messages apart from the program's.
MPI_Comm ranks = MPI_COMM_NULL;
std::list<Outgoing> outgoing;

}  // namespace

bool is_built_in() { return true; }

bool has_begun() {
    int begun = 0;
    int ended = 0;
    MPI_Initialized(&begun);
    MPI_Finalized(&ended);
    return begun != 0 && ended == 0;
}

Place join() {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended != 0)
        throw StudyError("MPI has ended. For several studies, call MPI_Init and MPI_Finalize around them all");
    began_here = !has_begun();
    int provided = 0;
    if (began_here) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks);
    Place place;
    MPI_Comm_rank(ranks, &place.rank);
    MPI_Comm_size(ranks, &place.size);
    const Place told = launched();
    if (told.size > 1 ? told.size == place.size : told.rank < place.size) return place;
    leave();
    throw StudyError(
        fmt::format("the launcher started {} processes, but MPI finds {}, so several would run the whole study. Use "
                    "the mpirun of the MPI that pucksim was built with",
                    told.size > 1 ? std::to_string(told.size) : "more", place.size));
}

void leave() {
    for (Outgoing& message : outgoing) MPI_Wait(&message.request, MPI_STATUS_IGNORE);
    outgoing.clear();
    MPI_Comm_free(&ranks);
    if (began_here) MPI_Finalize();
}

void send(int to, std::string bytes) {
    outgoing.remove_if([](Outgoing& message) {
        int sent = 0;
        MPI_Test(&message.request, &sent, MPI_STATUS_IGNORE);
        return sent != 0;
    });
    Outgoing& message = outgoing.emplace_back(Outgoing{std::move(bytes)});
    MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, to, 0, ranks, &message.request);
}

std::optional<std::string> receive(int from) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(from, 0, ranks, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string bytes(static_cast<std::size_t>(size), ' ');
    MPI_Recv(bytes.data(), size, MPI_BYTE, from, 0, ranks, MPI_STATUS_IGNORE);
    return bytes;
}

#else

bool is_built_in() { return false; }
bool has_begun() { return false; }

Place join() {
    throw StudyError(
        "this pucksim was built without MPI, so each rank would run the whole study. Install Open MPI and "
        "build again, or use --shard");
}

// With one process there is nobody to talk to.
void leave() {}
void send(int, std::string) {}  // NOLINT(performance-unnecessary-value-param)
std::optional<std::string> receive(int) { return std::nullopt; }

#endif

}  // namespace pucksim::detail::mpi
