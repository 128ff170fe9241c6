#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

class Resource;
class ResourceUnit;

namespace detail {
class ResourceWait;
class JointWait;
class WatchedHold;
class Crews;
class BatchClaim;
class Matcher;
class UnitPool;
struct Outlook;
}  // namespace detail

/// What becomes of a puck's `wait_for` when its units are taken from it.
enum class Preempted : std::uint8_t {
    resume,   ///< Its clock stands still until the units are back.
    restart,  ///< It begins again when the units are back.
    drop,     ///< It ends at once, and the units are lost. Use `Hold::work` to learn of that.
};

/// What a request asks for at a resource whose units have an identity.
struct SeizeOptions {
    /// The kind of work. The request gets a unit that is set up for this type, if such a unit is free.
    std::optional<int> type{};
    /// The number of the only unit that will do, or 0 for any.
    int unit = 0;
    /// What the job counts for under `Wear::count`.
    int pieces = 1;
    int units = 1;
};

/// Units of a Resource, released when this is destroyed. It tests false if it holds nothing. It can be moved, and then
/// belongs to the puck that has it as a local, an argument or a capture.
class [[nodiscard]] Hold : Waiter {
public:
    Hold() {}  // NOLINT(modernize-use-equals-default): as for Ranked.
    Hold(Hold&& other) noexcept { take_over(other); }
    Hold& operator=(Hold&& other) noexcept {
        if (this != &other) {
            release();
            take_over(other);
        }
        return *this;
    }
    ~Hold() {
        if (state_ >= State::queued) give_up(true);
    }

    /// True also while it is preempted, if the units will come back.
    explicit operator bool() const& { return state_ == State::held || state_ == State::evicted; }
    template <class Unnamed = void>
    explicit operator bool() const&& {
        static_assert(detail::is_allowed<Unnamed>,
                      "this hold has no name, so its units are released at once. Write: if (auto hold = "
                      "bed.try_seize_for(10))");
        return false;
    }
    /// These three say why it holds nothing, if the reason is not a time-out or a release.
    bool balked() const { return state_ == State::balked; }
    bool pushed_out() const { return state_ == State::pushed_out; }
    bool dropped() const { return watched_state() == State::dropped; }
    /// Whether it is waiting to have its units back. This and `dropped` can be read in a condition.
    bool preempted() const { return watched_state() == State::evicted || is_stalled(); }

    int units() const { return *this ? wanted_ : 0; }
    /// Null for a default hold.
    Resource* resource() const { return resource_; }
    /// Which unit it has, from 1, at a resource with the option `numbered`. It may have another after a preemption.
    int number(Site site = Site::here()) const;
    std::vector<int> numbers(Site site = Site::here()) const;
    /// The unit with that number.
    ResourceUnit& unit(Site site = Site::here()) const;

    /// Does nothing if nothing is held.
    void release() {
        if (state_ >= State::queued) give_up(false);
    }
    /// Gives back some of the units.
    void release(int count, Site site = Site::here());
    /// Waits as `wait_for` does, and returns whether the work was done. It returns false if nothing is held, or if any
    /// hold of the puck is dropped meanwhile.
    [[nodiscard]] bool work(Delay duration);
    /// Overrides the resource's option `preempted`.
    void when_preempted(Preempted outcome) { outcome_ = outcome; }
    /// Says whose work a preemption stops. Call it for a hold that is shared, or is passed on by a pointer.
    void hand_to(Puck puck);

private:
    friend class Breakdowns;
    friend class Holds;
    friend class Resource;
    friend class ResourceUnit;
    friend class detail::BatchClaim;
    friend class detail::Matcher;
    friend class detail::UnitPool;
    friend class detail::ResourceWait;
    friend class detail::JointWait;
    friend class detail::WatchedHold;
    friend class detail::Crews;
    friend struct detail::Outlook;
    friend class detail::LinkIterator<Hold>;
    friend class RankedList<Hold>;

    /// In the last four states the hold is in a list of the resource. A `joint` claim belongs to a `seize_all`: the
    /// resource's line counts it, but it is ranked in a Combination.
    enum class State : std::uint8_t { empty, balked, pushed_out, dropped, queued, joint, held, evicted };

    /// Records a preemption that stopped no work, since `puck_` was waiting for something else or had finished. The
    /// hold may then really belong to another puck. It is `settled` once the model has called `hand_to`.
    enum class Doubt : std::uint8_t { none, settled, owner_waited, owner_finished };

    void set_terms(const SeizeOptions& options, bool wants_batch = false) {
        terms = {options.type.value_or(0), options.unit, options.pieces,
                 options.type.has_value(), wants_batch,  nullptr};
        has_terms_ = true;
    }
    /// Whether it keeps a unit that has failed, and waits for the repair.
    bool is_stalled() const { return state_ == State::held && taken_ < wanted_; }
    bool is_waiting() const { return state_ == State::queued || state_ == State::joint; }
    State watched_state() const;
    /// Walks the numbers of its units: 0 gives the first, and the last gives 0.
    int number_after(int number, Site site) const;
    void take_over(Hold& other);
    void follow_move_to(const void* place);
    void give_up(bool is_destroyed);
    void change_owner(Puck puck);
    void note_preemption();
    void check_owner(bool is_destroyed) const;

    Resource* resource_ = nullptr;
    Puck puck_;
    int wanted_ = 0;
    int taken_ = 0;
    int priority_ = 0;
    int first_number_ = 0;
    /// Its order among the holders, which it keeps through a preemption.
    std::int64_t seniority_ = 0;
    State state_ = State::empty;
    Preempted outcome_ = Preempted::resume;
    bool preempts_ = false;
    Doubt doubt_ = Doubt::none;
    /// Its last change of owner came from a move, which the next move may undo.
    bool is_borrowed_ = false;
    /// This object is a WatchedHold.
    bool is_watched_ = false;
    /// Its `terms` are set.
    bool has_terms_ = false;
    /// Its call can fail, so it may be pushed out of the line.
    bool may_fail_ = false;
};

namespace detail {

/// A hold that is told when its units are taken away, and when they are back.
class WatchedHold : public Hold {
public:
    WatchedHold() { is_watched_ = true; }

    static void tell(Hold& hold) {
        if (hold.is_watched_) static_cast<WatchedHold&>(hold).on_preemption_change();
    }

    /// The same as `preempted()`, but it does not note a read for conditions.
    bool is_evicted() const { return state_ == State::evicted || is_stalled(); }
    /// 0 if units have no numbers.
    int unit_number() const { return first_number_; }
    /// Is called only for a hold that asks for a batch.
    virtual BatchClaim& batch() const = 0;
    void forget_terms() { has_terms_ = false; }
    void take_over_from(Hold& other, Puck owner) {
        other.hand_to(owner);
        Hold::operator=(std::move(other));
    }

protected:
    ~WatchedHold() = default;
    /// Is called in the middle of a change to the resource, so it may only update counts.
    virtual void on_preemption_change() = 0;
};

}  // namespace detail

}  // namespace pucksim
