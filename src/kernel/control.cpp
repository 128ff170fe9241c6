#include <pucksim/kernel/control.hpp>

#include <fmt/format.h>

#include <pucksim/kernel/accumulators.hpp>

namespace pucksim::detail {
namespace {

class NamedControl final : public Element {
public:
    NamedControl(Simulation& simulation, std::string name, Reading value, Site site)
        : Element(simulation, "control", std::move(name), site) {
        if (value.number || value.text != nullptr) record(value);
        reset_statistics();
    }

    void record(Reading value) {
        if (ended()) return;
        if (value.text != nullptr) text_ = '"' + *value.text + '"';
        value_ = value.number.value_or(std::numeric_limits<double>::quiet_NaN());
        // A value that is not a finite number has no mean, so the control is left out of the report.
        measurable_ = measurable_ && std::isfinite(value_);
        if (measurable_) history_.set(value_);
        announce(Happened::set, value_);
    }
    std::string value_text() const override { return std::isnan(value_) ? text_ : fmt::to_string(value_); }

private:
    void summarize(Summary& summary) const override {
        if (!measurable_ || std::isnan(value_)) return;
        const Statistics statistics = history_.statistics();
        summary.add("value", value_);
        summary.add({"mean", Metric::Role::mean_level}, statistics.mean());
        summary.add("min", statistics.min());
        summary.add("max", statistics.max());
    }

    LevelAccumulator history_{*this};
    std::string text_;
    double value_ = std::numeric_limits<double>::quiet_NaN();
    bool measurable_ = true;
};

template <class T>
std::string text_of(const DelayList& list) {
    // Only a C-style cast can convert from a private base class.
    const T& value = ((const Control<T>&)list).get();
    if constexpr (std::same_as<T, Time>)
        return to_string(value);
    else
        return fmt::format(std::same_as<T, std::string> ? "\"{}\"" : "{}", value);
}

template <class... Types>
std::string text_of_any(const DelayList& list, TypeList<Types...>) {
    constexpr std::array writers{&text_of<Types>...};
    return list.value_type() == 0 ? "" : writers[list.value_type() - 1U](list);
}

}  // namespace

std::string unnamed_value(const DelayList& list) { return text_of_any(list, ShownTypes{}); }

ControlBase::ControlBase(Simulation& simulation, std::string name, Reading value, Site site)
    : DelayList(new NamedControl(simulation, std::move(name), value, site)) {}

void ControlBase::record(Reading value) const { static_cast<NamedControl*>(owner())->record(value); }

void ControlBase::dispose() { delete owner(); }

}  // namespace pucksim::detail
