#pragma once

#include <optional>
#include <span>
#include <vector>

#include "execute.hpp"

namespace pucksim::detail {

/// Makes the runs that a study or a search asks for, with its workers, its cluster and its store, and at the end
/// checks that the model repeats itself.
class Runner {
public:
    /// What the runs add to `extra` is joined together.
    Runner(const Plan& plan, const Assignment& assignment, std::string& extra);

    /// Tells the store and the workers which scenarios the plan has now. Returns the runs that the store has of them.
    std::vector<Finished> take_up_scenarios();
    /// Announces how many runs are still to come. It must be called before the first are made.
    void expect(std::uint64_t runs);
    std::size_t workers() const { return dispatcher_->workers(); }
    /// `keep` gets each run with the index of its task, in any order.
    void run(std::span<const Task> tasks, const std::function<void(std::size_t, Replication&)>& keep);
    /// Throws NotRepeatable.
    void close(const StudyResult& result);

private:
    const Plan& plan_;
    const Assignment& assignment_;
    const RunOptions& options_;
    std::string& extra_;
    std::vector<Team*> ranks_;
    std::optional<Dispatcher> dispatcher_;
    bool has_opened_store_ = false;
    std::chrono::steady_clock::time_point started_;
    Seconds processor_time_before_{};
};

}  // namespace pucksim::detail
