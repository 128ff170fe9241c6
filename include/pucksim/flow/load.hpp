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
    /// On a conveyor. 0 means the conveyor's `item_length`.
    double length = 0;
    /// How much of a vehicle's capacity it takes.
    int size = 1;
};

/// The thing that a puck has served, conveyed and carried. It keeps its place on a station, a conveyor or a vehicle
/// until the next one takes it, it is told to `leave`, or it is destroyed.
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
    /// The number of the server that has it, or had it last, at a station whose servers are told apart.
    int server(Site site = Site::here()) const;
    /// For an operation that turns it into something else. A set-up that has begun is not changed.
    void set_type(int type) { options_.type = type; }

    /// Gives up its place, if it has one.
    void leave();
    /// Lets the loads that a Combiner last joined to this one go their own ways. Destroying it lets all go.
    void split();

private:
    friend class Combiner;
    friend class Conveyor;
    friend class Fleet;
    friend class Station;

    /// Or it would wait for itself.
    inline void leave_if_at(const Element& element);
    inline void rest_at(detail::OwnedStay<> stay);

    LoadOptions options_;
    int server_ = 0;
    detail::OwnedStay<> stay_;
    /// Room that is kept for it at the station that pulls it.
    detail::OwnedStay<> booking_;
    std::shared_ptr<detail::Batch> batch_;
};

}  // namespace pucksim
