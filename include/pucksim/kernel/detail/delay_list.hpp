#pragma once

#include <cstdint>

#include <pucksim/kernel/detail/scheduler.hpp>

namespace pucksim::detail {

/// The pucks whose conditions read one piece of state. Every Control and every Element has one: it calls `note_read`
/// whenever the state is read, and `note_change` just before it changes.
class DelayList {
public:
    explicit DelayList(Element* owner = nullptr, std::uint8_t value_type = 0)
        : owner_(owner), value_type_(value_type) {}
    /// The waiters go with it.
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
    /// Moves the waiters to the chain, where each is tested again. They keep their places here until their waits end.
    void wake() {
        if (armed_) wake_all();
    }
    /// For a change that must not disturb the order of events: list those who would not go on before it, and
    /// afterwards wake only those to whom it has made a difference.
    void list_unmoved(std::vector<Event*>& readers) const;
    static void wake_if_affected(const std::vector<Event*>& readers);

    bool armed() const { return armed_; }
    bool empty() const { return watches_.empty(); }
    std::vector<Puck> waiters() const;
    /// For a Control, the place of its type in ShownTypes, from 1. Otherwise 0.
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
    /// False once all waiters are on the chain, so that a run of writes walks the list only once.
    bool armed_ = false;
    enum class Mark : std::uint8_t { none, read } mark_ = Mark::none;
    std::uint8_t value_type_;
};

}  // namespace pucksim::detail
