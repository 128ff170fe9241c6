#pragma once

#include <memory>

#include <pucksim/kernel/element.hpp>

namespace pucksim {

namespace detail {
struct Batch;
struct Stay;
struct EndStay {
    void operator()(Stay* stay) const;
};
template <class Kind = Stay>
using OwnedStay = std::unique_ptr<Kind, EndStay>;
}  // namespace detail

struct LoadOptions {
    /// A change of type costs a station a set-up.
    int type = 0;
    /// The room that the load takes on a conveyor. 0 means the conveyor's `item_length`.
    double length = 0;
    /// How much of a vehicle's capacity the load takes.
    int size = 1;
};

/// A physical thing, such as a part or a pallet, that a puck sends through stations, conveyors and vehicles. A load
/// keeps its place in one of those until the next one takes it, `leave` is called, or the load is destroyed.
class Load {
public:
    explicit Load(const LoadOptions& options = {}, Site site = Site::here());
    Load(const Load&) = delete;
    Load& operator=(const Load&) = delete;
    ~Load();

    int type() const { return options_.type; }
    double length() const { return options_.length; }
    int size() const { return options_.size; }
    /// How many loads a Combiner last joined into this one, itself included.
    int count() const;
    /// The number of the server that has the load, or had it last, at a station with numbered servers.
    int server(Site site = Site::here()) const;
    /// For an operation that turns the load into something else. A set-up that has begun is not changed.
    void set_type(int type) { options_.type = type; }

    /// Gives up the load's place, if it has one.
    void leave();
    /// Lets the loads that a Combiner last joined to this one go on separately. Destroying the load does so for
    /// every batch that it leads.
    void split();

private:
    friend class Combiner;
    friend class Conveyor;
    friend class Fleet;
    friend class Station;

    /// A load that returns to the element that it is at must leave first, or it could wait for its own place.
    inline void leave_if_at(const Element& element);
    inline void rest_at(detail::OwnedStay<> stay);

    LoadOptions options_;
    int server_ = 0;
    detail::OwnedStay<> stay_;
    /// Room that is kept for the load at the station that pulls it.
    detail::OwnedStay<> booking_;
    std::shared_ptr<detail::Batch> batch_;
};

}  // namespace pucksim
