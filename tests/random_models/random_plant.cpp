// Loads that go through stations, conveyors, fleets and combiners in any order.
#include <array>

#include <pucksim/flow/combiner.hpp>
#include <pucksim/flow/conveyor.hpp>
#include <pucksim/flow/fleet.hpp>
#include <pucksim/flow/router.hpp>

#include "random_supply.hpp"

namespace pucksim::random_models {
namespace {

/// A load, where it rested last, and the element whose call it is in.
struct Journey {
    Load* load;
    const Element* at = nullptr;
    const Element* heading = nullptr;
    bool is_pulled = false;
};

class Plant {
public:
    Plant(Model& model, Dice& dice) : model_(model) {
        for (int left = dice.between(1, 3); left > 0; --left) add_station(dice);
        if (stations_.size() > 1) add_router();
        if (dice.one_in(2)) add_conveyor(dice);
        if (dice.one_in(2)) add_fleet(dice);
        if (dice.one_in(3)) add_combiner(dice.between(2, 3));
        model.steps.insert(model.steps.end(), 4, [this](Dice& own) { travel(own); });
    }

private:
    using Leg = std::function<void(Journey&, Dice&)>;

    void travel(Dice& dice) {
        Load load{{.type = dice.between(0, 1), .length = dice.one_in(4) ? 2.0 : 0, .size = dice.one_in(4) ? 2 : 1}};
        model_.note("has a load of type {}, length {} and size {}", load.type(), load.length(), load.size());
        Entry<Journey> journey{book_, {&load}};
        for (int left = dice.between(1, 4); left > 0; --left) {
            take_leg(journey, dice);
            if (dice.one_in(6)) leave(journey);
            if (dice.one_in(4)) model_.linger(dice);
        }
        model_.note("is done with its load");
    }
    void take_leg(Journey& journey, Dice& dice) {
        model_.episode(dice, [&](Dice& own) { own.pick(legs_)(journey, own); });
    }
    void leave(Journey& journey) {
        model_.note("leaves its place");
        journey.load->leave();
        journey.at = nullptr;
    }
    /// `call` is false if it gave up.
    void move(Journey& journey, const Element& to, double least_time, const std::function<bool()>& call) {
        const Time start = now();
        if (journey.at == &to) journey.at = nullptr;
        journey.heading = &to;
        const bool has_arrived = call();
        journey.heading = nullptr;
        model_.note("is through {}: {}", to.name(), has_arrived);
        if (!has_arrived) return leave(journey);
        journey.at = &to;
        model_.expect(now() >= start + least_time, to.name(), "a load is through too soon");
    }
    /// A load in a call is inside or waits outside, and it may still have its place at the element before.
    void check_loads(const Element& element, std::int64_t inside, std::int64_t outside, bool others_wait_outside) {
        int resting = 0;
        int coming = 0;
        int going = 0;
        for (const Journey* journey : book_) {
            if (journey->heading == &element) ++coming;
            if (journey->at == &element) ++(journey->heading == nullptr ? resting : going);
        }
        const int most = resting + coming + going;
        model_.expect(inside >= resting && inside <= most, element.name(), "a load is made or lost");
        model_.expect_at_rest(inside + outside >= resting + coming && (others_wait_outside || inside + outside <= most),
                              element.name(), "a load is made or lost");
    }

    void add_station(Dice& dice) {
        auto& capacity = model_.add<Capacity>(model_, dice, dice.between(1, 3));
        StationOptions options{.servers = capacity.most,
                               .output = dice.between(0, 1),
                               .discipline = Order{model_, dice}.discipline(),
                               .shifts = capacity.shifts,
                               .preempted = dice.one_in(4) ? Preempted::restart : Preempted::resume};
        if (!dice.one_in(4)) options.input = dice.between(0, 2);
        if (dice.one_in(3)) options.setup = [](int, int to) { return Time{to}; };
        auto& station = model_.add<Station>(model_.sim, model_.new_name("station"), options);
        model_.note("{}: {} servers, input {}, output {}, set-up {}, outcome {}", station.name(), options.servers,
                    options.input.value_or(-1), options.output, options.setup != nullptr,
                    static_cast<int>(options.preempted));
        capacity.govern(station, dice);
        stations_.push_back(&station);
        legs_.emplace_back([this, &station](Journey& journey, Dice& own) { process(station, journey, own); });
        model_.conditions.push_back({station.name() + " has room", [&station] { return station.has_room(); }});
        model_.checks.emplace_back([this, &station, options] { check_station(station, options); });
    }
    void process(Station& station, Journey& journey, Dice& dice) {
        Station* next = dice.one_in(5) ? dice.pick(stations_) : &station;
        const ProcessOptions options{.pull = next == &station ? nullptr : next};
        const int patience = dice.patience();
        const int time = dice.one_in(4) ? 0 : dice.time();
        model_.note("goes to {} for {}, with patience {}, pulled by {}", station.name(), time, patience,
                    options.pull != nullptr ? next->name() : "none");
        const auto call = [&](const auto& work) {
            if (patience != Dice::forever) return station.try_process_for(patience, *journey.load, work, options);
            try {
                station.process(*journey.load, work, options);
                return true;
            } catch (const ModelError& error) {
                if (std::string_view{error.what()}.find("was dropped") == std::string_view::npos) throw;
                return false;
            }
        };
        journey.is_pulled = options.pull != nullptr;
        // A hold of the puck's that is dropped cuts the work short, so there is no least time.
        move(journey, station, 0, [&] { return time > 0 ? call(time) : call([&] { model_.linger(dice); }); });
        if (options.pull != nullptr && !dice.one_in(4)) process(*next, journey, dice);
    }
    void check_station(const Station& station, const StationOptions& options) {
        const std::string& name = station.name();
        check_loads(station, station.contents(), station.waiting_to_enter(), true);
        const std::int64_t taken = station.contents() + station.booked();
        const int input = options.input.value_or(1000);
        model_.expect(taken <= input + options.servers + options.output, name, "there are more loads than places");
        model_.expect_at_rest(station.waiting() == 0 || station.free() == 0, name, "a load waits by a free server");
        model_.expect_at_rest(station.waiting_to_enter() == 0 || taken >= input + station.free(), name,
                              "a load waits outside though there is room");
        const auto awaiting_room = std::count_if(book_.begin(), book_.end(), [&](const Journey* journey) {
            return journey->heading == &station && journey->is_pulled;
        });
        model_.expect_at_rest(station.blocked() <= awaiting_room ||
                                  station.contents() - station.waiting() - station.in_use() >= options.output,
                              name, "a load blocks its server though there is room after it");
    }

    void add_router() {
        const auto& router = model_.add<Router>(model_.sim, model_.new_name("router"),
                                                std::vector<Router::Branch>{{*stations_[0], 2}, *stations_[1]});
        legs_.emplace_back([this, &router](Journey& journey, Dice& dice) {
            if (dice.one_in(2))
                return process(dice.one_in(2) ? router.by_chance() : router.shortest_queue(), journey, dice);
            const int patience = dice.patience();
            model_.note("looks for room, with patience {}", patience);
            Station* station = patience == Dice::forever ? &router.first_where(&Station::has_room)
                                                         : router.try_first_where_for(patience, &Station::has_room);
            const auto first = std::find_if(stations_.begin(), stations_.begin() + 2, std::mem_fn(&Station::has_room));
            model_.expect(station == (first == stations_.begin() + 2 ? nullptr : *first), "router", "a route is wrong");
            if (station != nullptr) process(*station, journey, dice);
        });
    }

    void add_conveyor(Dice& dice) {
        const ConveyorOptions options{.length = 1.0 * dice.between(2, 4),
                                      .speed = 1.0 * dice.between(1, 2),
                                      .accumulating = dice.one_in(2),
                                      .discipline = Order{model_, dice}.discipline()};
        auto& belt = model_.add<Conveyor>(model_.sim, model_.new_name("belt"), options);
        model_.note("{}: length {}, speed {}, accumulating {}", belt.name(), options.length, options.speed,
                    options.accumulating);
        legs_.emplace_back([this, &belt, transit = options.length / options.speed](Journey& journey, Dice& own) {
            const int patience = own.patience();
            model_.note("rides {}, with patience {}", belt.name(), patience);
            move(journey, belt, transit, [&] {
                if (patience != Dice::forever) return belt.try_convey_for(patience, *journey.load);
                belt.convey(*journey.load);
                return true;
            });
        });
        model_.upsets.emplace_back([this, &belt](Dice& own) {
            own.one_in(3) ? belt.stop() : belt.start();
            model_.note("has {} run: {}", belt.name(), belt.running());
        });
        model_.conditions.push_back({belt.name() + " has room", [&belt] { return belt.has_room(); }});
        model_.conditions.push_back({belt.name() + " blocked", [&belt] { return belt.blocked(); }});
        model_.checks.emplace_back([this, &belt, length = options.length] {
            check_loads(belt, belt.contents(), belt.waiting(), false);
            const bool has_long_load = std::any_of(book_.begin(), book_.end(), [&](const Journey* journey) {
                return journey->heading == &belt && journey->load->length() > 1;
            });
            model_.expect(static_cast<double>(belt.contents()) <= length, belt.name(), "there are too many loads");
            model_.expect_at_rest(belt.waiting() == 0 || (belt.contents() > 0 && (has_long_load || !belt.has_room())),
                                  belt.name(), "a load waits though there is room");
        });
    }

    /// A zone that other pucks seize too.
    Resource& add_zone(Dice& dice) {
        auto& capacity = model_.add<Capacity>(model_, dice, dice.between(1, 2));
        auto& zone = model_.add<Resource>(model_.sim, model_.new_name("zone"), capacity.most,
                                          ResourceOptions{.shifts = capacity.shifts});
        model_.note("{}: {} units", zone.name(), capacity.most);
        capacity.govern(zone, dice);
        model_.steps.emplace_back([this, &zone](Dice&) {
            model_.note("blocks {} for 1, with patience 2", zone.name());
            if (const Hold hold = zone.try_preempt_for(2)) wait_for(1);
        });
        model_.checks.emplace_back([this, &zone] {
            model_.expect_at_rest(zone.waiting() == 0 || zone.free() == 0, zone.name(), "a vehicle waits though free");
        });
        return zone;
    }
    /// A ring, so that there is a route between any two stops whichever paths are one-way.
    const Network& add_network(Dice& dice) {
        Resource* zone = dice.one_in(2) ? &add_zone(dice) : nullptr;
        auto& network = model_.add<Network>(model_.sim, model_.new_name("network"));
        for (Location& stop : stops_) {
            const LocationOptions options{dice.one_in(3) ? zone : nullptr};
            stop = network.add_location(model_.new_name("stop"), options);
            model_.note("  {}: in the zone {}", stop.name(), options.zone != nullptr);
        }
        Location from = stops_.back();
        for (const Location& to : stops_) {
            PathOptions options{.one_way = dice.one_in(2), .zone = dice.one_in(2) ? zone : nullptr};
            if (dice.one_in(3)) options.capacity = 1;
            const int length = dice.between(1, 2);
            network.add_path(from, to, length, options);
            model_.note("  path to {}: length {}, one way {}, lane {}, in the zone {}", to.name(), length,
                        options.one_way, options.capacity.has_value(), options.zone != nullptr);
            from = to;
        }
        return network;
    }
    void add_fleet(Dice& dice) {
        const Network& network = add_network(dice);
        const auto cost = [](const Vehicle& vehicle, const Dispatch::Request&) { return -vehicle.number(); };
        const std::array dispatches{Dispatch::nearest(), Dispatch::longest_waiting(), Dispatch::by_cost(cost)};
        const int dispatch = dice.between(0, 2);
        const int handling = dice.between(0, 1);
        FleetOptions options{.vehicles = dice.between(1, 3),
                             .home = stops_[0],
                             .capacity = dice.between(2, 3),
                             .load_time = handling,
                             .unload_time = handling,
                             .dispatch = dispatches.at(static_cast<std::size_t>(dispatch)),
                             .discipline = Order{model_, dice}.discipline()};
        if (dice.one_in(3)) options.parking = {stops_[1]};
        if (dice.one_in(4)) options.between_jobs = [this](Vehicle& vehicle) { vehicle.drive_to(stops_[2]); };
        auto& fleet = model_.add<Fleet>(model_.sim, model_.new_name("fleet"), network, options);
        model_.note("{}: {} of capacity {}, handling {}, dispatch {}, parks {}, errands {}", fleet.name(), fleet.size(),
                    options.capacity, handling, dispatch, !options.parking.empty(), options.between_jobs != nullptr);
        legs_.insert(legs_.end(), 2, [this, &fleet, &network, handling](Journey& journey, Dice& own) {
            const Location from = own.pick(stops_);
            const Location to = own.pick(stops_);
            const int patience = own.patience();
            model_.note("is carried from {} to {}, with patience {}", from.name(), to.name(), patience);
            move(journey, fleet, network.distance(from, to) + 2 * handling, [&] {
                if (patience != Dice::forever) return fleet.try_carry_for(patience, *journey.load, from, to);
                fleet.carry(*journey.load, from, to);
                return true;
            });
        });
        model_.conditions.push_back({fleet.name() + " free", [&fleet] { return fleet.free() > 0; }});
        model_.checks.emplace_back([this, &fleet, capacity = options.capacity] {
            check_loads(fleet, fleet.on_board(), fleet.ready() + fleet.claimed(), false);
            for (int number = 1; number <= fleet.size(); ++number)
                model_.expect(std::ssize(fleet.vehicle(number).loads()) <= capacity, fleet.name(), "it is overloaded");
            model_.expect_at_rest(fleet.ready() == 0 || fleet.free() == 0, fleet.name(), "a load waits by a vehicle");
        });
    }

    void add_combiner(int size) {
        auto& combiner = model_.add<Combiner>(model_.sim, model_.new_name("combiner"), size);
        legs_.emplace_back([this, &combiner, size](Journey& journey, Dice& dice) {
            const int patience = dice.patience();
            const bool alone = dice.one_in(2);
            model_.note("combines {} at {}, with patience {}, alone {}", size, combiner.name(), patience, alone);
            Load& load = *journey.load;
            journey.at = nullptr;
            const bool leads = patience == Dice::forever ? combiner.combine(load)
                               : alone                   ? combiner.try_combine_for(patience, load).leads()
                                                         : combiner.combine_within(patience, load);
            model_.note("leads {}", leads ? load.count() : 0);
            if (!leads) return;
            model_.expect(load.count() <= size, combiner.name(), "a batch is too large");
            try {
                take_leg(journey, dice);
            } catch (...) {
                load.split();  // Or losing their leader is an error for the others.
                throw;
            }
            model_.note("splits its load");
            load.split();
        });
        model_.checks.emplace_back([this, &combiner, size] {
            model_.expect_at_rest(combiner.waiting() < size, combiner.name(), "a full batch waits");
        });
    }

    Model& model_;
    std::vector<Station*> stations_;
    std::array<Location, 4> stops_;
    std::vector<Leg> legs_;
    Book<Journey> book_;
};

}  // namespace

void add_plant(Model& model, Dice& dice) { model.add<Plant>(model, dice); }

}  // namespace pucksim::random_models
