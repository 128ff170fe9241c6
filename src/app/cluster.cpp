#include <pucksim/app/cluster.hpp>

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <thread>

#include <pucksim/text/one_line.hpp>

#include "../experiment/worker_pool.hpp"
#include "identity.hpp"
#include "mpi_calls.hpp"

namespace pucksim {
namespace {

namespace mpi = detail::mpi;
using detail::Delivery;
using detail::Order;
using detail::unpack;
using detail::unpack_all;

/// A helping rank sends the `outline` of its study, then `runs`, and finally its reason for `leaving`. The leader sends
/// lists of `orders`, and an empty list at the end. In a search it sends the `scenarios` before each round.
enum class MessageKind : char { outline, runs, leaving, orders, scenarios };

std::string message_of(MessageKind kind) { return {static_cast<char>(kind)}; }

/// Everything that the ranks must agree on. Each key is the phrase that an error message uses for a difference in it.
std::map<std::string, std::string> outline_of(const detail::Plan& plan) {
    const detail::StudyIdentity identity = detail::identity_of(plan);
    std::map<std::string, std::string> outline;
    for (const auto& [setting, value] : identity.settings) outline["another " + setting] = value;
    outline["another shard"] =
        fmt::format("{}/{}", plan.study.shard.index % plan.study.shard.count, plan.study.shard.count);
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

std::string message_of_scenarios(const detail::Plan& plan) {
    std::string message = message_of(MessageKind::scenarios);
    for (const detail::StoredScenario& scenario : detail::identity_of(plan).scenarios) {
        detail::pack_all(message, scenario.name);
        for (const auto& [name, value] : scenario.values) {
            detail::pack_all(message, value.text);
            detail::pack_all(message, value.digest);
        }
    }
    return message;
}

void take_scenarios(detail::Plan& plan, const std::string& message) {
    std::vector<Scenario> scenarios;
    for (std::string_view bytes = std::string_view{message}.substr(1); !bytes.empty();) {
        Scenario& scenario = scenarios.emplace_back(plan.scenarios.front());
        scenario.name = unpack_all<std::string>(bytes);
        for (auto& [name, value] : scenario.values) {
            value.text = unpack_all<std::string>(bytes);
            unpack_all<std::string>(bytes);
        }
    }
    plan.change_to(std::move(scenarios));
    if (message_of_scenarios(plan) != message)
        throw StudyError("a file that is a parameter has other contents there than on rank 0");
}

}  // namespace

/// The workers of another rank, as the leader sees them.
class Cluster::Rank final : public detail::WorkerGroup {
public:
    explicit Rank(int number) : number_(number) {}

    std::size_t size() const override { return workers_; }
    void revise(const detail::Plan& plan) override { mpi::send(number_, message_of_scenarios(plan)); }
    void give(std::span<const Order> orders) override {
        std::string message = message_of(MessageKind::orders);
        detail::pack_all(message, orders);
        mpi::send(number_, std::move(message));
    }
    void collect(std::vector<Delivery>& deliveries) override {
        while (receive_one(deliveries)) {
        }
        // The rank may have been given orders, which would never be delivered.
        if (reason_for_leaving_)
            throw std::runtime_error(fmt::format("rank {} failed: {}", number_, *reason_for_leaving_));
    }

    /// Waits for the rank's outline. Returns false if the rank has left, and throws StudyError if it has another study.
    bool check_same_study(const std::map<std::string, std::string>& own) {
        if (reason_for_leaving_) return false;
        receive_until([this] { return !outline_.empty(); });
        if (reason_for_leaving_)
            fmt::print(stderr, "Rank {} does no work: {}\n", number_, detail::one_line(*reason_for_leaving_));
        for (const auto& [difference, value] : outline_)
            if (const auto ours = own.find(difference); ours != own.end() && ours->second != value)
                throw StudyError(
                    fmt::format("rank {} has {} than rank 0, so their results would be mixed. Give every rank the same "
                                "program, options and files",
                                number_, difference));
        return !reason_for_leaving_;
    }
    void send_stop() {
        receive_until([this] { return !outline_.empty(); });
        if (!reason_for_leaving_) give({});
    }
    void wait_until_left() {
        receive_until([] { return false; });
    }

private:
    bool receive_one(std::vector<Delivery>& deliveries) {
        const std::optional<std::string> message = mpi::receive(number_);
        if (!message) return false;
        std::string_view bytes = *message;
        const auto kind = unpack<MessageKind>(bytes);
        if (kind == MessageKind::runs) unpacker_.feed(bytes, deliveries);
        if (kind == MessageKind::leaving) reason_for_leaving_ = bytes;
        if (kind == MessageKind::outline) workers_ = unpack<std::size_t>(bytes);
        while (kind == MessageKind::outline && !bytes.empty())
            outline_.insert({unpack_all<std::string>(bytes), unpack_all<std::string>(bytes)});
        return true;
    }
    /// This polls and sleeps, since a blocking receive would spin on a core that a model could use.
    void receive_until(const std::function<bool()>& condition) {
        for (std::vector<Delivery> unwanted; !reason_for_leaving_ && !condition(); unwanted.clear())
            if (!receive_one(unwanted)) std::this_thread::sleep_for(50us);
    }

    int number_;
    std::size_t workers_ = 0;
    std::map<std::string, std::string> outline_;
    std::optional<std::string> reason_for_leaving_;
    detail::Unpacker unpacker_;
};

Cluster::Cluster() {
    if (mpi::launched().size == 1 && !mpi::has_begun()) return;
    const mpi::Place place = mpi::join();
    has_joined_ = true;
    rank_ = place.rank;
    size_ = place.size;
    for (int rank = 1; leads() && rank < size_; ++rank) helpers_.push_back(std::make_unique<Rank>(rank));
}

Cluster::~Cluster() {
    if (!has_joined_) return;
    leave("it did not call help()");
    for (const auto& helper : helpers_) helper->send_stop();
    for (const auto& helper : helpers_) helper->wait_until_left();
    mpi::leave();
}

void Cluster::leave(const std::string& reason) {
    if (!leads() && !std::exchange(has_left_, true)) mpi::send(0, message_of(MessageKind::leaving) + reason);
}

std::vector<detail::WorkerGroup*> Cluster::open(const detail::Plan& plan) {
    if (size_ == 1) return {};
    const std::map<std::string, std::string> own = outline_of(plan);
    std::vector<detail::WorkerGroup*> groups;
    for (const auto& helper : helpers_)
        if (helper->check_same_study(own)) groups.push_back(helper.get());
    return groups;
}

void Cluster::help(const Model& model, const Study& study) {
    if (leads() || has_left_) throw StudyError("help() is for the ranks that do not lead, once");
    detail::Plan plan{model, study, true};
    detail::Packer packer;
    const auto send_piece = [&](const Delivery& piece) {
        std::string bytes = message_of(MessageKind::runs);
        packer.add(bytes, piece);
        mpi::send(0, std::move(bytes));
    };
    detail::WorkerPool pool{plan, {.take_piece = send_piece}};
    std::string message = message_of(MessageKind::outline);
    detail::pack(message, pool.size());
    for (const auto& [difference, value] : outline_of(plan)) {
        detail::pack_all(message, difference);
        detail::pack_all(message, value);
    }
    mpi::send(0, message);

    for (std::vector<Delivery> deliveries;; deliveries.clear()) {
        while (const std::optional<std::string> packed = mpi::receive(0)) {
            std::string_view bytes = *packed;
            if (unpack<MessageKind>(bytes) == MessageKind::scenarios) {
                take_scenarios(plan, *packed);
                pool.revise(plan);
                continue;
            }
            const auto orders = unpack_all<std::vector<Order>>(bytes);
            if (orders.empty()) return leave("the study is over");
            pool.give(orders);
        }
        pool.wait(500us);
        pool.collect(deliveries);
        pool.report(0, 0);
        message = message_of(MessageKind::runs);
        for (const Delivery& delivery : deliveries) packer.add(message, delivery);
        if (!deliveries.empty()) mpi::send(0, message);
    }
}

}  // namespace pucksim
