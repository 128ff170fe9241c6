#include <pucksim/app/cluster.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "../experiment/execute.hpp"
#include "../experiment/worker.hpp"
#include "messages.hpp"

namespace pucksim {
namespace {

namespace mpi = detail::mpi;
using detail::Finished;
using detail::Task;
using nlohmann::json;

constexpr long has_left = -1;

// A helper sends [how many tasks it wants, the runs that it has finished], and gets a list of tasks, empty at the end.
// One that leaves early adds its reason.
void request(long count, const std::vector<Finished>& runs) {
    json list = json::array();
    const void* last_names = nullptr;
    for (const auto& [scenario, run] : runs) {
        json names = json::array();
        if (run.metrics && std::exchange(last_names, run.metrics.get()) != run.metrics.get())
            for (const MetricName& metric : *run.metrics) names.push_back(json::array({metric.name, metric.is_output}));
        list.push_back(json::array({scenario, run.number, run.fingerprint, run.values, run.error, std::move(names)}));
    }
    mpi::send(0, json::to_cbor(json::array({count, std::move(list)})));
}

std::vector<Finished> runs_in(const json& list) {
    std::vector<Finished> runs;
    std::shared_ptr<std::vector<MetricName>> names;
    for (const json& run : list) {
        if (!run[5].empty()) names = std::make_shared<std::vector<MetricName>>();
        for (const json& metric : run[5]) names->push_back({metric[0], metric[1]});
        runs.push_back({run[0], {run[1], run[2], run[3].empty() ? nullptr : names, run[3], run[4]}});
    }
    return runs;
}

void hand_out(int rank, std::span<const Task> tasks) {
    json list = json::array();
    for (const Task& task : tasks) list.push_back(json::array({task.scenario, task.replication}));
    mpi::send(rank, json::to_cbor(list));
}

/// Asleep between looks, since a blocking receive would spin on a core that a model could use.
mpi::Message await_message() {
    for (;; std::this_thread::sleep_for(50us))
        if (std::optional<mpi::Message> message = mpi::receive()) return std::move(*message);
}

bool started_by_launcher() {
    // Open MPI's mpirun sets the first, and Slurm's srun one of the others.
    for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (const char* size = std::getenv(variable)) return detail::parse_whole(size) > 1;
    return std::getenv("PMIX_RANK") != nullptr;
}

}  // namespace

Cluster::Cluster() {
    if (!started_by_launcher()) return;
    const mpi::Place place = mpi::join();
    rank_ = place.rank;
    size_ = place.size;
    requests_.assign(static_cast<std::size_t>(size_), 0);
    requests_.front() = has_left;
}

Cluster::~Cluster() {
    if (requests_.empty()) return;
    leave("it did not call help()");
    for (int rank = 1; leads() && rank < size_; ++rank) {
        while (requests_[static_cast<std::size_t>(rank)] == 0) {
            const mpi::Message message = await_message();
            requests_[static_cast<std::size_t>(message.from)] = json::from_cbor(message.bytes)[0];
        }
        if (requests_[static_cast<std::size_t>(rank)] != has_left) hand_out(rank, {});
    }
    mpi::leave();
}

void Cluster::leave(const std::string& reason) {
    if (!leads() && !std::exchange(has_left_, true))
        mpi::send(0, json::to_cbor(json::array({has_left, json::array(), reason})));
}

void Cluster::attend(detail::WorkQueue& queue, std::size_t threads_a_rank) {
    if (requests_.empty()) return;
    while (const std::optional<mpi::Message> message = mpi::receive()) {
        const json contents = json::from_cbor(message->bytes);
        requests_[static_cast<std::size_t>(message->from)] = contents[0];
        if (contents[0] == has_left)
            fmt::print(stderr, "Rank {} does no work: {}\n", message->from, contents[2].get<std::string>());
        std::vector<Finished> runs = runs_in(contents[1]);
        queue.deliver(runs);
    }
    for (int rank = 1; rank < size_; ++rank) {
        long& wanted = requests_[static_cast<std::size_t>(rank)];
        if (wanted <= 0) continue;
        const std::span<const Task> tasks = queue.take(static_cast<std::size_t>(wanted), threads_a_rank);
        if (tasks.empty()) return;
        hand_out(rank, tasks);
        wanted = 0;
    }
}

void Cluster::help(const Model& model, const Study& study) {
    if (leads() || has_left_) throw StudyError("help() is for the ranks that do not lead, once");
    const detail::Plan plan{model, study};
    detail::Appetite appetite{20ms};
    std::vector<Finished> runs;
    for (;;) {
        request(static_cast<long>(std::max<std::size_t>(appetite.next(), plan.threads())), std::exchange(runs, {}));
        std::vector<Task> tasks;
        for (const json& task : json::from_cbor(await_message().bytes)) tasks.push_back({task[0], task[1]});
        if (tasks.empty()) break;
        try {
            detail::execute(plan, tasks, {}, [&](std::vector<Finished>& some) {
                std::move(some.begin(), some.end(), std::back_inserter(runs));
            });
        } catch (const std::exception& problem) {
            // The leader waits for every task that it has handed out.
            runs.clear();
            for (const Task& task : tasks)
                runs.push_back({task.scenario, {.number = task.replication, .error = detail::cause_of(problem)}});
        }
    }
    has_left_ = true;
}

}  // namespace pucksim
