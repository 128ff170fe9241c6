#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <pucksim/kernel/action.hpp>
#include <pucksim/kernel/element.hpp>
#include <pucksim/model/detail/durations.hpp>

namespace pucksim {

struct SourceOptions {
    /// The time of the first arrival. By default it comes after one gap.
    std::optional<Time> first{};
    /// Nothing arrives at this time or later.
    Time until = Time::never();
    /// How many arrive in all.
    std::int64_t count = std::numeric_limits<std::int64_t>::max();
    /// The priority and the stack size of the pucks, as in SpawnOptions.
    int priority = 0;
    std::size_t stack_size = 0;
};

/// Spawns a puck of this name at each arrival.
class Source : public Element, Action {
public:
    /// `gaps` is a Random, a distribution, a function, a constant, ArrivalRates, WeeklyRates or ArrivalTimes. `body`
    /// takes nothing, or the index of the arrival from 0. All the pucks share the one `body`.
    template <class Body>
    Source(Simulation& simulation, std::string name, const detail::Durations& gaps, Body body,
           SourceOptions options = {}, Site site = Site::here())
        : Source(simulation, std::move(name), gaps, options, site) {
        static_assert(std::is_invocable_v<Body&> || std::is_invocable_v<Body&, std::int64_t>,
                      "Source: the body must be a function that takes nothing, or the index of the arrival");
        spawner_ = new Spawner<Body>{std::move(body)};
    }

    ~Source() override;

    /// Ends the arrivals.
    void stop() { cancel(); }
    /// How many have arrived since the warm-up, as the report's `arrivals`. It can be read in a condition.
    std::int64_t count() const { return read(count_ - count_at_reset_); }

    using Element::kind;
    Site site() const override { return Element::site(); }
    void reset_statistics() override { count_at_reset_ = count_; }

private:
    // Its references are counted, so that the pucks may outlive their source.
    struct AnySpawner : boost::intrusive_ref_counter<AnySpawner, boost::thread_unsafe_counter> {
        virtual ~AnySpawner() = default;
        virtual void spawn(Simulation& simulation, const SpawnOptions& options, std::int64_t index) = 0;
    };
    template <class Body>
    struct Spawner final : AnySpawner {
        explicit Spawner(Body function) : body(std::move(function)) {}
        void spawn(Simulation& simulation, const SpawnOptions& options, std::int64_t index) override {
            simulation.spawn(options, [self = boost::intrusive_ptr<Spawner>{this}, index] { self->run(index); });
        }
        void run([[maybe_unused]] std::int64_t index) {
            if constexpr (std::is_invocable_v<Body&>)
                body();
            else
                body(index);
        }
        Body body;
    };

    Source(Simulation& simulation, std::string name, const detail::Durations& gaps, const SourceOptions& options,
           Site site);
    void fire() override;
    std::string describe() const override { return "an arrival at " + label(); }
    void schedule_arrival(Time gap);
    void summarize(Summary& summary) const override;

    boost::intrusive_ptr<AnySpawner> spawner_;
    detail::Durations::Next next_gap_;
    std::vector<std::int64_t> order_;
    SpawnOptions spawning_;
    Time until_;
    std::int64_t most_;
    std::int64_t count_ = 0;
    std::int64_t count_at_reset_ = 0;
    std::int64_t gaps_of_zero_ = 0;
    bool is_bounded_;
};

}  // namespace pucksim
