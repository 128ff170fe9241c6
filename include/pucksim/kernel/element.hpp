#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/delay_list.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

class WaitingLine;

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
    virtual void reset_statistics() {}
    /// The pucks that must move before those who wait for this element can.
    virtual std::vector<Puck> holders() const { return {}; }
    /// Whether its waiters may be served although no holder moves, as when a shift begins.
    virtual bool may_free_itself() const { return false; }
    /// For an element with shifts or failures. They keep a run with no `until` going only while they have prospects.
    virtual bool changes_by_itself() const { return false; }
    virtual void list_prospects(Prospects&) const {}
    /// The same for a condition: calls `helps` in each state that it can come to, until that gives true.
    virtual bool imagine(Prospects&, const std::function<bool()>& helps) { return helps(); }
    /// For the debugger and traces: its value, if it is a variable, and any lists of pucks that it keeps.
    struct PuckGroup {
        std::string name;
        std::vector<Puck> pucks;
    };
    virtual std::string value_text() const { return {}; }
    virtual std::vector<PuckGroup> groups() const { return {}; }

protected:
    Element(Simulation& simulation, const char* kind, std::string name, Site site);

    virtual void summarize(Summary&) const {}

    /// Call these when the state is read and before it changes, and conditions can depend on it.
    [[gnu::always_inline]] void note_read() const { readers_.note_read(); }
    [[gnu::always_inline]] void note_change() {
        if (detail::scheduler_of(*simulation_).mode == detail::Mode::condition) [[unlikely]]
            detail::throw_in_condition("a write", {});
        readers_.wake();
    }
    template <class T>
    T read(T state) const {
        note_read();
        return state;
    }

    /// The time for statistics, which conditions may read too.
    Time clock() const { return Time::from_ticks(detail::scheduler_of(*simulation_).now); }
    /// For reading a `std::chrono` duration. It is an error if the simulation has none.
    std::chrono::nanoseconds unit(Site site) const {
        detail::require_unit(simulation_->options().unit, site);
        return simulation_->options().unit;
    }
    /// True once the run is over. What pucks do while they are unwound must change no statistic.
    bool ended() const { return detail::rarely(attention_ == detail::Attention::ended); }
    /// False while the pucks of a run that is over are unwound, and an error once `run()` has returned.
    bool may_record(Site site) const { return !ended() || refuse_to_record(site); }
    /// Tells the observers.
    [[gnu::always_inline]] void announce(const char* what, Puck puck, double amount = 1) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_observers(what, puck, amount);
    }
    /// The same, of the active puck.
    [[gnu::always_inline]] void announce(const char* what, double amount = 1) const {
        if (attention_ == detail::Attention::observed) [[unlikely]]
            tell_observers(what, simulation_->active_puck(), amount);
    }
    /// Calls the model's code where it must not wait or throw. An exception from it ends the run.
    template <class Hook>
    [[gnu::noinline]] void call_hook(Hook hook) const noexcept {
        detail::Scheduler& scheduler = detail::scheduler_of(*simulation_);
        const detail::Mode caller = std::exchange(scheduler.mode, detail::Mode::action);
        scheduler.alone_until = 0;
        try {
            hook();
        } catch (...) {
            scheduler.fail(std::current_exception());
        }
        scheduler.mode = caller;
    }
    /// Nothing reads or observes the element, and it may be changed: `note_change` and `announce` would do nothing.
    [[gnu::always_inline]] bool is_quiet() const {
        using detail::rarely;
        return !rarely(attention_ != detail::Attention::none) &&
               !rarely(detail::scheduler_of(*simulation_).mode == detail::Mode::condition) && !rarely(readers_.armed());
    }
    /// Runs `work`. While the element is quiet and `also` holds, it runs a copy of it that is inlined here, from which
    /// the compiler drops the tests for all that. Mark `work` and its parts always_inline.
    template <class Work>
    [[gnu::always_inline]] auto quickly_if_quiet(Work work, bool also = true) {
        if (detail::rarely(!also) || !is_quiet()) return out_of_line(work);
        return work();
    }
    /// Throws a ModelError that names this element.
    [[noreturn]] void reject(std::string_view problem, Site site) const;
    /// For a destructor, after it has let go of `user` and all others: fails the run, or ends one that is paused.
    void destroyed_in_use(Puck user) const;

private:
    friend class Simulation;
    friend class WaitingLine;
    friend class detail::Scheduler;
    friend class detail::List<Element>;
    friend class detail::LinkIterator<Element>;

    [[gnu::cold]] bool refuse_to_record(Site site) const;
    [[gnu::cold]] void tell_observers(const char* what, Puck puck, double amount) const;
    template <class Work>
    [[gnu::noinline]] static auto out_of_line(Work work) {
        return work();
    }

    Simulation* simulation_;
    detail::Attention attention_;
    detail::DelayList readers_{this};
    const char* kind_;
    std::string name_;
    Site site_;
};

}  // namespace pucksim
