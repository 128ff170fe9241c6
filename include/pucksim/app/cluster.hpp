#pragma once

#include <memory>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// The processes that `mpirun` started, or just this one. Every rank makes one Cluster. The one that leads gives it to
/// `run_study`, and the others call `help` with the same model and study.
class Cluster : public detail::Helpers {
public:
    /// Throws StudyError under `mpirun` if pucksim was built without MPI.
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
    void attend(detail::WorkQueue& queue, std::size_t threads_a_rank) override;

    int rank_ = 0;
    int size_ = 1;
    /// At the leader: how many tasks each rank has asked for. 0 while it works, and -1 once it has left.
    std::vector<long> requests_;
    bool has_left_ = false;
};

}  // namespace pucksim
