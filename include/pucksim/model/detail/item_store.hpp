#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

/// Items in order, and the pucks that wait for an item. An item stays here only if no waiting puck accepts it.
struct Shelf {
    RankedList<Ranked> items;
    RankedList<Waiter> getters;
};

/// A reference to the caller's test of an item. If it is null, every item passes.
struct ItemFilter {
    void* test = nullptr;
    bool (*call)(void* test, const Ranked& item) = nullptr;
};

/// The part of Buffer and KeyedBuffer that does not depend on the type of the items. An item that is handed to a puck
/// keeps its room until that puck runs, so it can always be put back.
class ItemStore : public Element {
public:
    static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

    std::int64_t size() const { return read(sizes_.count()); }
    bool empty() const { return size() == 0; }
    bool full() const { return read(occupied_ >= capacity_); }
    std::int64_t capacity() const { return capacity_; }
    std::int64_t waiting() const { return read(getting_.length()); }
    std::int64_t waiting_to_put() const { return read(putting_.length()); }

    std::int64_t puts() const { return read(puts_.value()); }
    std::int64_t gets() const { return puts() - size(); }
    Statistics sizes() const { return read(sizes_.statistics()); }
    Waits waits() const { return read(getting_.waits()); }
    Waits waits_to_put() const { return read(putting_.waits()); }

    void reset_statistics() override;

protected:
    /// A request for items. What it has gathered goes back on the shelf unless it is collected.
    class Getter final : public LineWait {
    public:
        Getter(ItemStore& store, Shelf& shelf, std::int64_t count, ItemFilter filter, bool part_will_do)
            : LineWait(store.getting_, shelf.getters),
              store_(store),
              shelf_(shelf),
              wanted_(count),
              filter_(filter),
              part_will_do_(part_will_do) {}
        ~Getter() {
            if (has_items()) pass_on();
        }

        /// Gathers what is there. If that is not enough, joins the line and returns true.
        bool must_wait();
        bool has_items() const { return !orphaned() && !items_.empty(); }
        Ranked& collect() {
            Ranked& item = items_.front();
            items_.remove(item);
            --gathered_;
            store_.note_change();
            store_.free_room();
            return item;
        }
        std::string describe() const override;
        bool awaits_work() const override { return true; }

    private:
        friend class ItemStore;

        bool accepts(const Ranked& item) const;
        void look_again() override;
        void pass_on() override;
        void hand_out();
        bool counts_as_served() const override { return timed_out() && part_will_do_ && gathered_ > 0; }

        ItemStore& store_;
        Shelf& shelf_;
        std::int64_t wanted_;
        std::int64_t gathered_ = 0;
        ItemFilter filter_;
        bool part_will_do_;
        bool handed_out_ = false;
        RankedList<Ranked> items_;
    };

    ItemStore(Simulation& simulation, std::string name, std::int64_t capacity, const Discipline& discipline, Site site);

    bool has_room() const { return occupied_ < capacity_; }
    void take_room() {
        note_change();
        ++occupied_;
    }
    /// Returns true once it has taken the room for one item, or false if the patience runs out.
    bool wait_for_room(Time patience, Site site);
    [[gnu::always_inline]] void free_room() {
        --occupied_;
        if (!putters_.empty()) [[unlikely]]
            admit_putters();
    }

    /// Adds an item whose room has been taken and whose rank is set.
    void stock(Shelf& shelf, Ranked& item, bool waited);
    /// Whether there is room, and no getter, condition or observer has to be told of a new item.
    [[gnu::always_inline]] bool may_put_quietly(const Shelf& shelf) const {
        return !rarely(!shelf.getters.empty()) && !rarely(!has_room()) && is_quiet();
    }
    [[gnu::always_inline]] void count_put_at_once() {
        ++occupied_;
        count_put();
        putting_.record_no_wait();
        sizes_.set_count(size_);
    }

    /// Takes an item off its shelf for a puck that did not have to wait.
    [[gnu::always_inline]] Ranked& take(Shelf& shelf, Ranked& item) {
        if (!is_quiet()) [[unlikely]]
            tell_taken();
        shelf.items.remove(item);
        getting_.record_no_wait();
        sizes_.set_count(--size_);
        free_room();
        return item;
    }
    void check_batch(std::int64_t count, Site site) const;
    /// The most derived destructor calls this, while the items still exist.
    void dismiss_waiters();

private:
    class Putter;

    void offer(Shelf& shelf, Ranked& item);
    void tell_taken();
    void admit_putters();
    [[gnu::always_inline]] void count_put() {
        puts_.add();
        ++size_;
    }
    void record_size() { sizes_.set_count(size_); }
    void summarize(Summary& summary) const override;

    // No two counters are neighbours, or GCC adds to both in one vector, whose load stalls on the stores before.
    CountAccumulator<> puts_{*this};
    std::int64_t capacity_;
    /// The size, and the room promised to putters or kept for getters that have not run yet.
    std::int64_t occupied_ = 0;
    LevelAccumulator sizes_{*this};
    std::int64_t size_ = 0;
    RankedList<Waiter> putters_;
    WaitingLine getting_;
    WaitingLine putting_;
};

}  // namespace pucksim::detail
