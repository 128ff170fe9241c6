#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

struct ConveyorOptions {
    double length = 0;
    double speed = 1;
    /// The length of loads that have no length of their own.
    double item_length = 1;
    /// If true, the other loads close up behind a load that waits at the end. If false, the whole belt stands still.
    bool accumulating = true;
    /// The order of the line of loads that wait to get on.
    Discipline discipline{};
};

/// Moves loads from its start to its end, in order, in `length / speed` unless they are held up.
class Conveyor : public Element {
public:
    /// Where a load is on the belt.
    struct Place {
        Puck puck;
        /// The distance from the start of the belt to the front of the load.
        double front;
        double length;
    };

    Conveyor(Simulation& simulation, std::string name, const ConveyorOptions& options, Site site = Site::here());
    ~Conveyor() override;

    /// Waits for room at the start, and returns when the load is at the end. The load stays there, in the way of the
    /// loads behind, until it moves on.
    void convey(Load& load, Site site = Site::here()) {
        static_cast<void>(try_convey_for({Time::never(), site}, load));
    }
    /// Returns false if the load did not get on in time.
    [[nodiscard]] bool try_convey_for(Delay patience, Load& load);

    /// Stopping a stopped belt, or starting a running one, does nothing.
    void stop() { set_running(false); }
    void start() { set_running(true); }
    /// Takes effect at once, also for the loads on the belt. A stopped belt will start at the new speed.
    void set_speed(double speed, Site site = Site::here());

    double length() const;
    bool accumulating() const;
    /// The place of every load, from the end back to the start. This cannot be read in a condition.
    std::vector<Place> items(Site site = Site::here()) const;

    double speed() const;
    bool running() const;
    /// Whether a load of `item_length` could get on now.
    bool has_room() const;
    /// Whether a load is at the end.
    bool blocked() const;
    std::int64_t contents() const;
    std::int64_t waiting() const;
    Waits waits() const;
    /// The mean share of its length that loads take up.
    double utilisation() const;

    std::vector<Puck> holders() const override;
    bool may_free_itself() const override;
    std::vector<PuckGroup> groups() const override;

private:
    struct Item;
    struct Boarding;
    struct Ride;
    struct State;

    void set_running(bool running);
    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
