#include <pucksim/flow/combiner.hpp>

#include <algorithm>
#include <map>

#include "batch.hpp"
#include "bookkeeping.hpp"

namespace pucksim {

struct Combiner::State {
    /// The loads of one key that have come so far.
    struct Pile {
        RankedList<Waiter> members;
        int size = 0;
    };
    using Piles = std::map<int, Pile>;

    State(Combiner& owner, int batch_size) : size(batch_size), line(owner, Discipline::fifo()) {}

    int size;
    Piles piles;
    WaitingLine line;
    Statistics batch_sizes;
    Statistics fill_times;
};

/// A load's wait for its batch to be complete.
struct Combiner::Member final : LineWait {
    Member(Combiner& owner, State::Piles::iterator own_pile, bool takes_all)
        : LineWait(owner.state_->line, own_pile->second.members),
          combiner(owner),
          pile(own_pile),
          came(owner.clock()),
          all_leave_together(takes_all) {}

    std::string describe() const override { return "others to come to " + LineWait::describe(); }
    void on_priority_change() override {}
    bool counts_as_served() const override { return timed_out() && all_leave_together; }
    void look_again() override {
        if (counts_as_served()) return close_batch();
        if (--pile->second.size == 0) combiner.state_->piles.erase(pile);
    }

    /// Of this load, which is not in the line, and all those of its pile.
    void close_batch() {
        batch = std::make_shared<detail::Batch>();
        batch->size = pile->second.size;
        Time first_came = came;
        for (Waiter& waiter : pile->second.members) {
            auto& member = static_cast<Member&>(waiter);
            first_came = std::min(first_came, member.came);
            member.batch = batch;
            member.serve();
        }
        State& state = *combiner.state_;
        state.piles.erase(pile);
        state.batch_sizes.add(batch->size);
        state.fill_times.add(combiner.clock() - first_came);
    }

    Combiner& combiner;
    State::Piles::iterator pile;
    Time came;
    bool all_leave_together;
    std::shared_ptr<detail::Batch> batch;
};

Combiner::Combiner(Simulation& simulation, std::string name, int size, Site site)
    : Element(simulation, "combiner", std::move(name), site), state_(std::make_unique<State>(*this, size)) {
    detail::require_positive(label(), "the size of its batches", size, site);
}

Combiner::~Combiner() = default;

std::optional<bool> Combiner::gather(detail::Delay patience, Load& load, int key, bool all_leave_together) {
    Simulation& sim = simulation();
    const Puck puck = sim.begin_wait(patience.site(), patience.time());
    if (ended()) return std::nullopt;
    load.leave();

    Member member{*this, state_->piles.try_emplace(key).first, all_leave_together};
    if (++member.pile->second.size == state_->size) {
        note_change();
        state_->line.record_no_wait();
        announce("serve", puck);
        member.close_batch();
    } else {
        member.join();
        member.block_for(patience.time());  // The combiner may be gone after this.
    }
    if (!member.batch) return std::nullopt;

    // The first to run leads, so the batch has a leader whoever is cancelled meanwhile.
    detail::Batch& batch = *member.batch;
    if (!batch.leader) {
        batch.leader = puck;
        batch.inner = std::exchange(load.batch_, std::move(member.batch));
        return true;
    }
    if (!batch.is_split) {
        sim.begin_wait(patience.site());
        detail::Batch::Passenger{sim, batch}.block();
    }
    return false;
}

std::int64_t Combiner::waiting() const { return read(state_->line.length()); }
Waits Combiner::waits() const { return read(state_->line.waits()); }
std::int64_t Combiner::batches() const { return read(static_cast<std::int64_t>(state_->batch_sizes.count())); }
Statistics Combiner::batch_sizes() const { return read(state_->batch_sizes); }
Statistics Combiner::fill_times() const { return read(state_->fill_times); }

void Combiner::reset_statistics() {
    state_->line.reset_statistics();
    state_->batch_sizes = state_->fill_times = {};
}

void Combiner::summarize(Summary& summary) const {
    summary.add("batches", state_->batch_sizes.count());
    summary.add("mean_batch_size", state_->batch_sizes.mean());
    summary.add("mean_fill_time", state_->fill_times.mean());
    summary.add("max_fill_time", state_->fill_times.max());
    state_->line.summarize(summary);
}

}  // namespace pucksim
