#pragma once

#include <memory>
#include <vector>

#include <pucksim/kernel/element.hpp>

namespace pucksim {

namespace detail {

/// One load's time in one element. Destroying it takes the load out.
struct Stay : Link {
    Stay() = default;
    Stay(const Stay&) = delete;
    Stay& operator=(const Stay&) = delete;
    virtual ~Stay() = default;

    /// Null until the load is in, and once the element is gone.
    Element* element = nullptr;
    Puck puck;
    Time since;
    /// The call that brought it here has returned, so its puck no longer needs the element.
    bool at_rest = false;
};

struct Batch;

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
    void set_type(int type) { options_.type = type; }

    /// Gives up its place, if it has one.
    void leave() { stay_.reset(); }
    /// Lets the loads that a Combiner last joined to this one go their own ways. Destroying it lets all go.
    void split();

private:
    friend class Combiner;
    friend class Conveyor;
    friend class Fleet;
    friend class Station;

    /// Or it would wait for itself.
    void leave_if_at(const Element& element) {
        if (stay_ && stay_->element == &element) leave();
    }
    void rest_at(std::unique_ptr<detail::Stay> stay) {
        stay->at_rest = true;
        stay_ = std::move(stay);
    }

    LoadOptions options_;
    std::unique_ptr<detail::Stay> stay_;
    /// Room that is kept for it at the station that pulls it.
    std::unique_ptr<detail::Stay> booking_;
    std::vector<std::shared_ptr<detail::Batch>> batches_;
};

}  // namespace pucksim
