#pragma once

#include <functional>
#include <optional>

#include <pucksim/kernel/scope.hpp>
#include <pucksim/model/detail/durations.hpp>
#include <pucksim/model/resource.hpp>

namespace pucksim {

/// Which time counts towards the next failure.
enum class Wear {
    clock,  ///< All of it, from the end of the last repair.
    busy,   ///< The time in use, added up over the units.
};

struct BreakdownOptions {
    Wear wear = Wear::clock;
    /// How many units a failure takes out.
    int units = Outage::all_units;
    /// Under `Cut::finish` the repair begins when the jobs in progress are done.
    Cut cut = Cut::evict;
    /// Of the puck that runs a repair function.
    int priority = 0;
};

/// Makes a resource fail and be repaired, again and again. A resource may have several, one for each kind of failure.
class Breakdowns final : detail::Attachment, Action {
public:
    /// `uptime` and `repair_time` are each a Random, a distribution, a function or a constant.
    Breakdowns(Resource& machine, const detail::Durations& uptime, const detail::Durations& repair_time,
               BreakdownOptions options = {}, Site site = Site::here());

    /// `repair` runs as a puck, so it can wait for a repairer. The resource is back when it returns.
    template <class Repair>
    requires std::is_void_v<std::invoke_result_t<Repair&>> Breakdowns(Resource& machine,
                                                                      const detail::Durations& uptime, Repair repair,
                                                                      BreakdownOptions options = {},
                                                                      Site site = Site::here())
        : Breakdowns(machine, uptime, options, site) {
        repair_ = std::move(repair);
    }
    ~Breakdowns() override;

private:
    Breakdowns(Resource& machine, const detail::Durations& uptime, BreakdownOptions options, Site site);
    void fire() override;
    std::string describe() const override;
    bool needed() const override { return false; }
    bool may_wake_anyone() const override;
    Site site() const override { return site_; }
    void add_to(detail::Outlook& outlook) const override;
    void begin_uptime();
    void begin_repair();
    void end_repair();

    BreakdownOptions options_;
    Site site_;
    detail::Durations::Next next_uptime_;
    detail::Durations::Next next_repair_time_;
    std::function<void()> repair_;
    detail::WearLimit wear_;
    bool is_under_repair_ = false;
    Puck repairer_;
    std::optional<Outage> outage_;
    Scope repairs_;
};

}  // namespace pucksim
