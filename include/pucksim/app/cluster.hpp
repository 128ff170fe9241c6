#pragma once

#include <memory>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// The processes that `mpirun` started, or just this process if there is no launcher. Every rank makes one Cluster. The
/// leader, which is rank 0, gives its Cluster to `run_study` or `run_search`, and the other ranks call `help` with the
/// same model and study. The leader's call throws StudyError if the ranks differ in their builds, settings, shards,
/// scenarios or input files.
class Cluster : public detail::RemoteWorkers {
public:
    /// Under a launcher, this throws StudyError if pucksim was built without MPI or with another MPI than the
    /// launcher's. A program that has called `MPI_Init` itself must also call `MPI_Finalize`, after the Cluster has
    /// been destroyed.
    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster() override;

    /// The number of ranks.
    int size() const { return size_; }
    /// Whether this is rank 0, which hands out the runs.
    bool leads() const { return rank_ == 0; }
    /// Runs what the leader hands out, until the leader's Cluster is destroyed.
    void help(const Model& model, const Study& study);
    /// A rank that cannot help calls this in place of `help`. The leader prints the reason, if it has work to hand out.
    void leave(const std::string& reason);

private:
    class Rank;

    std::vector<detail::WorkerGroup*> open(const detail::Plan& plan) override;

    int rank_ = 0;
    int size_ = 1;
    bool has_joined_ = false;
    /// On the leader, an entry for each of the other ranks.
    std::vector<std::unique_ptr<Rank>> helpers_;
    bool has_left_ = false;
};

}  // namespace pucksim
