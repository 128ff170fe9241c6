#include <pucksim/kernel/control.hpp>

#include <pucksim/stats/time_weighted.hpp>

namespace pucksim::detail {
namespace {

class NamedControl final : public Element {
public:
    NamedControl(Simulation& simulation, std::string name, std::optional<double> value, Site site)
        : Element(simulation, "control", std::move(name), site), history_(clock().ticks(), 0) {
        if (value) record(value);
        reset_statistics();
    }

    void record(std::optional<double> value) {
        if (ended()) return;
        value_ = value.value_or(std::numeric_limits<double>::quiet_NaN());
        // Such a value has no mean, so the control is left out of the report.
        measurable_ = measurable_ && std::isfinite(value_);
        if (measurable_) history_.set(clock().ticks(), value_);
        announce("set", simulation().active_puck(), value_);
    }
    void reset_statistics() override { history_.reset(clock().ticks()); }

private:
    void summarize(Summary& summary) const override {
        if (!measurable_ || std::isnan(value_)) return;
        const Statistics statistics = history_.statistics(clock().ticks(), Time::ticks_per_unit);
        summary.add("value", value_);
        summary.add("mean", statistics.mean());
        summary.add("min", statistics.min());
        summary.add("max", statistics.max());
    }

    TimeWeighted history_;
    double value_ = std::numeric_limits<double>::quiet_NaN();
    bool measurable_ = true;
};

}  // namespace

ControlBase::ControlBase(Simulation& simulation, std::string name, std::optional<double> value, Site site)
    : DelayList(new NamedControl(simulation, std::move(name), value, site)) {}

void ControlBase::record(std::optional<double> value) const { static_cast<NamedControl*>(owner())->record(value); }

void ControlBase::dispose() { delete owner(); }

}  // namespace pucksim::detail
