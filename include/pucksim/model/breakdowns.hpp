#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <pucksim/kernel/scope.hpp>
#include <pucksim/model/detail/durations.hpp>
#include <pucksim/model/resource.hpp>

namespace pucksim {

/// What counts towards the next failure.
enum class Wear {
    clock,     ///< All time, from the end of the last repair.
    busy,      ///< The time in use, added up over the units.
    count,     ///< The pieces of the jobs that are done. A job has one, unless it says otherwise.
    calendar,  ///< All time, from when the last failure was due, as for a service every week.
};

struct BreakdownOptions {
    Wear wear = Wear::clock;
    /// How many units a failure takes out.
    int units = Outage::all_units;
    /// Under `Cut::finish` the repair begins when the jobs in progress are done.
    Cut cut = Cut::evict;
    /// The priority of the puck that runs a repair function.
    int priority = 0;
    /// Each unit wears and fails by itself. Its holder keeps it, and waits for the repair.
    bool each_unit = false;
    /// The time to the first failure, in place of an ordinary uptime. With `each_unit`, each unit draws its own.
    std::optional<detail::Durations> first{};
};

/// Makes a resource fail and be repaired, again and again. A resource may have several, one for each kind of failure.
class Breakdowns final : detail::Attachment {
public:
    /// `uptime` and `repair_time` are each a Random, a distribution, a function or a constant.
    Breakdowns(Resource& machine, const detail::Durations& uptime, const detail::Durations& repair_time,
               BreakdownOptions options = {}, Site site = Site::here())
        : Breakdowns(machine, uptime, repair_time, nullptr, std::move(options), site) {}

    /// `repair` runs as a puck, so it can wait for a repairer. The resource is back when it returns.
    template <class Repair>
    requires std::is_void_v<std::invoke_result_t<Repair&>> Breakdowns(Resource& machine,
                                                                      const detail::Durations& uptime, Repair repair,
                                                                      BreakdownOptions options = {},
                                                                      Site site = Site::here())
        : Breakdowns(
              machine, uptime, std::nullopt, [repair = std::move(repair)](ResourceUnit*) mutable { repair(); },
              std::move(options), site) {}

    /// `repair` is given the unit that failed. This implies `each_unit`.
    template <class Repair>
    requires(!std::invocable<Repair&> && !Distribution<Repair> &&
             std::is_void_v<std::invoke_result_t<Repair&, ResourceUnit&>>)
        Breakdowns(Resource& machine, const detail::Durations& uptime, Repair repair, BreakdownOptions options = {},
                   Site site = Site::here())
        : Breakdowns(
              machine, uptime, std::nullopt,
              [repair = std::move(repair)](ResourceUnit* unit) mutable { repair(*unit); },
              for_each_unit(std::move(options)), site) {}

    Breakdowns(const Breakdowns&) = delete;
    Breakdowns& operator=(const Breakdowns&) = delete;
    ~Breakdowns();

private:
    class Cycle;

    Breakdowns(Resource& machine, detail::Durations uptime, std::optional<detail::Durations> repair_time,
               std::function<void(ResourceUnit*)> repair, BreakdownOptions options, Site site);
    static BreakdownOptions for_each_unit(BreakdownOptions options) {
        options.each_unit = true;
        return options;
    }
    void on_more_units() override;
    void add_to(detail::Outlook& outlook) const override;

    BreakdownOptions options_;
    Site site_;
    detail::Durations uptime_;
    std::optional<detail::Durations> repair_time_;
    std::function<void(ResourceUnit*)> repair_;
    std::string uptime_stream_;
    std::string repair_stream_;
    detail::Durations::Next next_first_;
    /// One cycle for the whole resource, or one for each unit.
    std::vector<std::unique_ptr<Cycle>> cycles_;
    Scope repairs_;
};

}  // namespace pucksim
