#include "crew.hpp"

#include <fmt/format.h>

#include <future>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>
#include <pucksim/platform/stop_signals.hpp>

#include "mailbox.hpp"

namespace pucksim::detail {
namespace {

/// A repeat may be watched by an observer, which makes it slower.
constexpr double slowness_of_repeats = 10;

Venue venue_of(const Plan& plan, const Assignment& assignment) {
    if (assignment.repeats) return Venue::processes;
    // Each new process would open the model's file afresh.
    if (plan.changes && assignment.one_worker) return Venue::calling_thread;
    if (const Supervisor* supervisor = plan.model.supervisor()) return supervisor->venue;
    return plan.is_one_run() ? Venue::calling_thread : Venue::threads;
}

/// A program's model may count on having its process to itself.
bool is_confined(const Plan& plan, const Assignment& assignment) {
    return plan.model.supervisor() != nullptr && venue_of(plan, assignment) != Venue::processes;
}

}  // namespace

struct Crew::Member {
    bool is_hired() const { return process || thread.valid(); }
    Seconds measure_standstill(Seconds elapsed) {
        const Seconds worked = process->processor_time();
        return standstill = run && worked == std::exchange(processor_time, worked) ? standstill + elapsed : 0s;
    }

    std::shared_ptr<Seat> seat;
    Unpacker unpacker;
    std::optional<RunInHand> run;
    std::optional<ChildProcess> process;
    std::future<void> thread;
    Seconds processor_time{};
    Seconds standstill{};
};

Crew::Crew(const Plan& plan, Assignment assignment)
    : plan_(plan),
      assignment_(std::move(assignment)),
      supervisor_(plan.model.supervisor()),
      venue_(venue_of(plan, assignment_)),
      size_(assignment_.one_worker || is_confined(plan, assignment_) ? 1 : plan.workers()),
      time_limit_(supervisor_ != nullptr ? supervisor_->time_limit : std::nullopt) {
    if (time_limit_ && assignment_.repeats) *time_limit_ *= slowness_of_repeats;
    if (venue_ == Venue::calling_thread)
        own_worker_.emplace(plan, assignment_);
    else
        board_ = make_shared_with_children<Board>();
}

Crew::~Crew() {
    if (supervisor_ != nullptr) supervisor_->rest();
    if (!own_worker_) dismiss();
}

void Crew::revise(const Plan&) {
    if (venue_ != Venue::processes) return;
    // A process has the plan as it was when the process began.
    dismiss();
    members_.clear();
    board_->closed = false;
}

void Crew::dismiss() {
    board_->closed = true;
    board_->for_workers.ring(2 * members_.size());
    for (const auto& member : members_) {
        if (member->thread.valid()) member->thread.wait();
        // Unless the work was cut short, it is left to flush the model's streams.
        if (member->process && awaited_ <= 0 && !assignment_.repeats) member->process->wait();
    }
}

void Crew::give(std::span<const Order> orders) {
    orders_.insert(orders_.end(), orders.begin(), orders.end());
    awaited_ += std::ssize(orders);
    if (!own_worker_) post();
}

void Crew::post() {
    std::uint64_t posted = board_->posted;
    const std::uint64_t taken = board_->taken;
    for (; !orders_.empty() && posted - taken < Board::room; orders_.pop_front())
        board_->orders[posted++ % Board::room].store(orders_.front());
    board_->posted = posted;
    if (posted == taken) return;
    board_->for_workers.ring(members_.size());

    std::uint64_t unserved = posted - taken;
    for (std::size_t i = 0; i < size_ && unserved > 0; ++i) {
        if (i == members_.size()) members_.push_back(std::make_unique<Member>());
        Member& member = *members_[i];
        if (!member.is_hired() || !member.seat->busy) --unserved;
        if (!member.is_hired()) hire(member);
    }
}

void Crew::hire(Member& member) try {
    member.seat = make_shared_with_children<Seat>();
    member.unpacker = {};
    if (venue_ == Venue::processes)
        member.process.emplace([&] { work(member); });
    else
        member.thread = std::async(std::launch::async, [this, &member] { work(member); });
} catch (const std::system_error& problem) {
    throw NoWorker(fmt::format(
        "worker {} cannot be started ({}). Use fewer jobs, or raise the limit on memory or processes (ulimit)",
        members_.size(), problem.what()));
}

void Crew::work(Member& member) {
    Seat& seat = *member.seat;
    if (assignment_.repeats) sandbox::enter();
    if (venue_ == Venue::processes && size_ > 1 && !assignment_.repeats && !plan_.is_one_run()) print_whole_lines();
    Worker worker{plan_, assignment_, &seat.clock};
    Packer packer;
    std::string bytes;
    const TakePiece send = [&](const Delivery& delivery) {
        bytes.clear();
        packer.add(bytes, delivery);
        seat.send(bytes, *board_);
    };
    while (!board_->closed) {
        const std::optional<Order> order = seat.claim(*board_);
        if (!order) {
            board_->for_crew.ring();
            board_->for_workers.wait();
            continue;
        }
        Delivery delivery = worker.run(*order, send);
        delivery.doubtful = assignment_.repeats && sandbox::may_have_misled();
        if (venue_ == Venue::processes) flush_streams();  // The next run may crash.
        send(delivery);
    }
}

void Crew::wait(std::chrono::microseconds patience) {
    // Nothing rings for a death, and one is often followed by more.
    if (Clock::now() - last_death_ < 100ms) patience = std::min(patience, 500us);
    if (!own_worker_) return board_->for_crew.wait_for(patience);
    if (orders_.empty()) std::this_thread::sleep_for(patience);
}

void Crew::collect(std::vector<Delivery>& deliveries) {
    if (own_worker_) {
        if (orders_.empty()) return;
        deliveries.push_back(own_worker_->run(orders_.front(), assignment_.take_piece));
        return orders_.pop_front();
    }
    awaited_ += std::ssize(deliveries);
    for (const auto& member : members_) {
        const std::size_t earlier = deliveries.size();
        if (member->is_hired()) receive(*member, deliveries);
        if (deliveries.size() > earlier)
            progress_.longest = std::max(progress_.longest.value_or(0s), member->run ? member->run->age : 0s);
    }
    const auto now = Clock::now();
    if (now - inspected_ >= 10ms || now - last_death_ < 100ms) {
        // Time for which the whole program was suspended must not count.
        const Seconds elapsed = std::min<Seconds>(now - std::exchange(inspected_, now), 1s);
        for (const auto& member : members_)
            if (member->is_hired()) inspect(*member, elapsed, deliveries);
    }
    awaited_ -= std::ssize(deliveries);
    if (!StopSignals::arrived()) post();
}

void Crew::receive(Member& member, std::vector<Delivery>& deliveries) const {
    const std::size_t earlier = deliveries.size();
    member.seat->receive(member.unpacker, deliveries);
    divert_pieces(deliveries, earlier, assignment_.take_piece);
}

void Crew::inspect(Member& member, Seconds elapsed, std::vector<Delivery>& deliveries) {
    // Such as no memory in which to record a failure.
    if (member.thread.valid() && member.thread.wait_for(0s) == std::future_status::ready) member.thread.get();
    Seat& seat = *member.seat;
    std::optional<RunInHand>& run = member.run;
    if (const Order order = seat.order.load(); seat.busy && run && run->order.ticket == order.ticket) {
        run->order = order;
        run->age += elapsed;
        const auto ticks = supervisor_ ? peek(member.process ? member.process->id() : 0, seat.clock) : std::nullopt;
        if (ticks) run->clock = Time::from_ticks(*ticks);
    } else {
        run = seat.busy ? std::optional<RunInHand>{{order}} : std::nullopt;
    }

    if (!member.process) return;
    const bool is_overdue = run && time_limit_ && run->age > *time_limit_;
    const bool is_stuck =
        assignment_.repeats && member.measure_standstill(elapsed) > longest_standstill_ && has_other_threads();
    if (is_stuck) longest_standstill_ = 100ms;  // The others will be the same.
    if (is_overdue || is_stuck) member.process->kill();
    if (!member.process->has_ended() || StopSignals::arrived()) return;
    member.process->share_broken_pipe();
    receive(member, deliveries);
    const Order order = seat.order.load();
    if (seat.busy && is_overdue && order.ticket != run->order.ticket) {
        orders_.push_front(order);  // The slow run ended just in time, and this one is not to blame.
    } else if (seat.busy) {
        std::string error = member.process->ending();
        if (is_stuck) error = "it waited for a thread of the program, which a repeat does not have";
        if (is_overdue) error = fmt::format("{} of {:g} s", over_time, time_limit_->count());
        if (is_overdue && run->clock) error += ", at simulated time " + to_string(*run->clock);
        deliveries.push_back(
            {order.ticket, {.number = order.task.replication, .error = error}, {}, assignment_.repeats});
    }
    member.process.reset();
    run.reset();
    last_death_ = Clock::now();
}

void Crew::report(std::uint64_t done, std::uint64_t due) {
    if (supervisor_ == nullptr) return;
    progress_.done = done;
    progress_.due = due;
    progress_.in_hand.clear();
    for (const auto& member : members_)
        if (member->run) progress_.in_hand.push_back(*member->run);
    std::sort(progress_.in_hand.begin(), progress_.in_hand.end(),
              [](const RunInHand& a, const RunInHand& b) { return a.age > b.age; });
    if (!StopSignals::arrived()) return supervisor_->watch(plan_, progress_);
    supervisor_->interrupted(plan_, progress_);
    if (venue_ != Venue::processes) StopSignals::obey();  // A thread cannot be stopped.
    throw Stopped{};
}

}  // namespace pucksim::detail
