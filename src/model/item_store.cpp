#include <pucksim/model/item_store.hpp>

#include <fmt/format.h>

namespace pucksim::detail {

class ItemStore::Putter final : public LineWait {
public:
    explicit Putter(ItemStore& store) : LineWait(store.putting_, store.putters_), store_(store) {}
    std::string describe() const override { return "room in " + store_.label(); }

private:
    void pass_on() override {
        store_.note_change();
        store_.free_room();
    }

    ItemStore& store_;
};

ItemStore::ItemStore(Simulation& simulation, std::string name, std::int64_t capacity, const Discipline& discipline,
                     Site site)
    : Element(simulation, "buffer", std::move(name), site),
      capacity_(capacity),
      sizes_(clock().ticks(), 0),
      getting_(*this, discipline),
      putting_(*this, discipline) {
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
    announce("put");
    if (!ended()) count_put(waited);
    offer(shelf, item);
    record_size();
}

Ranked& ItemStore::take(Shelf& shelf, Ranked& item) {
    note_change();
    announce("get");
    shelf.items.remove(item);
    ended() ? free_room() : count_get_at_once();
    return item;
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
        hand_out();
        store_.record_size();
        if (!store_.ended()) store_.getting_.record_no_wait();
        return false;
    }
    join();
    return true;
}

void ItemStore::Getter::hand_out() {
    handed_out_ = true;
    if (!store_.ended()) store_.size_ -= gathered_;
    store_.announce("get", puck(), static_cast<double>(gathered_));
}

void ItemStore::Getter::look_again() {
    if (pending()) return;
    if (!counts_as_served()) return pass_on();
    hand_out();
    store_.record_size();
}

void ItemStore::Getter::pass_on() {
    if (!store_.ended()) {
        store_.note_change();
        if (std::exchange(handed_out_, false)) store_.size_ += gathered_;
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
    puts_ = size_;
    sizes_.reset(clock().ticks());
    getting_.reset_statistics();
    putting_.reset_statistics();
}

void ItemStore::summarize(Summary& summary) const {
    summary.add("size", static_cast<double>(size_));
    summary.add("mean_size", sizes_.mean(clock().ticks()));
    summary.add("max_size", sizes_.max());
    summary.add("puts", static_cast<double>(puts_));
    summary.add("gets", static_cast<double>(gets()));
    summary.add("mean_time", sizes_.area(clock().ticks(), Time::ticks_per_unit) / static_cast<double>(puts_));
    getting_.summarize(summary, "get_");
    if (capacity_ != unlimited) putting_.summarize(summary, "put_");
}

}  // namespace pucksim::detail
