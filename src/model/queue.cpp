#include <pucksim/model/queue.hpp>

#include <fmt/format.h>

#include <pucksim/model/measures.hpp>

namespace pucksim {

Queue::Ticket& Queue::Ticket::operator=(Ticket&& other) noexcept {
    if (this == &other) return *this;
    leave();
    queue_ = std::exchange(other.queue_, nullptr);
    units_ = std::exchange(other.units_, 0);
    since_ = other.since_;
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
    : Element(simulation, "queue", std::move(name), site),
      levels_(clock().ticks(), 0),
      histogram_(detail::make_histogram(bins, *this)) {}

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
    ticket.since_ = clock();
    tickets_.push_back(ticket);
    entries_ += units;
    levels_.set_count(clock().ticks(), contents_ += units);
    announce("join", static_cast<double>(units));
    return ticket;
}

void Queue::depart(Ticket& ticket, std::int64_t units) {
    if (!ended()) note_change();
    if ((ticket.units_ -= units) == 0) {
        ticket.unlink();
        ticket.queue_ = nullptr;
    }
    const double stay = clock() - ticket.since_;
    const auto weight = static_cast<double>(units);
    if (ended()) return waits_.still_waiting.add(stay, weight);
    levels_.set_count(clock().ticks(), contents_ -= units);
    waits_.served.add(stay, weight);
    if (histogram_) histogram_->add(stay, weight);
    announce("leave", weight);
}

Waits Queue::waits() const {
    Waits waits = read(waits_);
    for (const Ticket& ticket : tickets_)
        waits.still_waiting.add(clock() - ticket.since_, static_cast<double>(ticket.units_));
    return waits;
}

std::vector<Bin> Queue::histogram() const { return read(histogram_ ? histogram_->bins() : waits_.served.histogram()); }

void Queue::reset_statistics() {
    levels_.reset(clock().ticks());
    entries_ = contents_;
    waits_ = {};
    if (histogram_) histogram_->clear();
}

void Queue::summarize(Summary& summary) const {
    const Waits stays = waits();
    summary.add("contents", static_cast<double>(contents_));
    summary.add("mean_contents", mean_contents());
    summary.add("max_contents", levels_.max());
    summary.add("entries", static_cast<double>(entries_));
    summary.add("zero_entries", stays.served.zeros());
    summary.add("mean_time", mean_time());
    summary.add("mean_nonzero_time", mean_nonzero_time());
    summary.add("p95_time", stays.served.quantile(0.95));
    summary.add("max_time", stays.served.max());
    summary.add_minor("still_waiting_mean", stays.still_waiting.mean());
    summary.add_minor("still_waiting_max", stays.still_waiting.max());
    if (histogram_) summary.histogram = histogram_->bins();
}

}  // namespace pucksim
