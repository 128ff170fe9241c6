#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/detail/delay_list.hpp>
#include <pucksim/kernel/element_event.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

class ElementPart;
class ElementListener;

/// What may let a waiter go on although the model's own pucks have all stopped.
struct Prospects {
    void expect(Time time) { next = std::min(next, time); }

    /// The next shift, failure or repair on the way to that.
    Time next = Time::never();
    /// Those who are at work on such a repair.
    std::vector<Puck> pucks{};
};

/// The base of every named part of a model. Reports, warm-up, observers and the search for deadlocks find it here.
class Element : detail::Link {
public:
    Element(const Element&) = delete;
    Element& operator=(const Element&) = delete;
    virtual ~Element();

    const std::string& name() const { return name_; }
    /// Such as "resource".
    const char* kind() const { return kind_; }
    /// As messages give it: "resource 'tellers'".
    std::string label() const;
    Simulation& simulation() const { return *simulation_; }
    bool has_simulation() const { return simulation_ != nullptr; }
    /// The line that constructed it.
    Site site() const { return site_; }

    /// Its statistics so far. An element that adds no metric is left out of the report.
    Summary summary() const;
    /// Its utilisation and other means over time, for periods and groups. By default they come from its metrics, and
    /// each is of the whole time since the statistics began.
    virtual std::vector<TimeRatio> time_ratios() const;
    /// Its accumulators and lines do this by themselves. An override that adds more calls this first.
    virtual void reset_statistics();
    /// The pucks that must move before those who wait for this element can.
    virtual std::vector<Puck> holders() const { return {}; }
    /// Whether its waiters may be served although no holder moves, as when a shift begins.
    virtual bool may_free_itself() const { return false; }
    /// For an element with shifts or failures. They keep a run with no `until` going only while they have prospects.
    virtual bool changes_by_itself() const { return false; }
    virtual void list_prospects(Prospects&) const {}
    /// The same for pucks whose `wait_for` stands still, if the element will end that with `cut_delay_short`.
    virtual void list_cuts_of_delays(Prospects&) const {}
    /// The same for a condition: calls `helps` in each state that it can come to, until that gives true.
    virtual bool imagine(Prospects&, const std::function<bool()>& helps) { return helps(); }
    /// For an element that has paused the delays of this puck.
    virtual void on_priority_change(Puck) {}
    /// For the debugger and traces: its value, if it is a variable, and any lists of pucks that it keeps.
    struct PuckGroup {
        std::string name;
        std::vector<Puck> pucks;
    };
    virtual std::string value_text() const { return {}; }
    virtual std::vector<PuckGroup> groups() const { return {}; }

protected:
    using Happened = ElementEvent::Kind;

    Element(Simulation& simulation, const char* kind, std::string name, Site site);

    /// For a constructor that stands in for moving, so that `std::vector<Tally>` gets a message with its remedy.
    template <class Self>
    static Simulation& refuse_to_move(Self& moved) {
        static_assert(detail::is_allowed<Self>,
                      "an element cannot be moved, so it cannot be in a std::vector. Use a std::deque, and add to it "
                      "with emplace_back(sim, name)");
        return moved.simulation();
    }

    virtual void summarize(Summary&) const {}

    /// Call these when the state is read and before it changes, and conditions can depend on it.
    [[gnu::always_inline]] void note_read() const { readers_.note_read(); }
    [[gnu::always_inline]] void note_change() {
        if (attention_ == detail::Attention::ended) [[unlikely]]
            return;
        if (scheduler().mode == detail::Mode::condition) [[unlikely]]
            detail::throw_in_condition("a write", {});
        readers_.wake();
    }
    template <class T>
    T read(T state) const {
        note_read();
        return state;
    }

    /// The time for statistics, which conditions may read too. It needs the simulation to exist.
    Time clock() const { return Time::from_ticks(scheduler().now); }
    /// The same, but 0 after the run, for a part that may be destroyed after the simulation.
    Time clock_of_run() const { return ended() ? Time{} : clock(); }
    /// When it was made, or its statistics were last reset.
    Time statistics_start() const { return statistics_start_; }
    /// For reading a `std::chrono` duration. It is an error if the simulation has none.
    std::chrono::nanoseconds unit(Site site) const {
        detail::require_unit(simulation_->options().unit, site);
        return simulation_->options().unit;
    }
    /// True once the run is over. What pucks do while they are unwound must change no statistic.
    bool ended() const { return detail::rarely(attention_ == detail::Attention::ended); }
    /// False while the pucks of a run that is over are unwound, and an error once `run()` has returned.
    bool may_record(Site site) const { return !ended() || refuse_to_record(site); }
    /// Whether a condition or a rule is being tested.
    bool in_condition() const { return scheduler().mode == detail::Mode::condition; }
    /// For a figure that changes all the time, which a condition cannot follow.
    void refuse_clock_in_condition(std::string_view complaint, Site site) const;

    /// Tells the observers. The event is worked out only if there are any.
    [[gnu::always_inline]] void announce(Happened kind, Puck puck, double amount = 1, LineKind line = LineKind::main,
                                         int unit = 0) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_observers({kind, puck, amount, line, unit});
    }
    void announce(const ElementEvent& event) const {
        if (attention_ == detail::Attention::observed) tell_observers(event);
    }
    /// By its word, such as "give up", or by a word of the element's own.
    void announce(std::string_view word, Puck puck, double amount = 1) const;
    /// Tells its listeners of an observation, which belongs to the time `since`. Observers hear nothing of these.
    [[gnu::always_inline]] void announce_record(double value, std::optional<Time> since = {}) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_listeners(value, since.value_or(clock()));
    }
    /// Either, of the active puck.
    template <class What>
    [[gnu::always_inline]] void announce(What what, double amount) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            announce(what, simulation_->active_puck(), amount);
    }
    [[gnu::always_inline]] void announce(Happened kind) const { announce(kind, 1.0); }
    void announce(std::string_view word) const { announce(word, 1.0); }

    /// For an element that keeps the model's items. While the result lives, holds that are moved inside a `T` become
    /// nobody's.
    template <class T>
    detail::Handover<T> handover_to_nobody() const {
        return {scheduler(), Puck{}};
    }
    /// The puck to which whatever is now being moved to `place` belongs, unless that stays as it was.
    std::optional<Puck> owner_of(const void* place) const;
    /// For its destructor. Items that record something in theirs are no slip of the model's, even after the run.
    template <class Destroy>
    void discard_items(Destroy destroy) {
        if (!has_simulation()) return destroy();
        const detail::Restore returned{scheduler().has_returned, false};
        destroy();
    }

    /// Calls the model's code where it must not wait or throw. An exception from it ends the run.
    template <class Hook>
    [[gnu::noinline]] void call_hook(Hook hook) const noexcept {
        const detail::Restore caller{scheduler().mode, detail::Mode::action};
        scheduler().end_solitude();
        try {
            hook();
        } catch (...) {
            scheduler().fail(std::current_exception());
        }
    }
    /// Nothing reads or observes the element, and it may be changed: `note_change` and `announce` would do nothing.
    [[gnu::always_inline]] bool is_quiet() const {
        using detail::rarely;
        return !rarely(attention_ != detail::Attention::none) && !rarely(scheduler().mode == detail::Mode::condition) &&
               !rarely(readers_.armed());
    }
    /// Runs `work(true)`, inlined here, while the element is quiet and `also` holds, and else `work(false)` out of
    /// line. The first can then skip the tests for all that. Mark `work` and its parts always_inline.
    template <class Work>
    [[gnu::always_inline]] auto quickly_if_quiet(Work work, bool also = true) {
        if (detail::rarely(!also) || !is_quiet()) return out_of_line(work);
        return work(true);
    }
    /// Throws a ModelError that names this element.
    [[noreturn]] void reject(std::string_view problem, Site site) const;
    /// For a destructor, after it has let go of `user` and all others: fails the run, or ends one that is paused.
    void destroyed_in_use(Puck user) const;
    /// For the destructor of the element, or of a `part` such as "the Breakdowns of ": fails a run that has yet to
    /// start.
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

/// Hears of one element, and unlike an Observer costs the others nothing. It must not change the model.
class ElementListener {
public:
    explicit ElementListener(Element& subject);
    ElementListener(const ElementListener&) = delete;
    ElementListener& operator=(const ElementListener&) = delete;
    virtual ~ElementListener();

    virtual void on_event(const ElementEvent& event) = 0;
    /// From a Tally or a Counter, or from a Resource of its units in use.
    virtual void on_record(double value, Time since) = 0;
    virtual void on_reset() = 0;

protected:
    /// Null once it has been destroyed.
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

    /// At the end of the warm-up, and just before that of the run.
    virtual void reset() = 0;
    virtual void freeze() = 0;

    /// These are as for the element.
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
