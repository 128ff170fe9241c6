#pragma once

#include <map>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// The processes that `mpirun` started, or just this one. Every rank makes one Cluster. The one that leads gives it to
/// `run_study`, and the others call `help` with the same model and study. `run_study` throws StudyError if their
/// builds, settings, scenarios or input files differ.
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
    /// What the leader knows of a rank.
    struct Rank {
        /// How many tasks it has asked for. 0 while it works, and -1 once it has left.
        long wanted = 0;
        std::map<std::string, std::string> study{};
    };

    std::size_t open(const detail::Plan& plan) override;
    void attend(detail::WorkQueue& queue, std::size_t threads_a_rank) override;

    int rank_ = 0;
    int size_ = 1;
    /// Empty without a launcher.
    std::vector<Rank> ranks_;
    bool has_left_ = false;
};

}  // namespace pucksim
