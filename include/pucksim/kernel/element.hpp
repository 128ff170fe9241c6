#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/detail/delay_list.hpp>
#include <pucksim/kernel/element_event.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

class ElementPart;
class ElementListener;

/// Collects what may still let a waiting puck go on, after all of the model's own pucks have stopped. The scheduler
/// uses it to decide whether a run with no `until` is over.
struct Prospects {
    void expect(Time time) { next = std::min(next, time); }

    /// The time of the next shift, failure or repair that leads towards that.
    Time next = Time::never();
    /// The pucks that are carrying out such a repair.
    std::vector<Puck> pucks{};
};

/// The base class of every named part of a model. Reports, the warm-up, observers and the search for deadlocks all find
/// their elements through it. docs/extending.md shows how to write an element.
class Element : detail::Link {
public:
    Element(const Element&) = delete;
    Element& operator=(const Element&) = delete;
    virtual ~Element();

    const std::string& name() const { return name_; }
    /// Returns the kind of element, such as "resource".
    const char* kind() const { return kind_; }
    /// Returns the kind and the name as messages give them, such as "resource 'tellers'".
    std::string label() const;
    Simulation& simulation() const { return *simulation_; }
    /// Returns false once the simulation has been destroyed.
    bool has_simulation() const { return simulation_ != nullptr; }
    /// Returns the line of the model that constructed the element.
    Site site() const { return site_; }

    /// Returns the element's statistics so far. An element that adds no metric is left out of the report.
    Summary summary() const;
    /// Returns the utilisation and other means over time, in a form that can be split into periods or summed over a
    /// group. By default they come from the metrics, and each covers the whole time since the statistics began.
    virtual std::vector<TimeRatio> time_ratios() const;
    /// Resets the element's accumulators and waiting lines. An override that resets more must call this first.
    virtual void reset_statistics();
    /// Returns the pucks that must act before the pucks that wait for this element can go on.
    virtual std::vector<Puck> holders() const { return {}; }
    /// Returns whether waiting pucks may be served although no holder acts, as when a shift begins.
    virtual bool may_free_itself() const { return false; }
    /// Returns whether the element has shifts or failures. These keep a run with no `until` going only while they may
    /// still help a waiting puck, which the next three functions find out.
    virtual bool changes_by_itself() const { return false; }
    /// Adds the shifts, failures and repairs that may help the pucks that wait for this element.
    virtual void list_prospects(Prospects&) const {}
    /// Adds those that will end the paused `wait_for` of a preempted puck, by calling its `cut_delay_short`.
    virtual void list_cuts_of_delays(Prospects&) const {}
    /// Finds out whether a condition that reads this element can become true. It puts the element into each state that
    /// it can reach by itself, and calls `helps` there. Returns true as soon as `helps` does.
    virtual bool imagine(Prospects&, const std::function<bool()>& helps) { return helps(); }
    /// Is called when the priority changes of a puck whose delays this element has paused.
    virtual void on_priority_change(Puck) {}
    /// A named list of pucks that the element keeps, which the debugger shows.
    struct PuckGroup {
        std::string name;
        std::vector<Puck> pucks;
    };
    /// Returns the value of an element that is a variable, for the debugger and for traces.
    virtual std::string value_text() const { return {}; }
    virtual std::vector<PuckGroup> groups() const { return {}; }

protected:
    using Happened = ElementEvent::Kind;

    Element(Simulation& simulation, const char* kind, std::string name, Site site);

    /// A constructor that stands in for a move constructor calls this. Code such as `std::vector<Tally>` then fails to
    /// compile with a message that gives the remedy.
    template <class Self>
    static Simulation& refuse_to_move(Self& moved) {
        static_assert(detail::is_allowed<Self>,
                      "an element cannot be moved, so it cannot be in a std::vector. Use a std::deque, and add to it "
                      "with emplace_back(sim, name)");
        return moved.simulation();
    }

    /// Override this to add the element's metrics.
    virtual void summarize(Summary&) const {}

    /// Call `note_read` whenever the state is read and `note_change` before it changes. Conditions can then depend on
    /// it.
    [[gnu::always_inline]] void note_read() const { readers_.note_read(); }
    [[gnu::always_inline]] void note_change() {
        if (attention_ == detail::Attention::ended) [[unlikely]]
            return;
        if (scheduler().mode == detail::Mode::condition) [[unlikely]]
            detail::throw_in_condition("a write", {});
        readers_.wake();
    }
    /// Calls `note_read` and returns its argument.
    template <class T>
    T read(T state) const {
        note_read();
        return state;
    }

    /// Returns the simulated time. Unlike `now()`, it may be called inside a condition. The simulation must still
    /// exist.
    Time clock() const { return Time::from_ticks(scheduler().now); }
    /// Like `clock`, but returns 0 after the run, so it is safe in a part that is destroyed after the simulation.
    Time clock_of_run() const { return ended() ? Time{} : clock(); }
    /// Returns the time at which the element was made, or at which its statistics were last reset.
    Time statistics_start() const { return statistics_start_; }
    /// Returns the model's time unit, for reading a `std::chrono` duration. It is an error if the model has no unit.
    std::chrono::nanoseconds unit(Site site) const {
        detail::require_unit(simulation_->options().unit, site);
        return simulation_->options().unit;
    }
    /// Returns true once the run is over. Whatever pucks do while they are unwound must change no statistic.
    bool ended() const { return detail::rarely(attention_ == detail::Attention::ended); }
    /// Returns whether an observation still counts. It returns false while the pucks are unwound at the end of the run,
    /// and throws a ModelError once `run()` has returned.
    bool may_record(Site site) const { return !ended() || refuse_to_record(site); }
    /// Returns whether a condition, or the rule of a Reminder, is being tested.
    bool in_condition() const { return scheduler().mode == detail::Mode::condition; }
    /// Throws a ModelError inside a condition. Call it for a figure that changes continuously, since no event would
    /// wake the condition.
    void refuse_clock_in_condition(std::string_view complaint, Site site) const;

    /// Tells the observers what has happened. The event is built only if there are observers.
    [[gnu::always_inline]] void announce(Happened kind, Puck puck, double amount = 1, LineKind line = LineKind::main,
                                         int unit = 0, std::int64_t hold = 0) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_observers({.kind = kind, .puck = puck, .amount = amount, .line = line, .unit = unit, .hold = hold});
    }
    void announce(const ElementEvent& event) const {
        if (attention_ == detail::Attention::observed) tell_observers(event);
    }
    /// Announces an event by the word that traces show for it, such as "give up", or by a word of the element's own.
    void announce(std::string_view word, Puck puck, double amount = 1) const;
    /// Tells the element's listeners of an observation, which belongs to the time `since`. Observers are not told.
    [[gnu::always_inline]] void announce_record(double value, std::optional<Time> since = {}) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_listeners(value, since.value_or(clock()));
    }
    /// Announces an event of the active puck, given either as a kind or as a word.
    template <class What>
    [[gnu::always_inline]] void announce(What what, double amount) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            announce(what, simulation_->active_puck(), amount);
    }
    [[gnu::always_inline]] void announce(Happened kind) const { announce(kind, 1.0); }
    void announce(std::string_view word) const { announce(word, 1.0); }

    /// For an element that stores the model's items. While the result exists, holds that are moved as part of a `T`
    /// lose their owner.
    template <class T>
    detail::Handover<T> handover_to_nobody() const {
        return {scheduler(), Puck{}};
    }
    /// Returns the puck that will own a hold which is being moved to `place`, or nothing if the owner does not change.
    std::optional<Puck> owner_of(const void* place) const;
    /// Call this in the element's destructor to destroy stored items. An item whose own destructor records an
    /// observation then causes no error, even after the run.
    template <class Destroy>
    void discard_items(Destroy destroy) {
        if (!has_simulation()) return destroy();
        const detail::Restore returned{scheduler().has_returned, false};
        destroy();
    }

    /// Calls a function of the model that must not wait or throw. An exception from that function ends the run.
    template <class Hook>
    [[gnu::noinline]] void call_hook(Hook hook) const noexcept {
        const detail::Restore caller{scheduler().mode, detail::Mode::action};
        scheduler().stop_running_alone();
        try {
            hook();
        } catch (...) {
            scheduler().fail(std::current_exception());
        }
    }
    /// Returns true if no condition or observer follows the element and changing it is allowed. `note_change` and
    /// `announce` would then do nothing.
    [[gnu::always_inline]] bool is_quiet() const {
        using detail::rarely;
        return !rarely(attention_ != detail::Attention::none) && !rarely(scheduler().mode == detail::Mode::condition) &&
               !rarely(readers_.armed());
    }
    /// Runs `work(true)` inline if the element is quiet and `also` holds, and otherwise `work(false)` out of line. With
    /// `true`, the work can skip `note_change` and `announce`. Mark `work` and what it calls always_inline.
    template <class Work>
    [[gnu::always_inline]] auto quickly_if_quiet(Work work, bool also = true) {
        if (detail::rarely(!also) || !is_quiet()) return out_of_line(work);
        return work(true);
    }
    /// Throws a ModelError that names this element.
    [[noreturn]] void reject(std::string_view problem, Site site) const;
    /// Reports that the element is being destroyed while `user` holds it or waits for it. This fails a run that is
    /// under way, and ends one that is paused. The destructor must first detach all the element's users.
    void destroyed_in_use(Puck user) const;
    /// Call this in a destructor, to fail a run that has not started yet. `part` is empty for the element itself, or a
    /// prefix such as "the Breakdowns of ".
    void report_gone_too_soon(std::string_view part, Site site) const;

private:
    friend class Simulation;
    friend class ElementPart;
    friend class ElementListener;
    friend class detail::Scheduler;
    friend class detail::List<Element>;
    friend class detail::LinkIterator<Element>;

    [[gnu::cold]] bool refuse_to_record(Site site) const;
    detail::Scheduler& scheduler() const { return detail::scheduler_of(*simulation_); }
    [[gnu::cold]] void tell_observers(ElementEvent event) const;
    [[gnu::cold]] void tell_listeners(double value, Time since) const;
    void update_attention();
    template <class Work>
    [[gnu::noinline]] static auto out_of_line(Work work) {
        return work(false);
    }

    Simulation* simulation_;
    detail::Attention attention_;
    detail::DelayList readers_{this};
    const char* kind_;
    std::string name_;
    Site site_;
    detail::List<ElementPart> parts_;
    ElementListener* listeners_ = nullptr;
    Time statistics_start_;
};

/// Is told what happens at one element. Unlike an Observer, it does not slow down the rest of the model. It must not
/// change the model.
class ElementListener {
public:
    explicit ElementListener(Element& subject);
    ElementListener(const ElementListener&) = delete;
    ElementListener& operator=(const ElementListener&) = delete;
    virtual ~ElementListener();

    virtual void on_event(const ElementEvent& event) = 0;
    /// Receives an observation of a Tally or a Counter, or the number of units of a Resource that are in use.
    virtual void on_record(double value, Time since) = 0;
    virtual void on_reset() = 0;

protected:
    /// Returns the element, or null once the element has been destroyed.
    const Element* subject() const { return subject_; }

private:
    friend class Element;

    Element* subject_;
    ElementListener* next_;
};

/// The base of a member of an element that keeps statistics, such as an accumulator or a waiting line.
class ElementPart : detail::Link {
public:
    ElementPart(const ElementPart&) = delete;
    ElementPart& operator=(const ElementPart&) = delete;

    Element& owner() const { return owner_; }

protected:
    explicit ElementPart(Element& owner) : owner_(owner) { owner.parts_.push_back(*this); }
    ~ElementPart() { unlink(); }

    /// `reset` is called at the end of the warm-up, and `freeze` just before the end of the run.
    virtual void reset() = 0;
    virtual void freeze() = 0;

    /// These functions forward to the owner.
    bool ended() const { return owner_.ended(); }
    Time clock() const { return owner_.clock(); }
    void note_read() const { owner_.note_read(); }
    [[gnu::always_inline]] void note_change() const { owner_.note_change(); }
    [[gnu::always_inline]] void announce(ElementEvent::Kind kind, Puck puck, LineKind line) const {
        owner_.announce(kind, puck, 1, line);
    }
    template <class Hook>
    void call_hook(Hook hook) const {
        owner_.call_hook(hook);
    }
    [[noreturn]] void reject(std::string_view problem, Site site = {}) const { owner_.reject(problem, site); }
    void destroyed_in_use(Puck user) const { owner_.destroyed_in_use(user); }

private:
    friend class Element;
    friend class detail::Scheduler;
    friend class detail::List<ElementPart>;
    friend class detail::LinkIterator<ElementPart>;

    Element& owner_;
};

}  // namespace pucksim
