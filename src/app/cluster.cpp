#include <pucksim/app/cluster.hpp>

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include <pucksim/text/one_line.hpp>

#include "../experiment/execute.hpp"
#include "../experiment/worker.hpp"
#include "identity.hpp"
#include "messages.hpp"

namespace pucksim {
namespace {

namespace mpi = detail::mpi;
using detail::Finished;
using detail::Task;
using nlohmann::json;

constexpr long has_left = -1;

/// What all ranks must agree on, each under the words that an error uses for it.
std::map<std::string, std::string> outline_of(const detail::Plan& plan) {
    const detail::StudyIdentity identity = detail::identity_of(plan);
    std::map<std::string, std::string> outline;
    for (const auto& [setting, value] : identity.settings) outline["another " + setting] = value;
    std::size_t hash = 0;
    for (const detail::StoredScenario& scenario : identity.scenarios) {
        boost::hash_combine(hash, scenario.name);
        for (const auto& [name, value] : scenario.values) {
            boost::hash_combine(hash, value.text);
            if (!value.digest.empty()) outline["other contents in " + value.text] = value.digest;
        }
    }
    outline["other scenarios or parameters"] = std::to_string(hash);
    return outline;
}

// A helper first sends the outline of its study, or the reason why it leaves. From then on it sends [how many tasks it
// wants, the runs that it has finished], and gets a list of tasks, empty at the end.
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
mpi::Message await_message(int from) {
    for (;; std::this_thread::sleep_for(50us))
        if (std::optional<mpi::Message> message = mpi::receive(from)) return std::move(*message);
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
    ranks_.resize(static_cast<std::size_t>(size_));
    ranks_.front().wanted = has_left;
}

Cluster::~Cluster() {
    if (ranks_.empty()) return;
    leave("it did not call help()");
    for (int rank = 1; leads() && rank < size_; ++rank) {
        long& wanted = ranks_[static_cast<std::size_t>(rank)].wanted;
        while (wanted == 0) {
            const json message = json::from_cbor(await_message(rank).bytes);
            if (message.is_string()) wanted = has_left;
            if (message.is_array()) wanted = message[0];
        }
        if (wanted != has_left) hand_out(rank, {});
    }
    mpi::leave();
}

void Cluster::leave(const std::string& reason) {
    if (!leads() && !std::exchange(has_left_, true)) mpi::send(0, json::to_cbor(reason));
}

std::size_t Cluster::open(const detail::Plan& plan) {
    if (size_ == 1) return 1;
    const std::map<std::string, std::string> own = outline_of(plan);
    std::size_t working = 1;
    for (int rank = 1; rank < size_; ++rank) {
        Rank& helper = ranks_[static_cast<std::size_t>(rank)];
        if (helper.wanted != has_left && helper.study.empty()) {
            const json message = json::from_cbor(await_message(rank).bytes);
            if (message.is_string()) {
                helper.wanted = has_left;
                fmt::print(stderr, "Rank {} does no work: {}\n", rank, detail::one_line(message.get<std::string>()));
            } else {
                message.get_to(helper.study);
            }
        }
        if (helper.wanted == has_left) continue;
        ++working;
        for (const auto& [difference, value] : helper.study)
            if (const auto ours = own.find(difference); ours != own.end() && ours->second != value)
                throw StudyError(
                    fmt::format("rank {} has {} than rank 0, so their results would be mixed. Give every rank the same "
                                "program, options and files",
                                rank, difference));
    }
    return working;
}

void Cluster::attend(detail::WorkQueue& queue, std::size_t threads_a_rank) {
    if (size_ == 1) return;
    while (const std::optional<mpi::Message> message = mpi::receive()) {
        const json contents = json::from_cbor(message->bytes);
        // It may have been handed tasks, which would never come back.
        if (contents.is_string()) {
            ranks_[static_cast<std::size_t>(message->from)].wanted = has_left;
            throw std::runtime_error(fmt::format("rank {} failed: {}", message->from, contents.get<std::string>()));
        }
        ranks_[static_cast<std::size_t>(message->from)].wanted = contents[0];
        std::vector<Finished> runs = runs_in(contents[1]);
        queue.deliver(runs);
    }
    for (int rank = 1; rank < size_; ++rank) {
        long& wanted = ranks_[static_cast<std::size_t>(rank)].wanted;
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
    mpi::send(0, json::to_cbor(outline_of(plan)));
    detail::Appetite appetite{20ms};
    std::vector<Finished> runs;
    for (;;) {
        request(static_cast<long>(std::max<std::size_t>(appetite.next(), plan.threads())), std::exchange(runs, {}));
        std::vector<Task> tasks;
        for (const json& task : json::from_cbor(await_message(0).bytes)) tasks.push_back({task[0], task[1]});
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
