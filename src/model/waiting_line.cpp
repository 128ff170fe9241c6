#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

WaitingLine::WaitingLine(Element& owner, Discipline discipline, LineKind kind, const std::optional<Bins>& bins)
    : ElementPart(owner), served_(owner, bins), discipline_(std::move(discipline)), kind_(kind) {}

void WaitingLine::reset_statistics() {
    lengths_.reset();
    served_.reset();
    gave_up_.reset();
}

void WaitingLine::forbid_choice() const {
    if (discipline_.choose)
        reject("Discipline::by_choice is only for a Resource or a Storage. Use by_key", owner().site());
}

Puck WaitingLine::dismiss(bool served_need_it) {
    Puck user;
    for (detail::List<Waiter::Presence>* list : {&present_, &in_touch_}) {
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
    call_hook([&] {
        key = discipline_.key(puck);
        if (std::isnan(key)) reject("the key of " + puck.label() + " is NaN");
    });
    return std::isnan(key) ? 0 : Ranked::rank_of(key);
}

void WaitingLine::freeze() {
    left_waiting_.reserve(static_cast<std::size_t>(length_));
    for (const Waiter::Presence& presence : present_) left_waiting_.push_back(waited(presence));
}

template <class Sums>
Sums WaitingLine::waits_so_far() const {
    Sums sums;
    for (const double wait : left_waiting_) sums.add(wait);
    if (!ended())
        for (const Waiter::Presence& presence : present_) sums.add(waited(presence));
    return sums;
}

std::vector<Puck> WaitingLine::pucks() const {
    std::vector<Puck> pucks;
    for (const Waiter::Presence& presence : present_) pucks.push_back(presence.wait->puck());
    return pucks;
}

Waits WaitingLine::waits() const { return {served_.statistics(), gave_up_.statistics(), waits_so_far<Statistics>()}; }

void WaitingLine::summarize(Summary& summary, Metric::Shown shown) const {
    using Unit = Metric::Unit;
    const Statistics& served = served_.statistics();
    const Statistics& gave_up = gave_up_.statistics();
    const auto waiting = waits_so_far<Moments>();
    const std::size_t first = summary.metrics.size();
    summary.add("mean_queue", lengths_.mean(), shown);
    summary.add("max_queue", lengths_.max(), shown);
    summary.add({"served", Unit::count}, served.count(), shown);
    summary.add("mean_wait", served.mean(), shown);
    summary.add({"p95_wait", Unit::time}, served.quantile(0.95), shown);
    summary.add({"max_wait", Unit::time}, served.max(), shown);
    summary.add_minor("gave_up", gave_up.count());
    summary.add_minor({"gave_up_mean_wait", Unit::time}, gave_up.mean());
    summary.add("still_waiting", waiting.count(), shown);
    summary.add_minor({"still_waiting_mean", Unit::time}, waiting.mean());
    summary.add_minor({"still_waiting_max", Unit::time}, waiting.max());
    summary.add({"mean_wait_of_all", Unit::time}, Waits::mean_of_all(served, gave_up, waiting), shown);
    for (Metric& metric : std::span{summary.metrics}.subspan(first)) metric.move_to(kind_);
    if (std::vector<Bin> bins = served_.exact_histogram(); !bins.empty()) summary.histogram = std::move(bins);
}

void LineWait::withdraw() {
    erase();
    if (counts_as_served()) {
        leave_served();
        note(ElementEvent::Kind::serve);
    } else {
        moves_on() ? line_.leave_unrecorded(*this) : line_.leave_unserved(*this);
        note(moves_on() ? ElementEvent::Kind::leave_line : ElementEvent::Kind::give_up);
    }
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
