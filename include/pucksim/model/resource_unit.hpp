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
}  // namespace detail

/// Shares of a resource's unit-time, which add up to 1. The whole is its largest capacity, all the time.
struct Usage {
    double busy;
    double idle;
    double broken;
    double off_shift;
};

/// One unit of a resource, or one server of a station: `tools.unit(3)`. All of it can be read in a condition.
class ResourceUnit {
public:
    ResourceUnit(const ResourceUnit&) = delete;
    ResourceUnit& operator=(const ResourceUnit&) = delete;

    Resource& resource() const { return resource_; }
    /// From 1.
    int number() const { return number_; }
    /// The puck that has it, also while that waits for its repair.
    Puck holder() const;
    /// Whether it is in use.
    bool busy() const;
    bool broken() const;
    /// With a capacity of n, the first n units are.
    bool on_shift() const;
    /// When it was last released.
    Time idle_since() const { return read(idle_since_); }

    /// The type of work that it is set up for, at first 0. A station changes it by itself.
    int setup() const { return read(setup_); }
    void set_setup(int type);
    /// How often it has been released since that last changed.
    std::int64_t jobs_since_setup() const { return read(jobs_since_setup_); }

    /// Gives it a value of the model's own, such as its speed or its skills.
    template <class T>
    void set_data(T value) {
        replace_data(std::move(value));
    }
    /// It is an error if it has no value of exactly this type.
    template <class T>
    const T& data(Site site = Site::here()) const {
        if (const T* value = std::any_cast<T>(read(&data_))) return *value;
        reject_data(site);
    }

    /// A station's server counts as idle while it is being set up or is blocked.
    Usage usage() const;
    /// Busy time over time on shift, where overtime counts as both.
    double utilisation() const;
    std::int64_t entries() const { return read(entries_); }
    std::int64_t setups() const { return read(setups_); }
    std::int64_t failures() const { return read(failures_); }

private:
    friend class detail::UnitPool;
    friend struct detail::PooledUnit;

    ResourceUnit(Resource& resource, int number) : resource_(resource), number_(number) {}
    ~ResourceUnit() = default;

    template <class T>
    T read(T state) const {
        if (!is_on_offer_) note_read();
        return state;
    }
    void note_read() const;
    void replace_data(std::any value);
    [[noreturn]] void reject_data(Site site) const;

    Resource& resource_;
    int number_;
    int setup_ = 0;
    /// A rule is being asked about it. That is asked again anyway if the unit changes, so it need not follow it.
    mutable bool is_on_offer_ = false;
    Time idle_since_;
    std::int64_t jobs_since_setup_ = 0;
    std::int64_t entries_ = 0;
    std::int64_t setups_ = 0;
    std::int64_t failures_ = 0;
    std::any data_;
};

/// What the rules of dispatch are told of a puck that asks for a unit.
struct UnitRequest {
    Puck puck;
    int type;
    int priority;
    /// When it began to wait.
    Time since;
    /// How many wait in its group, itself included. See `DispatchRules::by_group`.
    std::int64_t group_size;
};

/// One number, or up to five that are compared in turn: `return {-job.priority, due - now()};`. The lowest goes first.
struct DispatchRank {
    template <class... Numbers>
    requires(sizeof...(Numbers) <= 5 && (std::is_constructible_v<double, Numbers> && ...))
        DispatchRank(const Numbers&... values)
        : numbers{static_cast<double>(values)...} {}

    std::array<double, 5> numbers;
};

/// Which of several free units is taken.
enum class UnitOrder : std::uint8_t { lowest_number, longest_idle, round_robin, least_used };

/// Which unit takes which waiter. The functions are asked at the moment of dispatch. They may read the model and
/// `now()`, but change nothing.
struct DispatchRules {
    using Rank = std::function<DispatchRank(const ResourceUnit&, const UnitRequest&)>;

    /// For skills. After a refusal it is asked again when anything that it read changes.
    std::function<bool(const ResourceUnit&, const UnitRequest&)> may_take{};
    /// Which waiter a unit takes. Ties go by the discipline.
    Rank rank_waiters{};
    /// Asks those two only about the first waiter of each group, so that the length of the line costs nothing. A group
    /// is the waiters that ask for the same: the type, the unit, the number of units and the key of the batch.
    bool by_group = false;
    /// Which unit a waiter takes. Ties go to the one that needs the least set-up, and then by `unit_order`.
    Rank rank_units{};
    UnitOrder unit_order = UnitOrder::lowest_number;
};

}  // namespace pucksim
