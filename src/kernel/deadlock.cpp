#include <algorithm>
#include <unordered_map>

#include <pucksim/kernel/view.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

/// A graph in which pucks point to what they wait for, and elements point to their holders. Nodes are numbered as they
/// are found, so that memory addresses do not decide which cycle is reported.
class WaitGraph {
public:
    explicit WaitGraph(std::span<const Puck> waiters) {
        for (const Puck puck : waiters) follow(*Scheduler::alive(puck), [](std::size_t) {});
        for (std::size_t next = 0; next < nodes_.size(); ++next) expand(next);
    }

    /// A node can move if it has no known obstacle, or if any of its obstacles can move.
    void rule_out_those_that_can_move() {
        std::vector<std::size_t> freed;
        for (std::size_t i = 0; i < nodes_.size(); ++i)
            if (nodes_[i].obstacles.empty()) freed.push_back(i);
        while (!freed.empty()) {
            Node& node = nodes_[freed.back()];
            freed.pop_back();
            if (std::exchange(node.visit, Visit::done) != Visit::done)
                freed.insert(freed.end(), node.hindered.begin(), node.hindered.end());
        }
    }

    std::vector<Record*> find_cycle() {
        for (std::size_t root = 0; root < nodes_.size(); ++root) {
            std::vector<std::size_t> path;
            if (nodes_[root].visit == Visit::not_yet) path.push_back(root);
            while (!path.empty()) {
                Node& node = nodes_[path.back()];
                node.visit = node.obstacles.empty() ? Visit::done : Visit::on_path;
                if (node.obstacles.empty()) {
                    path.pop_back();
                    continue;
                }
                const std::size_t next = node.obstacles.back();
                node.obstacles.pop_back();
                if (nodes_[next].visit == Visit::on_path) return pucks_from(next, path);
                if (nodes_[next].visit == Visit::not_yet) path.push_back(next);
            }
        }
        return {};
    }

private:
    enum class Visit { not_yet, on_path, done };
    struct Node {
        Record* puck;
        const Element* element;
        std::vector<std::size_t> obstacles{};
        std::vector<std::size_t> hindered{};
        Visit visit = Visit::not_yet;
    };

    std::size_t node_of(Record* puck, const Element* element) {
        const void* key = puck != nullptr ? static_cast<const void*>(puck) : element;
        const auto [entry, is_new] = numbers_.try_emplace(key, nodes_.size());
        if (is_new) nodes_.push_back({puck, element});
        return entry->second;
    }

    template <class Found>
    void follow(Record& record, Found found) {
        for (const Element* preemptor : record.handle().paused_by()) found(node_of(nullptr, preemptor));
        const Wait* wait = record.pending_wait();
        if (wait == nullptr || wait->time_out() != nullptr || record.place != Event::Place::nowhere) return;
        if (wait->is_open_ended() && !record.scheduler->future.empty()) return;
        Obstacles obstacles;
        wait->list_obstacles(obstacles);
        for (const Element* element : obstacles.elements) found(node_of(nullptr, element));
        for (const Puck puck : obstacles.pucks) found(node_of(Scheduler::alive(puck), nullptr));
    }

    void expand(std::size_t from) {
        const auto connect = [&](std::size_t to) {
            nodes_[from].obstacles.push_back(to);
            nodes_[to].hindered.push_back(from);
        };
        if (nodes_[from].puck != nullptr) follow(*nodes_[from].puck, connect);
        const Element* element = nodes_[from].element;
        if (element == nullptr) return;
        for (const Puck holder : element->holders()) connect(node_of(Scheduler::alive(holder), nullptr));
        if (element->may_free_itself()) connect(node_of(nullptr, nullptr));
    }

    std::vector<Record*> pucks_from(std::size_t first, const std::vector<std::size_t>& path) const {
        std::vector<Record*> cycle;
        for (auto step = std::find(path.begin(), path.end(), first); step != path.end(); ++step)
            if (nodes_[*step].puck != nullptr) cycle.push_back(nodes_[*step].puck);
        const auto oldest =
            std::min_element(cycle.begin(), cycle.end(), [](Record* a, Record* b) { return a->id < b->id; });
        std::rotate(cycle.begin(), oldest, cycle.end());
        return cycle;
    }

    std::vector<Node> nodes_;
    std::unordered_map<const void*, std::size_t> numbers_;
};

/// A quick test before the search for a cycle. In most runs no waiting puck waits for another waiting puck.
bool any_waits_for_a_waiter(std::span<const Puck> waiters) {
    Obstacles all;
    for (const Puck puck : waiters) {
        const Record& record = *Scheduler::alive(puck);
        if (record.is_paused()) return true;
        if (const Wait* wait = record.pending_wait()) wait->list_obstacles(all);
    }
    std::sort(all.elements.begin(), all.elements.end());
    all.elements.erase(std::unique(all.elements.begin(), all.elements.end()), all.elements.end());
    const auto any_is_held_up = [](const std::vector<Puck>& pucks) {
        return std::any_of(pucks.begin(), pucks.end(), [](Puck puck) {
            return Scheduler::alive(puck) != nullptr && Scheduler::alive(puck)->is_held_up();
        });
    };
    return any_is_held_up(all.pucks) ||
           std::any_of(all.elements.begin(), all.elements.end(),
                       [&](const Element* element) { return any_is_held_up(element->holders()); });
}

}  // namespace

std::vector<Puck> Scheduler::deadlock_among(std::span<const Puck> waiters) {
    if (!any_waits_for_a_waiter(waiters)) return {};
    WaitGraph graph{waiters};
    // Once nothing can move, every cycle is a deadlock, so there is nothing to rule out.
    if (halted || !future.empty() || can_move()) graph.rule_out_those_that_can_move();
    std::vector<Puck> cycle;
    for (Record* record : graph.find_cycle()) cycle.push_back(record->handle());
    return cycle;
}

}  // namespace pucksim::detail

std::optional<pucksim::Time> pucksim::SimulationView::all_waiting_since(std::span<const Puck> pucks) {
    std::optional<Time> latest;
    for (const Puck puck : pucks) {
        const Wait* wait = wait_of(puck);
        const std::optional<Time> since = wait != nullptr ? wait->waiting_since() : std::nullopt;
        if (!since) return {};
        latest = std::max(latest.value_or(*since), *since);
    }
    return latest;
}
