#include <pucksim/flow/conveyor.hpp>

#include <fmt/format.h>

#include "belt.hpp"
#include "bookkeeping.hpp"

namespace pucksim {
namespace {

/// A length in the same exact fractions as times, so that ten items of 0.1 fill a length of 1.
std::int64_t exact_length(double length) { return Time{length}.ticks(); }

}  // namespace

struct Conveyor::Item final : detail::Stay, detail::Belt::Piece {
    ~Item() override;

    std::int64_t space = 0;
    /// The puck's wait for the end of the belt. Null once the item is there.
    LineWait* ride = nullptr;
};

/// As an Action, this fires when an item next reaches the end or clears the start.
struct Conveyor::State final : Action {
    enum Status : std::size_t { starved, busy, backed_up, stopped };

    State(Conveyor& owner, const ConveyorOptions& settings)
        : Action(owner.simulation()),
          conveyor(owner),
          options(settings),
          belt(travel_ticks(settings.length), settings.accumulating),
          whole_space(exact_length(settings.length)),
          moved_at(owner.clock()),
          entrance(owner, settings.discipline),
          riders(owner),
          contents(owner),
          space_history(owner),
          split(owner, {"starved_share", "busy_share", "blocked_share", "stopped_share"}, 1) {}

    std::int64_t travel_ticks(double length) const {
        return std::max<std::int64_t>(1, Time{length / options.speed}.ticks());
    }
    /// How long and how far the belt has run since its items were last moved.
    std::int64_t unrecorded_ticks() const { return running ? (conveyor.clock() - moved_at).ticks() : 0; }
    std::int64_t unrecorded_run() const { return gearing.distance_in(unrecorded_ticks()); }
    bool fits(std::int64_t space) const {
        return space <= whole_space - space_history.count() &&
               belt.clearance() + std::min(unrecorded_run(), belt.free_run()) >= 0;
    }
    Item* item_at_end() const {
        detail::Belt::Piece* head = belt.head();
        return head != nullptr && head->gap <= unrecorded_run() ? static_cast<Item*>(head) : nullptr;
    }

    /// Every change is made between these two calls. `catch_up` moves the items to where they are now. `carry_on` wakes
    /// the pucks that can go on, and schedules the next event.
    void catch_up();
    void carry_on();

    void put_on(Item& item);
    void take_off(Item& item);
    void schedule_next_event();

    void fire() override {
        catch_up();
        carry_on();
    }
    std::string describe() const override {
        return fmt::format("a load reaching the end or clearing the start of {}", conveyor.label());
    }
    Site site() const override { return conveyor.site(); }

    Conveyor& conveyor;
    ConveyorOptions options;
    detail::Belt belt;
    std::int64_t whole_space;
    Time moved_at;
    double speed = options.speed;
    detail::Gearing gearing;
    bool running = true;
    Status status = starved;
    detail::OrderedLine entrance;
    detail::Riders riders;
    detail::Contents contents;
    LevelAccumulator space_history;
    detail::TimeSplit split;
};

struct Conveyor::Boarding final : LineWait {
    Boarding(State& owner, Item& boarder)
        : LineWait(owner.entrance, owner.entrance.order), state(owner), item(boarder) {}

    std::string describe() const override { return "room on " + LineWait::describe(); }
    void list_obstacles(Obstacles& obstacles) const override { obstacles.elements.push_back(&state.conveyor); }
    void look_again() override {
        if (!state.conveyor.ended()) state.fire();
    }

    State& state;
    Item& item;
};

struct Conveyor::Ride final : LineWait {
    Ride(State& owner, Item& rider) : LineWait(owner.riders, owner.riders.order), state(owner), item(rider) {
        item.ride = this;
    }

    std::string describe() const override { return "the end of " + LineWait::describe(); }
    void list_obstacles(Obstacles& obstacles) const override {
        const Item* head = state.item_at_end();
        if (head != nullptr && head != &item) obstacles.pucks.push_back(head->puck);
    }
    bool ends_by_itself() const override { return state.conveyor.read(state.pending()); }
    void look_again() override {
        if (!pending()) item.ride = nullptr;
    }

    State& state;
    Item& item;
};

Conveyor::Item::~Item() {
    if (element != nullptr) static_cast<Conveyor*>(element)->state_->take_off(*this);
}

void Conveyor::State::catch_up() {
    conveyor.note_change();
    belt.advance(gearing.run_for(unrecorded_ticks()));
    moved_at = conveyor.clock();
}

void Conveyor::State::carry_on() {
    Item* arrived = item_at_end();
    if (arrived != nullptr && arrived->ride != nullptr) std::exchange(arrived->ride, nullptr)->serve();
    if (!entrance.order.empty()) {
        if (auto& first = static_cast<Boarding&>(entrance.order.front()); fits(first.item.space)) {
            first.serve();
            put_on(first.item);
        }
    }
    const Status before = std::exchange(status, contents.count() > 0 ? busy : starved);
    if (arrived != nullptr) status = backed_up;
    if (!running) status = stopped;
    split.move(before, status);
    schedule_next_event();
}

void Conveyor::State::schedule_next_event() {
    constexpr std::int64_t none = Time::never().ticks();
    std::int64_t distance = none;
    if (const detail::Belt::Piece* head = belt.head(); running && head != nullptr) {
        if (head->gap > 0) distance = head->gap;
        if (const std::int64_t overhang = -belt.clearance(); overhang > 0 && overhang <= belt.free_run())
            distance = std::min(distance, overhang);
    }
    if (distance == none)
        cancel();
    else if (const std::int64_t ticks = gearing.ticks_for(distance); !pending() || remaining().ticks() != ticks)
        schedule_in({Time::from_ticks(ticks), site()});
}

void Conveyor::State::put_on(Item& item) {
    belt.put_on(item);
    contents.add(item, moved_at);
    space_history.add(item.space);
    conveyor.announce(Happened::seize, item.puck);
}

void Conveyor::State::take_off(Item& item) {
    contents.remove(item, conveyor.clock_of_run());
    if (conveyor.ended()) return belt.take_off(item);
    catch_up();
    belt.take_off(item);
    space_history.add(-item.space);
    conveyor.announce(Happened::release, item.puck);
    carry_on();
}

Conveyor::Conveyor(Simulation& simulation, std::string name, const ConveyorOptions& options, Site site)
    : Element(simulation, "conveyor", std::move(name), site) {
    detail::require_positive(label(), "its length", options.length, site);
    detail::require_positive(label(), "its speed", options.speed, site);
    detail::require_positive(label(), "its item_length", options.item_length, site);
    if (std::max(options.length, options.length / options.speed) > 1e9)
        reject("its length and the time to travel it must be at most 1e9. Choose larger units", site);
    for (const double length : {options.length, options.item_length}) {
        detail::require_resolved(label(), "the length", length, site);
        detail::require_resolved(label(), "the time of travel", length / options.speed, site);
    }
    state_ = std::make_unique<State>(*this, options);
}

Conveyor::~Conveyor() { state_->riders.report_dismissed(state_->contents.dismiss()); }

bool Conveyor::try_convey_for(Delay patience, Load& load) {
    const Puck puck = simulation().begin_wait(patience.site(), patience.time());
    State& state = *state_;
    const double length = load.length() > 0 ? load.length() : state.options.item_length;
    if (Time{std::min(length, 2e9)} > state.options.length)
        reject(fmt::format("a load of length {} is longer than the conveyor, which is {}. Shorten the load or the "
                           "option item_length",
                           length, state.options.length),
               patience.site());
    if (detail::RoundingWatch::distorts(length) || detail::RoundingWatch::distorts(length / state.options.speed))
        reject(detail::RoundingWatch::complaint("the length, or the time to pass, of a load of", length),
               patience.site());
    if (ended()) return false;
    load.leave_if_at(*this);

    detail::OwnedStay<Item> item{new Item{}};
    item->puck = puck;
    item->length = state.travel_ticks(length);
    item->space = exact_length(length);
    state.catch_up();
    if (state.entrance.order.empty() && state.fits(item->space)) {
        state.entrance.record_no_wait();
        state.put_on(*item);
        state.carry_on();
    } else {
        Boarding boarding{state, *item};
        boarding.join();
        state.carry_on();
        if (!boarding.block_for(patience.time())) return false;
    }
    load.leave();
    Ride ride{state, *item};
    ride.join();
    if (!ride.block()) return false;
    load.rest_at(std::move(item));
    return true;
}

void Conveyor::set_running(bool running) {
    if (ended() || running == state_->running) return;
    state_->catch_up();
    state_->running = running;
    announce(running ? Happened::start : Happened::stop);
    state_->carry_on();
}

void Conveyor::set_speed(double speed, Site site) {
    State& state = *state_;
    if (speed == 0) reject("its speed must be above 0. To halt it, call stop()", site);
    detail::require_positive(label(), "its speed", speed, site);
    const double first = state.options.speed;
    if (state.options.length / speed > 1e9 || std::max(speed / first, first / speed) > 1e6)
        reject(fmt::format("a speed of {} is out of range. It must be within a factor of 1e6 of the first, {}, and the "
                           "time to travel the belt at most 1e9",
                           speed, first),
               site);
    detail::require_resolved(label(), "the time of travel", state.options.length / speed, site);
    if (ended() || speed == state.speed) return;
    state.catch_up();
    state.speed = speed;
    state.gearing = {speed, first};
    announce(Happened::set, speed);
    state.carry_on();
}

std::vector<Conveyor::Place> Conveyor::items(Site site) const {
    refuse_clock_in_condition("a condition cannot follow items(), which move all the time", site);
    const State& state = *state_;
    std::vector<Place> places;
    state.belt.look_ahead(
        ended() ? 0 : state.unrecorded_run(), [&](const detail::Belt::Piece& piece, std::int64_t front) {
            const auto& item = static_cast<const Item&>(piece);
            places.push_back(
                {item.puck, double{Time::from_ticks(front)} * state.options.speed, Time::from_ticks(item.space)});
        });
    return places;
}

double Conveyor::length() const { return state_->options.length; }
bool Conveyor::accumulating() const { return state_->options.accumulating; }
double Conveyor::speed() const { return read(state_->speed); }
bool Conveyor::running() const { return read(state_->running); }
bool Conveyor::has_room() const {
    const double item_length = state_->options.item_length;
    return waiting() == 0 && item_length <= state_->options.length && state_->fits(exact_length(item_length));
}
bool Conveyor::blocked() const {
    return read(ended() ? state_->status == State::backed_up : state_->item_at_end() != nullptr);
}
std::int64_t Conveyor::contents() const { return read(state_->contents.count()); }
std::int64_t Conveyor::waiting() const { return read(state_->entrance.length()); }
Waits Conveyor::waits() const { return read(state_->entrance.waits()); }
double Conveyor::utilisation() const {
    return read(state_->space_history.mean()) / static_cast<double>(state_->whole_space);
}

std::vector<Puck> Conveyor::holders() const { return read(state_->contents.pucks()); }
bool Conveyor::may_free_itself() const { return state_->pending() || !state_->running; }
std::vector<Element::PuckGroup> Conveyor::groups() const {
    return {{"waiting to get on", state_->entrance.pucks()}, {"on board", state_->contents.pucks()}};
}

void Conveyor::summarize(Summary& summary) const {
    summary.add("utilisation", utilisation());
    state_->split.summarize(summary);
    state_->contents.summarize(summary);
    state_->entrance.summarize(summary);
}

}  // namespace pucksim
