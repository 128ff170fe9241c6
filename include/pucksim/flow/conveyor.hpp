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
    /// For loads that have no length of their own.
    double item_length = 1;
    /// While a load waits at the end, those behind close up. Otherwise the whole belt stands.
    bool accumulating = true;
    /// Of the line at its start.
    Discipline discipline{};
};

/// Moves loads from its start to its end, in order, in `length / speed` unless they are held up.
class Conveyor : public Element {
public:
    /// Where a load is on it.
    struct Place {
        Puck puck;
        /// From the start of the belt.
        double front;
        double length;
    };

    Conveyor(Simulation& simulation, std::string name, const ConveyorOptions& options, Site site = Site::here());
    ~Conveyor() override;

    /// Waits for room at the start, and rides to the end. The load stays there, in the way of those behind.
    void convey(Load& load, Site site = Site::here()) {
        static_cast<void>(try_convey_for({Time::never(), site}, load));
    }
    /// False if it did not get on in time.
    [[nodiscard]] bool try_convey_for(Delay patience, Load& load);

    /// Each does nothing if the belt is already so.
    void stop() { set_running(false); }
    void start() { set_running(true); }
    /// Takes effect at once, for the loads that are on it too. A belt that stands still keeps it for when it starts.
    void set_speed(double speed, Site site = Site::here());

    double length() const;
    bool accumulating() const;
    /// For drawing it: every load, from the end back to the start. This cannot be read in a condition.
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
