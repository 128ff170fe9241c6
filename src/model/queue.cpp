#include <pucksim/model/queue.hpp>

#include <fmt/format.h>

namespace pucksim {

Queue::Ticket& Queue::Ticket::operator=(Ticket&& other) noexcept {
    if (this == &other) return *this;
    leave();
    queue_ = std::exchange(other.queue_, nullptr);
    units_ = std::exchange(other.units_, 0);
    number_ = other.number_;
    since_ = other.since_;
    joiner_ = other.joiner_;
    if (queue_ == nullptr) return *this;
    link_before(other);
    other.unlink();
    return *this;
}

void Queue::Ticket::leave(std::int64_t units, Site site) {
    if (units < 0 || units > units_)
        throw_model_error(fmt::format("{} units cannot leave on a ticket that has {}", units, units_), site);
    if (queue_ != nullptr && units > 0) queue_->depart(*this, units);
}

Queue::Queue(Simulation& simulation, std::string name, std::optional<Bins> bins, Site site)
    : Element(simulation, "queue", std::move(name), site), stays_(*this, bins) {}

Queue::~Queue() {
    for (Ticket& ticket : tickets_) ticket.queue_ = nullptr;
}

Queue::Ticket Queue::join(std::int64_t units, Site site) {
    if (units < 1) reject(fmt::format("at least 1 unit must join, not {}", units), site);
    Ticket ticket;
    ticket.units_ = units;
    if (ended()) return ticket;
    note_change();
    ticket.queue_ = this;
    ticket.number_ = ++tickets_given_;
    ticket.since_ = clock();
    ticket.joiner_ = simulation().active_puck();
    tickets_.push_back(ticket);
    entries_.add(units);
    levels_.add(units);
    announce(Happened::join, ticket.joiner_, static_cast<double>(units), LineKind::main, 0, ticket.number_);
    return ticket;
}

void Queue::depart(Ticket& ticket, std::int64_t units) {
    note_change();
    if ((ticket.units_ -= units) == 0) {
        ticket.unlink();
        ticket.queue_ = nullptr;
    }
    const double stay = clock() - ticket.since_;
    const auto weight = static_cast<double>(units);
    if (ended()) return left_waiting_.add(stay, weight);
    levels_.add(-units);
    stays_.add(stay, weight);
    announce(Happened::leave, ticket.joiner_, weight, LineKind::main, 0, ticket.number_);
}

Waits Queue::waits() const {
    Waits waits{read(stays_.statistics()), {}, left_waiting_};
    for (const Ticket& ticket : tickets_)
        waits.still_waiting.add(clock() - ticket.since_, static_cast<double>(ticket.units_));
    return waits;
}

void Queue::reset_statistics() {
    Element::reset_statistics();
    entries_.add(contents());
}

void Queue::summarize(Summary& summary) const {
    using Unit = Metric::Unit;
    const Waits stays = waits();
    summary.add("contents", levels_.value());
    summary.add("mean_contents", mean_contents());
    summary.add("max_contents", levels_.max());
    summary.add({"entries", Unit::count}, static_cast<double>(entries()));
    summary.add({"zero_entries", Unit::count}, stays.served.zeros());
    summary.add("mean_time", mean_time());
    summary.add({"mean_nonzero_time", Unit::time}, mean_nonzero_time());
    summary.add({"p95_time", Unit::time}, stays.served.quantile(0.95));
    summary.add({"max_time", Unit::time}, stays.served.max());
    summary.add_minor({"still_waiting_mean", Unit::time}, stays.still_waiting.mean());
    summary.add_minor({"still_waiting_max", Unit::time}, stays.still_waiting.max());
    summary.histogram = stays_.exact_histogram();
}

}  // namespace pucksim
