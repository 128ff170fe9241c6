#include <pucksim/model/waiting_line.hpp>

#include <pucksim/model/measures.hpp>

namespace pucksim {
namespace {

constexpr std::int64_t after_end = -1;

Metric::Shown shown(bool minor) { return minor ? Metric::Shown::unless_zero : Metric::Shown::always; }

}  // namespace

void Waits::summarize(Summary& summary, const std::string& prefix, bool minor) const {
    const auto add = [&](const char* name, double value, bool rare) {
        summary.add(prefix + name, value, shown(minor || rare));
    };
    add("served", served.count(), false);
    add("mean_wait", served.mean(), false);
    add("p95_wait", served.quantile(0.95), false);
    add("max_wait", served.max(), false);
    add("gave_up", gave_up.count(), true);
    add("gave_up_mean_wait", gave_up.mean(), true);
    add("still_waiting", still_waiting.count(), false);
    add("still_waiting_mean", still_waiting.mean(), true);
    add("still_waiting_max", still_waiting.max(), true);
    add("mean_wait_of_all", mean_of_all(), false);
}

WaitingLine::WaitingLine(Element& owner, Discipline discipline, std::optional<Bins> bins)
    : owner_(owner),
      scheduler_(detail::scheduler_of(owner.simulation())),
      lengths_(now(), 0),
      discipline_(std::move(discipline)) {
    if (bins) histogram_ = std::make_unique<Histogram>(*detail::make_histogram(bins, owner));
}

void WaitingLine::forbid_choice() const {
    if (discipline_.choose)
        owner_.reject("Discipline::by_choice is only for a Resource or a Storage. Use by_key", owner_.site());
}

Puck WaitingLine::dismiss(bool served_need_it) {
    Puck user;
    for (detail::List<Waiter::Presence>* list : {&present_, &served_}) {
        for (Waiter::Presence& presence : *list) {
            if (!user && (list == &present_ || served_need_it)) user = presence.wait->puck();
            presence.wait->orphan();
            presence.unlink();
        }
    }
    return user;
}

std::int64_t WaitingLine::rank_by_key(Puck puck) const {
    if (!puck) return std::numeric_limits<std::int64_t>::max();  // A callback has no key, and goes last.
    double key = 0;
    owner_.call_hook([&] {
        key = discipline_.key(puck);
        if (std::isnan(key)) reject("the key of " + puck.label() + " is NaN");
    });
    return std::isnan(key) ? 0 : Ranked::rank_of(key);
}

void WaitingLine::join_after_end(Waiter& waiter, Wait& wait) {
    waiter.presence.wait = &wait;
    waiter.presence.since = after_end;
    present_.push_back(waiter.presence);
}

void WaitingLine::record_left_waiting(const Waiter& waiter) {
    if (waiter.presence.since == after_end) return;
    waits_.still_waiting.add(Time::from_ticks(now() - waiter.presence.since));
}

std::vector<Puck> WaitingLine::pucks() const {
    std::vector<Puck> pucks;
    for (const Waiter::Presence& presence : present_) pucks.push_back(presence.wait->puck());
    return pucks;
}

Waits WaitingLine::waits() const {
    Waits waits = waits_;
    waits.served.add(0, static_cast<double>(no_waits_));
    for (const Waiter::Presence& presence : present_) waits.still_waiting.add(Time::from_ticks(now() - presence.since));
    return waits;
}

void WaitingLine::reset_statistics() {
    lengths_.reset(now());
    waits_ = {};
    no_waits_ = 0;
    if (histogram_) histogram_->clear();
}

void WaitingLine::summarize(Summary& summary, const std::string& prefix, bool minor) const {
    summary.add(prefix + "mean_queue", lengths_.mean(now()), shown(minor));
    summary.add(prefix + "max_queue", lengths_.max(), shown(minor));
    waits().summarize(summary, prefix, minor);
    if (!histogram_) return;
    Histogram all = *histogram_;
    all.add(0, static_cast<double>(no_waits_));
    summary.histogram = all.bins();
}

void LineWait::withdraw() {
    erase();
    counts_as_served() ? leave_served() : line_.leave_unserved(*this);
    line_.note(counts_as_served() ? "serve" : "give up", puck());
    look_again();
}

void LineWait::on_priority_change() {
    if (orphaned()) return;
    const std::int64_t new_rank = line_.rank_of(puck(), priority());
    erase();
    rank = new_rank;
    insert();
    look_again();
}

}  // namespace pucksim
