#pragma once

#include <any>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <pucksim/kernel/delay.hpp>

namespace pucksim {

class Element;

namespace detail {
struct Record;
class Scheduler;
}  // namespace detail

enum class PuckState { active, ready, time_delayed, condition_delayed, dormant, finished };
std::string_view to_string(PuckState state);

/// Comes out of the wait of a puck that is interrupted.
class Interrupt : public std::exception {
public:
    Interrupt(std::string cause, Time remaining) noexcept : cause_(std::move(cause)), remaining_(remaining) {}

    const std::string& cause() const { return cause_; }
    /// What was left of the delay or the time-out, and 0 for a wait that has neither.
    Time remaining() const { return remaining_; }
    const char* what() const noexcept override { return (message_.empty() ? cause_ : message_).c_str(); }

private:
    friend class detail::Scheduler;

    std::string cause_;
    Time remaining_;
    std::string message_;
};

/// A handle to a puck, cheap to copy. It may be used after the puck has finished, for as long as the simulation exists.
/// A default handle counts as finished.
class Puck {
public:
    Puck() = default;

    /// From 1, in order of spawning. 0 for a default handle.
    std::uint64_t id() const { return id_; }
    explicit operator bool() const { return id_ != 0; }
    bool operator==(const Puck&) const = default;

    /// Empty once the puck has finished.
    std::string_view name() const;
    /// The name and the id, as messages give them: "truck#3".
    std::string label() const;
    /// What its latest PuckDescription says, if it has one.
    std::string description() const;
    PuckState state(Site site = Site::here()) const;
    /// These two can be read in a condition.
    bool finished() const;
    bool dormant() const;
    /// The line of the latest wait, or of the spawn if there has been none.
    Site site() const;
    /// In words, what the puck waits for. Empty unless it waits.
    std::string waiting_for() const;

    int priority() const;
    /// Takes effect at once: on the chain the puck goes to the back of its new class, and in a line to its new place.
    void set_priority(int priority, Site site = Site::here()) const;

    /// Makes a dormant puck ready. The caller carries on. It is an error if the puck is not dormant.
    void reactivate(Site site = Site::here()) const;
    /// Makes an Interrupt come out of the wait that the puck is in, or else its next. False if the puck has finished.
    bool interrupt(std::string cause = "interrupted", Site site = Site::here()) const;
    /// Unwinds the puck, whose destructors have run when this returns. Does nothing if it has finished.
    void cancel(Site site = Site::here()) const;
    /// Waits until the puck has finished.
    void join(Site site = Site::here()) const;
    /// False if the time ran out first.
    [[nodiscard]] bool try_join_for(Delay patience) const;

    /// Gives the puck a value that others can read, such as the operator who picks it from a set.
    template <class T>
    void set_data(T value, Site site = Site::here()) const {
        replace_data(std::move(value), site);
    }
    /// It is an error if the puck has no value of exactly this type.
    template <class T>
    T& data(Site site = Site::here()) const {
        if (T* value = std::any_cast<T>(&data_slot(site))) return *value;
        throw_wrong_data(typeid(T), site);
    }

    /// For elements that preempt. The clock of the puck's `wait_for`, present or to come, stands still until each pause
    /// has been resumed. With `restart`, the wait then begins again in full.
    void pause_delays(const Element& by) const;
    void resume_delays(const Element& by, bool restart = false) const;
    /// The elements whose pauses have stopped the clock of the `wait_for` that it is in.
    std::vector<const Element*> paused_by() const;
    /// For what repeats for ever, such as a repair. The puck, and any that it spawns, then keeps a run with no `until`
    /// going only while another puck waits for it.
    void move_to_background() const;
    /// Ends the `wait_for` that the puck is in, if any, now.
    void cut_delay_short() const;

private:
    friend class detail::Scheduler;
    friend struct detail::Record;

    Puck(detail::Record& record, std::uint64_t id) : record_(&record), id_(id) {}
    /// Null once the puck has finished.
    detail::Record* alive() const;
    std::any& data_slot(Site site) const;
    void replace_data(std::any value, Site site) const;
    [[noreturn]] void throw_wrong_data(const std::type_info& wanted, Site site) const;

    detail::Record* record_ = nullptr;
    std::uint64_t id_ = 0;
};

}  // namespace pucksim
