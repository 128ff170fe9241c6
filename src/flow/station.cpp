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
        obstacles.elements.push_back(&state.station);
        for (const Puck booker : state.bookings.pucks()) obstacles.pucks.push_back(booker);
        for (const detail::Stay& stay : state.contents.stays())
            if (const auto& inside = static_cast<const Visit&>(stay);
                inside.phase == Visit::queued && inside.is_impatient)
                obstacles.pucks.push_back(inside.puck);
    }

    State& state;
    Visit& visit;
};

Station::Visit::~Visit() {
    if (element != nullptr) static_cast<Station*>(element)->state_->vacate(*this);
}

Station::Station(Simulation& simulation, std::string name, StationOptions options, Site site)
    : Resource(simulation, "station", std::move(name), options.servers,
               {.discipline = options.discipline,
                .numbered = options.setup != nullptr,
                .preempted = options.preempted,
                .shifts = options.shifts},
               site) {
    if (const int least = std::min(options.input.value_or(0), options.output); least < 0)
        reject(fmt::format("a buffer cannot have {} places", least), site);
    if (options.preempted == Preempted::drop)
        reject("it cannot drop a load. Use Preempted::resume or restart, or interrupt the puck", site);
    state_ = std::make_unique<State>(*this, std::move(options));
    attach(*state_);
}

Station::~Station() {
    static_cast<detail::Attachment&>(*state_).unlink();
    const Puck booker = state_->bookings.dismiss();
    const Puck visitor = state_->contents.dismiss();
    state_->entrance.report_dismissed(visitor ? visitor : booker);
}

bool Station::try_process_for(detail::Delay patience, Load& load, const detail::Work& work, ProcessOptions options) {
    const Puck puck = simulation().begin_wait(patience.site(), patience.time());
    if (options.pull == this) reject("it cannot pull from itself. Name the next station", work.site);
    if (ended()) return false;
    State& state = *state_;
    const Time asked = clock();
    load.leave_if_at(*this);

    std::unique_ptr<detail::Stay> stay = std::move(load.booking_);
    if (!stay || stay->element != this) {
        stay = std::make_unique<Visit>(puck);
        if (!state.book(static_cast<Visit&>(*stay), patience)) return false;
    }
    auto& visit = static_cast<Visit&>(*stay);
    visit.puck = puck;
    visit.at_rest = false;
    load.leave();
    state.bookings.remove(visit, false);
    state.contents.add(visit);
    state.set_phase(visit, Visit::queued);

    const Time left = patience.time() == Time::never() ? Time::never() : patience.time() - (clock() - asked);
    visit.is_impatient = left != Time::never();
    visit.server = try_seize_for({left, patience.site()});
    if (!visit.server) return false;
    state.set_phase(visit, options.pull != nullptr ? Visit::awaiting_room : Visit::working);
    state.admit_waiting();

    std::unique_ptr<Visit> booking;
    if (options.pull != nullptr) {
        booking = std::make_unique<Visit>(puck);
        if (!options.pull->state_->book(*booking, {Time::never(), work.site})) return false;
        booking->at_rest = true;
    }
    if (state.options.setup) state.set_up(visit, load.type(), work.site);
    state.set_phase(visit, Visit::working);
    work.function ? work.function() : wait_for({work.time, work.site});
    if (ended()) return false;

    ++state.completed;
    state.set_phase(visit, Visit::blocking);
    state.fill_output();
    load.booking_ = std::move(booking);
    load.rest_at(std::move(stay));
    return true;
}

Station::State::State(Station& owner, StationOptions settings)
    : Action(owner.simulation()),
      station(owner),
      options(std::move(settings)),
      entrance(owner, options.discipline),
      bookings(owner),
      contents(owner),
      manned(owner.clock().ticks(), owner.free()),
      setting_up(owner.clock().ticks(), 0),
      blocked(owner.clock().ticks(), 0) {}

bool Station::State::has_room() const {
    return !options.input || in_phase[Visit::expected] + in_phase[Visit::queued] - station.free() < *options.input;
}

bool Station::State::book(Visit& visit, detail::Delay patience) {
    station.simulation().begin_wait(patience.site(), patience.time());
    if (entrance.order.empty() && has_room()) {
        if (options.input) entrance.record_no_wait();
        bookings.add(visit);
        set_phase(visit, Visit::expected);
        return true;
    }
    Entry entry{*this, visit};
    entry.join();
    return entry.block_for(patience.time());
}

void Station::State::admit_waiting() {
    while (!entrance.order.empty() && has_room()) {
        auto& entry = static_cast<Entry&>(entrance.order.front());
        bookings.add(entry.visit);
        set_phase(entry.visit, Visit::expected);
        entry.serve();
    }
}

void Station::State::set_phase(Visit& visit, Visit::Phase phase) {
    if (visit.holds_up_server()) held_up.remove(visit);
    const Visit::Phase before = std::exchange(visit.phase, phase);
    if (visit.holds_up_server()) {
        visit.rank = phase == Visit::blocking ? 0 : 1;
        visit.order = ++phase_changes;
        held_up.insert(visit);
        some_lack_servers = some_lack_servers || visit.server.preempted();
    }
    if (station.ended()) return;
    station.note_change();
    --in_phase[before];
    ++in_phase[phase];
    record_held_up();
}

void Station::State::set_up(Visit& visit, int type, Site site) {
    // Only a server that it has now has a number, and after a preemption that may be another.
    const auto has_server = [&] {
        wait_until([&] { return !visit.server.preempted(); }, site);
        return visit.server && !visit.server.preempted();
    };
    if (!has_server()) return;
    const int present_type = set_up_for[visit.server.number(site)];
    if (present_type == type) return;
    const detail::Delay length{options.setup(present_type, type), site};
    set_phase(visit, Visit::setting_up);
    ++setups;
    wait_for(length);
    if (has_server()) set_up_for[visit.server.number(site)] = type;
}

void Station::State::fill_output() {
    while (in_phase[Visit::blocking] > 0 && in_phase[Visit::done] < options.output) {
        auto& visit = static_cast<Visit&>(held_up.front());
        set_phase(visit, Visit::done);
        visit.server.release();
    }
}

void Station::State::vacate(Visit& visit) {
    (visit.phase == Visit::expected ? bookings : contents).remove(visit, station.ended());
    set_phase(visit, Visit::outside);
    visit.server.release();
    if (station.ended()) return;
    fill_output();
    admit_waiting();
}

void Station::State::record_held_up() {
    int servers_setting_up = in_phase[Visit::setting_up];
    int servers_blocked = in_phase[Visit::blocking] + in_phase[Visit::awaiting_room];
    // A load whose server is broken or off shift holds up none.
    const bool has_preempted = std::exchange(preemptions_seen, station.preemptions()) != station.preemptions();
    if (std::exchange(some_lack_servers, false) || has_preempted) {
        for (const Ranked& node : held_up) {
            const auto& visit = static_cast<const Visit&>(node);
            if (!visit.server.preempted()) continue;
            some_lack_servers = true;
            --(visit.phase == Visit::setting_up ? servers_setting_up : servers_blocked);
        }
    }
    setting_up.set_count(station.clock().ticks(), servers_setting_up);
    blocked.set_count(station.clock().ticks(), servers_blocked);
}

void Station::State::on_use_change() {
    manned.set_count(station.clock().ticks(), station.in_use() + station.free());
    if (!pending() && (!entrance.order.empty() || !held_up.empty())) schedule_in(Time{});
}

void Station::State::fire() {
    station.note_change();
    record_held_up();
    admit_waiting();
}

}  // namespace pucksim
