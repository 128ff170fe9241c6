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

/// Is thrown from the wait of a puck that is interrupted.
class Interrupt : public std::exception {
public:
    Interrupt(std::string cause, Time remaining) noexcept : cause_(std::move(cause)), remaining_(remaining) {}

    const std::string& cause() const { return cause_; }
    /// Returns what was left of the delay or the time-out. It is 0 for a wait that has neither.
    Time remaining() const { return remaining_; }
    const char* what() const noexcept override { return (message_.empty() ? cause_ : message_).c_str(); }

private:
    friend class detail::Scheduler;

    std::string cause_;
    Time remaining_;
    std::string message_;
};

/// A handle to a puck, which is one simulated process. A handle is cheap to copy. It may be used after the puck has
/// finished, for as long as the simulation exists. A default handle counts as finished.
class Puck {
public:
    Puck() = default;

    /// Pucks are numbered from 1 in order of spawning. A default handle has the id 0.
    std::uint64_t id() const { return id_; }
    explicit operator bool() const { return id_ != 0; }
    bool operator==(const Puck&) const = default;

    /// Returns the name given to `spawn`, or an empty text once the puck has finished.
    std::string_view name() const;
    /// Returns the name and the id as messages give them, such as "truck#3".
    std::string label() const;
    /// Returns the text of the puck's latest PuckDescription, if it has one.
    std::string description() const;
    PuckState state(Site site = Site::here()) const;
    /// Unlike `state`, these two may be called in a condition.
    bool finished() const;
    bool dormant() const;
    /// Returns the line of the puck's latest wait, or of its spawn if it has not waited yet.
    Site site() const;
    /// Says in words what the puck waits for. The text is empty if the puck is not waiting.
    std::string waiting_for() const;

    int priority() const;
    /// Changes the priority at once. A puck that is ready goes behind the others of its new priority, and a puck in a
    /// waiting line moves to its new place.
    void set_priority(int priority, Site site = Site::here()) const;

    /// Makes a puck that called `suspend` ready again. The caller carries on. It is an error if the puck is not
    /// dormant.
    void reactivate(Site site = Site::here()) const;
    /// Makes the puck's current wait, or else its next wait, throw an Interrupt. Returns false if the puck has
    /// finished.
    bool interrupt(std::string cause = "interrupted", Site site = Site::here()) const;
    /// Ends the puck by unwinding it. Its destructors have run when this returns. Does nothing if it has finished.
    void cancel(Site site = Site::here()) const;
    /// Waits until the puck has finished.
    void join(Site site = Site::here()) const;
    /// Waits at most `patience` for the puck to finish. Returns false if the time ran out first.
    [[nodiscard]] bool try_join_for(Delay patience) const;

    /// Attaches a value that other pucks can read, such as an operator who picks this puck from a set.
    template <class T>
    void set_data(T value, Site site = Site::here()) const {
        replace_data(std::move(value), site);
    }
    /// Returns the value given to `set_data`. It is an error if the puck has no value of exactly this type.
    template <class T>
    T& data(Site site = Site::here()) const {
        if (T* value = std::any_cast<T>(&data_slot(site))) return *value;
        throw_wrong_data(typeid(T), site);
    }

    /// For elements that preempt. Stops the clock of the puck's current or next `wait_for`, until every pause has been
    /// resumed.
    void pause_delays(const Element& by) const;
    /// Ends one pause. With `restart`, the paused `wait_for` begins again with its full length.
    void resume_delays(const Element& by, bool restart = false) const;
    /// Returns the elements that have paused the `wait_for` which the puck is in.
    std::vector<const Element*> paused_by() const;
    /// Marks the puck as part of something that repeats for ever, such as a repair. The puck, and any puck that it
    /// spawns, then keeps a run with no `until` going only while another puck waits for it.
    void move_to_background() const;
    /// Ends the puck's `wait_for` now, if it is in one.
    void cut_delay_short() const;

private:
    friend class detail::Scheduler;
    friend struct detail::Record;

    Puck(detail::Record& record, std::uint64_t id) : record_(&record), id_(id) {}
    /// Returns null once the puck has finished.
    detail::Record* alive() const;
    std::any& data_slot(Site site) const;
    void replace_data(std::any value, Site site) const;
    [[noreturn]] void throw_wrong_data(const std::type_info& wanted, Site site) const;

    detail::Record* record_ = nullptr;
    std::uint64_t id_ = 0;
};

}  // namespace pucksim
