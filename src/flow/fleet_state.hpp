#pragma once

#include <boost/intrusive/set.hpp>
#include <deque>
#include <list>

#include <pucksim/flow/fleet.hpp>

#include "bookkeeping.hpp"
#include "road_map.hpp"

namespace pucksim {
namespace detail {

/// Candidates for dispatch, in one order over all and at each location.
template <class Candidate>
class Candidates {
public:
    struct Node : Ranked {
        Candidate* candidate;
    };
    struct Listing {
        Node overall;
        Node local;
        std::size_t location = 0;
        bool listed = false;
    };

    explicit Candidates(std::size_t locations) : at_(locations) {}

    void add(Candidate& candidate, std::size_t location, std::int64_t rank, std::int64_t order) {
        Listing& listing = candidate.listing;
        for (Node* node : {&listing.overall, &listing.local}) {
            node->candidate = &candidate;
            node->rank = rank;
            node->order = order;
        }
        all_.insert(listing.overall);
        at_[location].insert(listing.local);
        listing.location = location;
        listing.listed = true;
        ++count_;
    }
    /// Does nothing if it is not listed.
    void remove(Candidate& candidate) {
        Listing& listing = candidate.listing;
        if (!std::exchange(listing.listed, false)) return;
        all_.remove(listing.overall);
        at_[listing.location].remove(listing.local);
        --count_;
    }

    std::int64_t count() const { return count_; }
    const RankedList<Node>& all() const { return all_; }
    Candidate* first() const { return all_.empty() ? nullptr : all_.front().candidate; }
    Candidate* first_at(std::size_t location) const {
        return at_[location].empty() ? nullptr : at_[location].front().candidate;
    }
    /// Among the equally near, the first.
    Candidate* nearest(const RoadMap::Routes& routes) const {
        Candidate* best = nullptr;
        for (const std::size_t location : routes.nearest_first) {
            if (best != nullptr && routes.distances[location] > routes.distances[best->listing.location]) break;
            Candidate* here = first_at(location);
            if (here != nullptr && (best == nullptr || here->listing.local.before(best->listing.local))) best = here;
        }
        return best;
    }
    /// Null if all costs are infinite.
    template <class Cost>
    Candidate* cheapest(Cost cost_of) const {
        Candidate* best = nullptr;
        double lowest = std::numeric_limits<double>::infinity();
        for (const Node& node : all_) {
            if (const double cost = cost_of(*node.candidate); cost < lowest) {
                lowest = cost;
                best = node.candidate;
            }
        }
        return best;
    }

private:
    RankedList<Node> all_;
    std::deque<RankedList<Node>> at_;
    std::int64_t count_ = 0;
};

}  // namespace detail

/// A load's time on a vehicle.
struct Fleet::Trip final : detail::Stay,
                           boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
    struct Destination {
        using type = std::size_t;
        const type& operator()(const Trip& trip) const { return trip.to; }
    };

    ~Trip() override;

    std::size_t to = 0;
    int size = 0;
    Car* car = nullptr;
    std::list<Trip*>::iterator seat;
    /// Null unless its puck waits to be unloaded.
    LineWait* ride = nullptr;
    bool unloaded = false;
};

/// A load's wait for a vehicle. It is listed as ready unless one is coming for it.
struct Fleet::Pickup final : LineWait {
    Pickup(State& owner, Trip& journey, const Dispatch::Request& asked, std::size_t origin);

    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    void insert() override;
    void erase() override;
    void look_again() override;

    State& state;
    Trip& trip;
    Dispatch::Request request;
    std::size_t from;
    Car* car = nullptr;
    detail::Candidates<Pickup>::Listing listing;
};

/// A vehicle has a puck only while it has something to do. All its state is here, so a new puck can take over.
struct Fleet::Car final : Vehicle {
    enum Activity : std::size_t { idle, fetching, handling, carrying, blocked, parking, between_jobs };

    Car(State& owner, int ordinal, std::size_t home) : state(owner), own_number(ordinal), at(home) {}

    int number() const override { return own_number; }
    Location location() const override;
    bool moving() const override;
    std::vector<Puck> loads() const override;
    void run_errand(Location destination, Site site) override;

    void wake();
    void drive();
    bool take_step();
    void finish_broken_step(Site site);
    void finish_job();
    void travel_towards(std::size_t destination, Activity purpose, Site site);
    void cover_next_leg(Site site);
    bool enter_zone_here(Site site);
    void move_into(Resource* next_zone, Resource* next_lane, Site site);
    Hold wait_for_room(Resource* place, Site site);
    void spend(detail::Delay delay);
    void stop_for(Activity reason);
    void load(Pickup& pickup);
    void unload(Trip& trip);
    void set_activity(Activity next);
    void set_moving(bool now_moving);

    State& state;
    int own_number;
    std::size_t at;
    Puck driver;
    Activity activity = idle;
    bool is_moving = false;
    /// It has loaded or unloaded here, and not left yet.
    bool at_stop = false;
    bool has_worked = false;
    bool on_errand = false;
    Time busy_until;
    /// The path that it has chosen, until it is on it.
    const detail::RoadMap::Leg* next_leg = nullptr;
    Activity leg_purpose = idle;
    Hold zone;
    Hold lane;
    Pickup* claim = nullptr;
    /// In order of loading, and the same by destination.
    std::list<Trip*> trips;
    boost::intrusive::multiset<Trip, boost::intrusive::key_of_value<Trip::Destination>> deliveries;
    int space_used = 0;
    /// The load that is being unloaded, until it has left, and the driver's wait for that.
    Trip* leaving = nullptr;
    Wait* hand_over = nullptr;
    detail::Candidates<Car>::Listing listing;
};

struct Fleet::State {
    State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings);

    /// Throws unless a vehicle can get there from home and back, which puts every stop in reach of every other.
    std::size_t stop_at(Location location, Site site) const;
    void check_route(std::size_t from, std::size_t to, const char* whose, Site site) const;
    double cost(const Car& car, const Pickup& pickup) const;
    void find_car_for(Pickup& pickup);
    void find_load_for(Car& car);
    Pickup* load_to_add(const Car& car) const;
    void match(Car& car, Pickup& pickup);
    void take_off(Trip& trip);
    std::size_t parking_near(std::size_t location);

    Fleet& fleet;
    std::shared_ptr<detail::RoadMap> map;
    FleetOptions options;
    std::size_t home;
    detail::Durations::Next load_time;
    detail::Durations::Next unload_time;
    std::vector<std::size_t> parking;
    std::deque<Car> cars;
    detail::Candidates<Car> free_cars;
    detail::Candidates<Pickup> ready_loads;
    std::int64_t times_freed = 0;
    bool closing = false;

    std::int64_t claimed = 0;
    std::int64_t delivered = 0;
    double distance = 0;
    detail::QuietLine pickups;
    detail::QuietLine riders;
    detail::Contents contents;
    detail::TimeSplit split;
};

}  // namespace pucksim
