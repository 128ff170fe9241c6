#include <pucksim/model/detail/item_store.hpp>

#include <fmt/format.h>

namespace pucksim::detail {

class ItemStore::Putter final : public LineWait {
public:
    explicit Putter(ItemStore& store) : LineWait(store.putting_, store.putters_), store_(store) {}
    std::string describe() const override { return "room in " + store_.label(); }

private:
    void pass_on() override {
        store_.note_change();
        store_.announce(Happened::put, puck(), 0, LineKind::put);  // It was served, but has put nothing.
        store_.free_room();
    }

    ItemStore& store_;
};

ItemStore::ItemStore(Simulation& simulation, std::string name, std::int64_t capacity, const Discipline& discipline,
                     Site site)
    : Element(simulation, "buffer", std::move(name), site),
      capacity_(capacity),
      getting_(*this, discipline, LineKind::get),
      putting_(*this, discipline, LineKind::put) {
    if (capacity < 1) reject(fmt::format("its capacity must be at least 1, not {}", capacity), site);
    getting_.forbid_choice();
}

void ItemStore::dismiss_waiters() {
    const Puck getter = getting_.dismiss(true);
    const Puck putter = putting_.dismiss(true);
    getting_.report_dismissed(getter ? getter : putter);
}

bool ItemStore::wait_for_room(Time patience, Site site) {
    simulation().begin_wait(site, patience);
    Putter putter{*this};
    putter.join();
    if (!putter.block_for(patience)) return false;
    note_change();  // For the item, which comes later than its room did.
    return true;
}

void ItemStore::admit_putters() {
    while (occupied_ < capacity_ && !putters_.empty() && !ended()) {
        ++occupied_;
        static_cast<Putter&>(putters_.front()).serve();
    }
}

void ItemStore::check_batch(std::int64_t count, Site site) const {
    if (count < 1) reject(fmt::format("a batch must have at least 1 item, not {}", count), site);
    if (count > capacity_)
        reject(fmt::format("a batch of {} can never gather in its capacity of {}", count, capacity_), site);
}

[[gnu::flatten]] void ItemStore::stock(Shelf& shelf, Ranked& item, bool waited) {
    if (!waited) putting_.record_no_wait();
    announce(Happened::put, simulation().active_puck(), 1, LineKind::put);
    count_put();
    offer(shelf, item);
    record_size();
}

void ItemStore::tell_taken() {
    note_change();
    announce(Happened::pass, simulation().active_puck(), 1, LineKind::get);
    announce(Happened::get, simulation().active_puck(), 1, LineKind::get);
}

void ItemStore::offer(Shelf& shelf, Ranked& item) {
    for (Waiter& waiter : shelf.getters) {
        auto& getter = static_cast<Getter&>(waiter);
        if (ended() || !getter.accepts(item) || !getter.pending()) continue;  // A test may have ended a wait.
        getter.items_.insert(item);
        if (++getter.gathered_ < getter.wanted_) return;
        getter.hand_out();
        return getter.serve();
    }
    shelf.items.insert(item);
}

bool ItemStore::Getter::accepts(const Ranked& item) const {
    bool accepted = filter_.test == nullptr;
    if (!accepted) store_.call_hook([&] { accepted = filter_.call(filter_.test, item); });
    return accepted;
}

[[gnu::flatten]] bool ItemStore::Getter::must_wait() {
    for (Ranked& item : shelf_.items) {
        if (!accepts(item)) continue;
        shelf_.items.remove(item);
        items_.insert(item);
        if (++gathered_ < wanted_) continue;
        store_.note_change();
        store_.getting_.pass(puck());
        hand_out();
        store_.record_size();
        return false;
    }
    join();
    return true;
}

void ItemStore::Getter::hand_out() {
    handed_out_ = true;
    store_.size_ -= gathered_;
    store_.announce(Happened::get, puck(), static_cast<double>(gathered_), LineKind::get);
}

void ItemStore::Getter::look_again() {
    if (pending()) return;
    if (!counts_as_served()) return pass_on();
    hand_out();
    store_.record_size();
}

void ItemStore::Getter::pass_on() {
    store_.note_change();
    if (std::exchange(handed_out_, false)) {
        store_.size_ += gathered_;
        // The items come back from the line of getters, so observers do not take this for a new put.
        store_.announce(Happened::put, {}, static_cast<double>(gathered_), LineKind::get);
    }
    for (Ranked& item : items_) {
        items_.remove(item);
        store_.offer(shelf_, item);
    }
    store_.record_size();
}

std::string ItemStore::Getter::describe() const {
    if (const std::int64_t missing = wanted_ - gathered_; wanted_ > 1)
        return fmt::format("{} more item{} from {}", missing, missing == 1 ? "" : "s", store_.label());
    return (filter_.test != nullptr ? "a suitable item from " : "an item from ") + store_.label();
}

void ItemStore::reset_statistics() {
    Element::reset_statistics();
    puts_.add(size_);
}

void ItemStore::summarize(Summary& summary) const {
    summary.add("size", sizes_.value());
    summary.add("mean_size", sizes_.mean());
    summary.add("max_size", sizes_.max());
    summary.add({"puts", Metric::Unit::count}, static_cast<double>(puts()));
    summary.add({"gets", Metric::Unit::count}, static_cast<double>(gets()));
    summary.add("mean_time", sizes_.area() / static_cast<double>(puts()));
    getting_.summarize(summary);
    if (capacity_ != unlimited) putting_.summarize(summary);
}

}  // namespace pucksim::detail
