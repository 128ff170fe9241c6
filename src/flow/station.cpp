#include <pucksim/flow/station.hpp>

#include <fmt/format.h>

#include <pucksim/kernel/condition.hpp>

#include "station_state.hpp"

namespace pucksim {

struct Station::Entry final : LineWait {
    Entry(State& owner, Visit& visitor)
        : LineWait(owner.entrance, owner.entrance.order), state(owner), visit(visitor) {}

    std::string describe() const override { return "room at " + LineWait::describe(); }
    void list_obstacles(Obstacles& obstacles) const override {
        if (state.impatient_in_buffer > 0) return;
        obstacles.elements.push_back(&state.station);
        for (const detail::Stay& booking : state.bookings) obstacles.pucks.push_back(booking.puck);
    }

    State& state;
    Visit& visit;
};

// These functions are inlined, so that the compiler can drop the tests of a phase that is known at the call.

[[gnu::always_inline]] inline void Station::State::count_server(const Visit& visit, Visit::Phase phase, int change,
                                                                bool keeps_server) {
    if (phase == Visit::setting_up) setting_up.add(change);
    if (Visit::is_stuck(phase)) blocked.add(change);
    if (phase != Visit::setting_up && !Visit::is_stuck(phase)) return;
    if (keeps_server && visit.server.unit_number() != 0) [[unlikely]]
        station.hold_up(visit.server, change > 0);
    const Happened delay = phase == Visit::setting_up ? Happened::set_up : Happened::block;
    station.announce(change > 0 ? delay : Happened::work, visit.puck);
}

[[gnu::always_inline]] inline void Station::State::count(const Visit& visit, Visit::Phase phase, int change,
                                                         bool keeps_server) {
    in_phase[phase] += change;
    if (phase == Visit::queued && visit.is_impatient) impatient_in_buffer += change;
    if (!visit.is_lost) count_server(visit, phase, change, keeps_server);
}

[[gnu::always_inline]] inline void Station::State::set_phase(Visit& visit, Visit::Phase phase) {
    const Visit::Phase before = std::exchange(visit.phase, phase);
    if (before == phase) return;
    if (before == Visit::blocking) visit.turn.unlink();
    if (phase == Visit::blocking) {
        visit.turn.visit = &visit;
        blocked_loads.push_back(visit.turn);
    }
    if (station.ended()) return;
    station.note_change();
    const bool keeps_server = phase != Visit::outside && phase != Visit::done;
    count(visit, before, -1, keeps_server);
    count(visit, phase, 1, keeps_server);
}

[[gnu::always_inline]] inline void Station::State::give_up_server(Visit& visit, Visit::Phase next) {
    const bool was_seated = Visit::is_seated(visit.phase);
    if (visit.shares) [[unlikely]]
        leave_batch(visit);
    set_phase(visit, next);
    if (!was_seated) return;
    is_releasing = true;
    visit.server.release();
    is_releasing = false;
}

[[gnu::always_inline]] inline void Station::State::finish(Visit& visit) {
    detail::assume(visit.phase == Visit::working);
    if (in_phase[Visit::done] < output)
        give_up_server(visit, Visit::done);
    else
        set_phase(visit, Visit::blocking);
    admit_waiting();
}

[[gnu::always_inline]] inline void Station::State::vacate(Visit& visit) {
    visit.phase == Visit::expected ? detail::Stays::remove(visit) : contents.remove(visit, station.clock_of_run());
    visit.phase == Visit::done ? set_phase(visit, Visit::outside) : give_up_server(visit, Visit::outside);
    if (station.ended()) return;
    if (!blocked_loads.empty()) fill_output();
    admit_waiting();
}

[[gnu::always_inline]] inline detail::OwnedStay<Station::Visit> Station::State::begin_visit(Puck puck) {
    detail::OwnedStay<Visit> visit{spare_count > 0 ? spare_visits[--spare_count] : new Visit};
    visit->puck = puck;
    visit->at_rest = visit->is_lost = visit->shares = false;
    detail::assume(visit->phase == Visit::outside);
    return visit;
}

[[gnu::always_inline]] inline void Station::State::set_terms(Visit& visit, const Load& load,
                                                             const ProcessOptions& options, Site site) {
    const BatchOptions& batch = options.batch;
    visit.shares = batch.least != 1 || (batch.most != 0 && batch.most != 1);
    if (visit.shares) ask_for_batch(visit, options, site);
    station.set_terms(visit.server, {.type = load.type(), .unit = options.server, .pieces = options.pieces},
                      visit.shares, site);
}

void Station::Visit::end() {
    if (element == nullptr) return Stay::end();
    State& state = *static_cast<Station*>(element)->state_;
    state.vacate(*this);
    server.release();
    if (state.spare_count == state.spare_visits.size()) return Stay::end();
    state.spare_visits[state.spare_count++] = this;
}

void Station::Visit::Server::on_preemption_change() {
    visit.is_lost = is_evicted();
    static_cast<Station*>(resource())->state_->count_server(visit, visit.phase, visit.is_lost ? -1 : 1, true);
}

Station::Station(Simulation& simulation, std::string name, StationOptions options, Site site)
    : Resource(simulation, "station", std::move(name), options.servers,
               {.discipline = options.discipline,
                .numbered = options.numbered || options.setup,
                .dispatch = options.dispatch,
                .preempted = options.preempted,
                .shifts = options.shifts,
                .roster = std::move(options.roster)},
               site) {
    if (const int least = std::min(options.input.value_or(0), options.output); least < 0)
        reject(fmt::format("a buffer cannot have {} places", least), site);
    if (options.preempted == Preempted::drop)
        reject("it cannot drop a load. Use Preempted::resume or restart, or interrupt the puck", site);
    if (options.setup) set_setup_time(options.setup);
    state_ = std::make_unique<State>(*this, std::move(options));
    if (state_->input) attach(*state_, true);
}

Station::~Station() {
    if (state_->input) static_cast<detail::Attachment&>(*state_).unlink();
    const Puck booker = state_->bookings.dismiss();
    for (detail::Stay& stay : state_->contents.stays())
        if (auto& visit = static_cast<Visit&>(stay); std::exchange(visit.shares, false)) visit.share->leave_ring();
    const Puck visitor = state_->contents.dismiss();
    state_->entrance.report_dismissed(visitor ? visitor : booker);
}

[[gnu::always_inline]] inline bool Station::visit(Delay patience, Load& load, const detail::Work& work,
                                                  const ProcessOptions* options) {
    const Puck puck = simulation().begin_wait(patience.site(), patience.time());
    Station* pull = options != nullptr ? options->pull : nullptr;
    if (pull == this) reject("it cannot pull from itself. Name the next station", work.site);
    if (ended()) return false;
    State& state = *state_;
    const Time asked = clock();
    load.leave_if_at(*this);

    detail::OwnedStay<> stay = std::move(load.booking_);
    if (!stay || stay->element != this) {
        stay = state.begin_visit(puck);
        if (!state.admit_at_once() && !state.wait_for_room(static_cast<Visit&>(*stay), patience.time())) return false;
    }
    auto& visit = static_cast<Visit&>(*stay);
    visit.puck = puck;
    visit.at_rest = false;
    load.stay_.reset();
    if (visit.phase == Visit::expected) detail::Stays::remove(visit);
    state.contents.add(visit, clock());
    visit.is_impatient = patience.time() != Time::never();
    state.set_phase(visit, Visit::queued);

    while (true) {
        options != nullptr ? state.set_terms(visit, load, *options, work.site) : visit.server.forget_terms();
        const bool is_batch = options != nullptr && visit.shares;
        const Time left = visit.is_impatient ? std::max(Time{}, patience.time() - (clock() - asked)) : Time::never();
        seize_into(visit.server, {left, patience.site()}, 1);
        if (!is_batch) break;
        visit.share->cancel();
        if (!visit.share->leader) break;
        if (!state.ride(visit, work.site)) {
            if (ended() || std::uncaught_exceptions() > 0) return false;
            continue;
        }
        load.server_ = visit.share->server_number;
        load.rest_at(std::move(stay));
        return true;
    }
    if (!visit.server) return false;
    load.server_ = visit.server.unit_number();
    visit.is_lost = visit.server.is_evicted();
    detail::assume(visit.phase == Visit::queued);
    pull != nullptr ? state.set_phase(visit, Visit::awaiting_room) : state.set_phase(visit, Visit::working);
    state.admit_waiting();

    detail::OwnedStay<Visit> booking;
    if (pull != nullptr) {
        booking = pull->state_->begin_visit(puck);
        if (!pull->state_->book(*booking, work.site)) return false;
        booking->at_rest = true;
    }
    if (options != nullptr && state.setup && !state.set_up(visit, load.type(), work.site)) return false;
    state.set_phase(visit, Visit::working);
    const bool is_done =
        work.function ? work_through(std::cref(work.function), work.site) : work_for({work.time, work.site});
    if (!is_done || ended()) return false;

    state.completed.add();
    if (visit.server.unit_number() != 0) load.server_ = visit.server.unit_number();
    detail::assume(options != nullptr || !visit.shares);
    if (visit.shares) state.finish_batch(visit);
    state.finish(visit);
    load.booking_ = std::move(booking);
    load.rest_at(std::move(stay));
    return true;
}

bool Station::try_process_for(Delay patience, Load& load, const detail::Work& work) {
    static constexpr ProcessOptions usual;
    return state_->tells_types ? try_process_for(patience, load, work, usual) : visit(patience, load, work, nullptr);
}

[[gnu::noinline]] bool Station::try_process_for(Delay patience, Load& load, const detail::Work& work,
                                                const ProcessOptions& options) {
    return visit(patience, load, work, &options);
}

void Station::reject_unfinished(Site site) const {
    if (ended() || std::uncaught_exceptions() > 0) return;
    reject(
        "another hold of this puck was dropped, so the work was not done, and this call cannot fail. Use "
        "try_process_for, with Time::never() for no time-out, or test hold.work() in the function",
        site);
}

Station::State::State(Station& owner, StationOptions settings)
    : Action(owner.simulation()),
      station(owner),
      input(settings.input),
      output(settings.output),
      entrance(owner, std::move(settings.discipline), LineKind::entry),
      contents(owner),
      setup(std::move(settings.setup)),
      tells_types(setup || settings.dispatch.may_take || settings.dispatch.rank_waiters ||
                  settings.dispatch.rank_units) {}

Station::State::~State() {
    while (spare_count > 0) delete spare_visits[--spare_count];
}

bool Station::State::has_room() const {
    if (!input) return true;
    const int unseated = in_phase[Visit::expected] + in_phase[Visit::queued];
    // A load that has lost its server still takes up a place.
    const std::int64_t placed = contents.count() + in_phase[Visit::expected] - in_phase[Visit::done] - riders;
    return unseated - station.free() < *input && placed - station.most_units() < *input;
}

bool Station::State::enter_if_room() {
    if (!entrance.order.empty() || !has_room()) return false;
    entrance.pass(station.simulation().active_puck());
    return true;
}

bool Station::State::book(Visit& visit, Site site) {
    station.simulation().begin_wait(site);
    if (!admit_at_once()) return wait_for_room(visit, Time::never());
    keep_room_for(visit);
    return true;
}

bool Station::State::wait_for_room(Visit& visit, Time patience) {
    Entry entry{*this, visit};
    entry.join();
    return entry.block_for(patience);
}

void Station::State::keep_room_for(Visit& visit) {
    bookings.add(visit, station);
    set_phase(visit, Visit::expected);
}

void Station::State::admit_those_that_fit() {
    while (!entrance.order.empty() && has_room()) {
        auto& entry = static_cast<Entry&>(entrance.order.front());
        keep_room_for(entry.visit);
        entry.serve();
    }
}

bool Station::State::set_up(Visit& visit, int type, Site site) {
    // After a preemption the load may have another server, so the unit is looked up each time.
    const auto has_server = [&] {
        if (visit.server.is_evicted()) wait_until([&] { return !visit.server.preempted(); }, site);
        return visit.server && !visit.server.preempted();
    };
    if (!has_server()) return false;
    const int present_type = station.unit_of(visit.server).setup();
    if (present_type == type) return true;
    set_phase(visit, Visit::setting_up);
    const Delay length{setup(present_type, type), site};
    setups.add();
    if (!work_for(length) || !has_server()) return false;
    station.unit_of(visit.server).set_setup(type);
    return true;
}

void Station::State::change_phase(Visit& visit, Visit::Phase phase) { set_phase(visit, phase); }

void Station::State::finish_mate(Visit& visit) { finish(visit); }

void Station::State::fill_output() {
    while (in_phase[Visit::done] < output && !blocked_loads.empty())
        give_up_server(*blocked_loads.front().visit, Visit::done);
}

void Station::State::on_use_change() {
    if (!is_releasing && !pending() && !entrance.order.empty() && has_room()) schedule_in(Time{});
}

}  // namespace pucksim
