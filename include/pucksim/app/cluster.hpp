#pragma once

#include <memory>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// The processes that `mpirun` started, or just this one. Every rank makes one Cluster. The one that leads gives it to
/// `run_study` or `run_search`, and the others call `help` with the same model and study. Those two throw StudyError if
/// their builds, settings, shards, scenarios or input files differ.
class Cluster : public detail::Helpers {
public:
    /// Throws StudyError under a launcher if pucksim was built without MPI, or with another MPI than the launcher's.
    /// A program that has called `MPI_Init` itself also calls `MPI_Finalize` itself, after this is gone.
    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster() override;

    int size() const { return size_; }
    bool leads() const { return rank_ == 0; }
    /// Runs what the leader hands out, until the leader's Cluster is destroyed.
    void help(const Model& model, const Study& study);
    /// For a rank that cannot help. If the leader has work to hand out, it prints the reason.
    void leave(const std::string& reason);

private:
    class Rank;

    std::vector<detail::Team*> open(const detail::Plan& plan) override;

    int rank_ = 0;
    int size_ = 1;
    bool has_joined_ = false;
    /// What the leader knows of the others.
    std::vector<std::unique_ptr<Rank>> helpers_;
    bool has_left_ = false;
};

}  // namespace pucksim
