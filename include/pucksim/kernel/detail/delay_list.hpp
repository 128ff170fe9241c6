#pragma once

#include <cstdint>

#include <pucksim/kernel/detail/scheduler.hpp>

namespace pucksim::detail {

/// Lists the pucks whose conditions read one piece of state. Every Control and every Element has a delay list. The
/// owner calls `note_read` whenever the state is read, and `note_change` just before the state changes.
class DelayList {
public:
    explicit DelayList(Element* owner = nullptr, std::uint8_t value_type = 0)
        : owner_(owner), value_type_(value_type) {}
    /// The waiting pucks move to the new list.
    DelayList(DelayList&& other) noexcept;
    DelayList& operator=(const DelayList&) = delete;
    ~DelayList() {
        if (!empty()) [[unlikely]]
            destroyed_under_waiters();
    }

    [[gnu::always_inline]] void note_read() const {
        if (Scheduler* scheduler = running; scheduler && scheduler->mode == Mode::condition)
            scheduler->reads.add(const_cast<DelayList*>(this));
    }
    void note_change() {
        forbid_in_condition("a write");
        wake();
    }
    /// Puts the waiting pucks on the current-event chain, where each condition is tested again. The pucks keep their
    /// places in this list until their waits end.
    void wake() {
        if (armed_) wake_all();
    }
    /// These two are for a change that must not disturb the order of events, such as a reset of statistics. Before the
    /// change, list the readers whose tests are false. After it, wake only those for which it has made a difference.
    void list_blocked_readers(std::vector<Event*>& readers) const;
    static void wake_if_affected(const std::vector<Event*>& readers);

    bool armed() const { return armed_; }
    bool empty() const { return watches_.empty(); }
    std::vector<Puck> waiters() const;
    /// For a Control, returns the position of its type in ShownTypes, counted from 1. Otherwise returns 0.
    std::uint8_t value_type() const { return value_type_; }
    Element* owner() const { return owner_; }

protected:
    void destroyed_under_waiters();

private:
    friend class Reader;

    static Scheduler& scheduler_of(Event& reader);
    static void wake_reader(Event& reader);
    void wake_all();

    List<Watch> watches_;
    Element* owner_;
    /// This is false once all the waiters are on the chain, so that a series of writes walks the list only once.
    bool armed_ = false;
    enum class Mark : std::uint8_t { none, read } mark_ = Mark::none;
    std::uint8_t value_type_;
};

}  // namespace pucksim::detail
