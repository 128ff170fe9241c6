#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <functional>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

class Resource;

namespace detail {
class UnitPool;
struct PooledUnit;

/// What the rules of dispatch have read from a UnitRequest.
struct RequestReads {
    /// An answer holds for the whole group, for the group's waiters of one priority, or only for one waiter.
    enum class Basis : std::uint8_t { group, priority, waiter } basis = Basis::group;
    bool group_size = false;
};

}  // namespace detail

/// How a resource's units have spent their time. The shares add up to 1, which stands for its largest capacity.
struct Usage {
    double busy;
    double idle;
    double broken;
    double off_shift;
};

/// One unit of a resource, or one server of a station: `tools.unit(3)`. A condition may read any of its state.
class ResourceUnit {
public:
    ResourceUnit(const ResourceUnit&) = delete;
    ResourceUnit& operator=(const ResourceUnit&) = delete;

    Resource& resource() const { return resource_; }
    /// Units are numbered from 1.
    int number() const { return number_; }
    /// The puck that holds the unit, even while that puck is waiting for the unit's repair.
    Puck holder() const;
    /// False while the unit is broken, even if it has a holder.
    bool busy() const;
    bool broken() const;
    /// While the resource's capacity is n, units 1 to n are on shift.
    bool on_shift() const;
    /// The time at which the unit was last released.
    Time idle_since() const { return read(idle_since_); }

    /// The type of work that the unit is set up for, which is 0 at first. A station changes the set-up automatically.
    int setup() const { return read(setup_); }
    void set_setup(int type);
    /// The number of jobs that the unit has finished since its set-up last changed.
    std::int64_t jobs_since_setup() const { return read(jobs_since_setup_); }

    /// Gives the unit a value of the model's own, such as its speed or its skills.
    template <class T>
    void set_data(T value) {
        replace_data(std::move(value));
    }
    /// It is an error if the unit has no value of exactly this type.
    template <class T>
    const T& data(Site site = Site::here()) const {
        if (const T* value = std::any_cast<T>(read(&data_))) return *value;
        reject_data(site);
    }

    /// A station's server counts as idle while it is being set up or is blocked.
    Usage usage() const;
    /// Busy time over time on shift, where overtime counts as both.
    double utilisation() const;
    std::int64_t entries() const { return read_statistic(entries_); }
    std::int64_t setups() const { return read_statistic(setups_); }
    std::int64_t failures() const { return read_statistic(failures_); }

private:
    friend class detail::UnitPool;
    friend struct detail::PooledUnit;

    ResourceUnit(Resource& resource, int number) : number_(number), resource_(resource) {}
    ~ResourceUnit() = default;

    template <class T>
    T read(T state) const {
        if (!is_on_offer_) note_read();
        return state;
    }
    /// A read of a statistic is always recorded, because a reset changes the statistic without changing the unit.
    template <class T>
    T read_statistic(T value) const {
        note_read();
        return value;
    }
    void note_read() const;
    void replace_data(std::any value);
    [[noreturn]] void reject_data(Site site) const;

    int number_;
    int setup_ = 0;
    Time idle_since_;
    std::int64_t jobs_since_setup_ = 0;
    std::int64_t entries_ = 0;
    /// True while a rule is being asked about this unit. The rule's reads of the unit are then not recorded, because
    /// the resource asks again in any case when the unit changes.
    mutable bool is_on_offer_ = false;
    Resource& resource_;
    std::int64_t setups_ = 0;
    std::int64_t failures_ = 0;
    std::any data_;
};

/// What a rule of dispatch is told about a puck that asks for a unit. A rule that reads neither `puck` nor `since`
/// gives the same answer for many waiters, so the resource asks it about only the first of them.
class UnitRequest {
public:
    int type() const { return type_; }
    int priority() const { return read(priority_, Basis::priority); }
    Puck puck() const { return read(puck_, Basis::waiter); }
    /// The time at which the puck began to wait.
    Time since() const { return read(since_, Basis::waiter); }
    /// The number of waiters, including this one, that ask for the same type, unit, number of units and batch key.
    std::int64_t group_size() const {
        reads_.group_size = true;
        return group_size_;
    }

private:
    friend class detail::UnitPool;
    using Basis = detail::RequestReads::Basis;

    explicit UnitRequest(detail::RequestReads& reads) : reads_(reads) {}
    template <class T>
    T read(T value, Basis basis) const {
        if (reads_.basis < basis) reads_.basis = basis;
        return value;
    }

    detail::RequestReads& reads_;
    Puck puck_;
    int type_ = 0;
    int priority_ = 0;
    Time since_;
    std::int64_t group_size_ = 1;
};

/// One number, or up to five that are compared in turn: `return {-job.priority, due - now()};`. The lowest goes first.
struct DispatchRank {
    template <class... Numbers>
    requires(sizeof...(Numbers) <= 5 && (std::is_constructible_v<double, Numbers> && ...))
        DispatchRank(const Numbers&... values)
        : numbers{static_cast<double>(values)...} {}

    std::array<double, 5> numbers;
};

/// Says which unit is taken when several free units are otherwise equal.
enum class UnitOrder : std::uint8_t { lowest_number, longest_idle, round_robin, least_used };

/// The rules that say which unit takes which waiter. The functions are called at the moment of dispatch. They may read
/// the model and `now()`, but must not change anything.
struct DispatchRules {
    using Rank = std::function<DispatchRank(const ResourceUnit&, const UnitRequest&)>;

    /// Says whether the unit may take the waiter. After a refusal, it is called again when anything it read changes.
    std::function<bool(const ResourceUnit&, const UnitRequest&)> may_take{};
    /// Says which waiter a unit takes. The discipline breaks ties.
    Rank rank_waiters{};
    /// Says which unit a waiter takes. Ties go to the unit that needs the shortest set-up, and then by `unit_order`.
    Rank rank_units{};
    UnitOrder unit_order = UnitOrder::lowest_number;
};

}  // namespace pucksim
