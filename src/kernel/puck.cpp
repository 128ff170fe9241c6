#include <pucksim/kernel/puck.hpp>

#include <fmt/format.h>
#include <boost/core/demangle.hpp>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/this_puck.hpp>

#include "internals.hpp"

namespace pucksim {

using detail::Event;
using detail::Record;

namespace {

class Suspension final : public Wait {
public:
    explicit Suspension(Simulation& simulation) : Wait(simulation) { withdraw(); }
    std::string describe() const override { return "reactivation"; }
    bool is_dormant() const override { return pending(); }
    void withdraw() override {
        if (Record& record = *detail::Scheduler::alive(puck()); record.has_extras) record.extras().readers.wake();
    }
};

class Joining final : public detail::ConditionWait {
public:
    template <class Condition>
    Joining(detail::Scheduler& scheduler, Condition& condition, Puck target)
        : ConditionWait(scheduler, condition), target_(target) {}
    std::string describe() const override { return target_.label() + " to finish"; }
    void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(target_); }

private:
    Puck target_;
};

void note_read(Record* record) {
    if (record != nullptr && record->scheduler->mode == detail::Mode::condition) record->extras().readers.note_read();
}

bool is_in_wait_for(const Record& record) {
    return record.wait == nullptr && record.place == Event::Place::future && record.delay >= 0;
}

}  // namespace

Wait* Record::pending_wait() const { return wait != nullptr && wait->pending() ? wait : nullptr; }
bool Record::is_paused() const { return has_extras && rarely_needed->paused_delay; }

PuckState Record::state() const {
    if (place == Place::chain) return PuckState::ready;
    if (pending_wait() != nullptr) return wait->is_dormant() ? PuckState::dormant : PuckState::condition_delayed;
    return place == Place::future || is_paused() ? PuckState::time_delayed : PuckState::active;
}

std::string_view to_string(PuckState state) {
    constexpr std::string_view names[] = {"active",  "ready",   "time-delayed", "condition-delayed",
                                          "dormant", "finished"};
    return names[static_cast<int>(state)];
}

Record* Puck::alive() const { return record_ != nullptr && record_->id == id_ && id_ != 0 ? record_ : nullptr; }

std::string_view Puck::name() const { return alive() ? record_->name : ""; }
std::string Puck::label() const {
    return id_ == 0 ? "nobody"
                    : std::string{alive() ? name() : "puck"}.append("#").append(fmt::format_int{id_}.c_str());
}
Site Puck::site() const { return alive() ? record_->site : Site{}; }

int Puck::priority() const {
    note_read(alive());
    return alive() ? record_->priority : 0;
}

PuckState Puck::state(Site site) const {
    if (record_ != nullptr && record_->scheduler->mode == detail::Mode::condition)
        record_->scheduler->read_now_in_test(
            "a puck's state() is not followed inside a condition. Use finished() or dormant()", site);
    return alive() ? record_->state() : PuckState::finished;
}

bool Puck::finished() const {
    note_read(alive());
    return alive() == nullptr;
}

bool Puck::dormant() const {
    note_read(alive());
    return alive() && record_->state() == PuckState::dormant;
}

std::string Puck::waiting_for() const {
    if (!alive()) return {};
    if (const Wait* wait = record_->wait) {
        if (!wait->pending()) return record_->place == Event::Place::chain ? "its turn" : "";
        if (wait->time_out() == nullptr) return wait->describe();
        const Time deadline = Time::from_ticks(record_->scheduler->now) + wait->time_out()->remaining();
        return fmt::format("{}, until time {}", wait->describe(),
                           time_and_date(record_->scheduler->simulation, deadline));
    }
    if (record_->is_paused()) return record_->extras().pausers.front()->label() + ", which was taken from it";
    if (record_->place == Event::Place::future)
        return "time " + time_and_date(record_->scheduler->simulation, Time::from_ticks(record_->rank));
    if (record_->place != Event::Place::chain) return {};
    return record_->rank >= Event::first_rank(Stage::settle) ? "all others to settle" : "its turn";
}

void Puck::set_priority(int priority, Site site) const {
    detail::forbid_in_condition("a change of priority", site);
    if (!alive() || record_->priority == priority) return;
    detail::Scheduler& scheduler = *record_->scheduler;
    record_->priority = priority;
    if (record_->has_extras) record_->extras().readers.wake();
    scheduler.tell([this](Observer& observer) { observer.on_priority(*this); });
    if (record_->place == Event::Place::chain && record_->rank > Event::first_rank(Stage::normal)) {
        if (record_->rank >= Event::first_rank(Stage::settle)) record_->stage = Stage::settle;
        scheduler.unschedule(*record_);
        scheduler.make_ready(*record_);
        record_->stage = Stage::normal;
    }
    if (record_->pending_wait() != nullptr && !scheduler.halted) record_->wait->on_priority_change();
    if (!alive() || !record_->has_extras || scheduler.halted) return;
    for (const Element* pauser : std::vector{record_->extras().pausers})
        const_cast<Element*>(pauser)->on_priority_change(*this);
}

void Puck::reactivate(Site site) const {
    detail::forbid_in_condition("a reactivation", site);
    if (record_ != nullptr && record_->scheduler->ended) return;
    if (const PuckState found = state(); found != PuckState::dormant)
        throw_model_error(fmt::format("{} cannot be reactivated: it is {}, not dormant. Test dormant() first, or use "
                                      "interrupt() to end another kind of wait",
                                      label(), to_string(found)),
                          site);
    record_->wait->grant();
    if (record_->has_extras) record_->extras().readers.wake();
}

bool Puck::interrupt(std::string cause, Site site) const {
    detail::forbid_in_condition("an interrupt", site);
    if (!alive()) return false;
    if (!record_->cancelled) record_->scheduler->interrupt(*record_, std::move(cause));
    return true;
}

void Puck::cancel(Site site) const {
    detail::forbid_in_condition("a cancellation", site);
    if (!alive()) return;
    detail::Scheduler& scheduler = *record_->scheduler;
    const bool caller_was_cancelled = scheduler.active->cancelled;
    scheduler.cancel(*record_, false);
    // The caller has cancelled itself, or has cancelled the puck that owns the caller's Scope.
    if (scheduler.mode == detail::Mode::puck && scheduler.active->cancelled && !caller_was_cancelled)
        scheduler.deliver(*scheduler.active, 0);
}

void Puck::join(Site site) const { static_cast<void>(try_join_for({Time::never(), site})); }

bool Puck::try_join_for(Delay patience) const {
    detail::Scheduler& scheduler = detail::current_scheduler(patience.site());
    if (scheduler.simulation.begin_wait(patience.site(), patience.time()) == *this)
        throw_model_error("a puck cannot join itself, as it would wait for ever", patience.site());
    auto has_finished = [target = *this] { return target.finished(); };
    return detail::is_true_now(scheduler, has_finished) ||
           Joining{scheduler, has_finished, *this}.block_for(patience.time());
}

std::any& Puck::data_slot(Site site) const {
    if (!alive()) throw_model_error(label() + " has finished, and its data went with it. Test finished() first", site);
    note_read(record_);
    return record_->extras().data;
}

void Puck::replace_data(std::any value, Site site) const {
    data_slot(site) = std::move(value);
    record_->extras().readers.note_change();
}

void Puck::throw_wrong_data(const std::type_info& wanted, Site site) const {
    const std::any& data = data_slot(site);
    throw_model_error(fmt::format("{} has no data of type {}: {}", label(), boost::core::demangle(wanted.name()),
                                  data.has_value() ? "its data is of type " + boost::core::demangle(data.type().name())
                                                   : "call set_data first"),
                      site);
}

void Puck::pause_delays(const Element& by) const {
    if (!alive()) return;
    record_->extras().pausers.push_back(&by);
    record_->scheduler->flag(*record_);
    detail::tell_followers(*record_);
    if (!is_in_wait_for(*record_)) return;
    record_->extras().paused_delay = record_->rank - record_->scheduler->now;
    record_->scheduler->unschedule(*record_);
}

void Puck::resume_delays(const Element& by, bool restart) const {
    if (!alive()) return;
    detail::Extras& extras = record_->extras();
    const auto pause = std::find(extras.pausers.rbegin(), extras.pausers.rend(), &by);
    if (pause == extras.pausers.rend()) return;
    extras.pausers.erase(std::next(pause).base());
    if (restart && extras.paused_delay) extras.paused_delay = record_->delay;
    if (!extras.pausers.empty()) return;
    detail::refresh_disturbed(*record_);
    if (const auto left = std::exchange(extras.paused_delay, std::nullopt))
        record_->scheduler->schedule(*record_, record_->scheduler->time_after(*left, record_->site));
}

std::vector<const Element*> Puck::paused_by() const {
    return alive() && record_->is_paused() ? record_->extras().pausers : std::vector<const Element*>{};
}

void Puck::cut_delay_short() const {
    if (!alive() || !(is_in_wait_for(*record_) || record_->is_paused())) return;
    record_->delay_was_cut = true;
    record_->scheduler->disturb(*record_);
}

void Puck::move_to_background() const {
    if (alive() && !record_->in_background) record_->scheduler->move_to_background(*record_);
}

Puck this_puck(Site site) {
    const Puck puck = this_simulation(site).active_puck();
    if (!puck)
        throw_model_error("this_puck() was called outside a puck. Call it from a function that was given to spawn",
                          site);
    return puck;
}

void suspend(Site site) {
    Simulation& simulation = this_simulation(site);
    simulation.begin_wait(site);
    Suspension{simulation}.block();
}

bool suspend_for(Delay patience) {
    Simulation& simulation = this_simulation(patience.site());
    simulation.begin_wait(patience.site(), patience.time());
    return Suspension{simulation}.block_for(patience.time());
}

}  // namespace pucksim
