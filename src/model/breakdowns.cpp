#include <pucksim/model/breakdowns.hpp>

#include <fmt/format.h>

#include "resource_features.hpp"

namespace pucksim {
namespace {

/// A resource may have several kinds of failure, each of which needs streams of its own.
std::string stream_name(Resource& machine, const char* what) {
    for (int kind = 1;; ++kind) {
        std::string name = fmt::format("{} {} {}", machine.name(), what, kind);
        if (machine.simulation().keep_text("breakdowns: " + name).second) return name;
    }
}

}  // namespace

/// The repeating uptime, failure and repair of one unit, or of the whole resource.
class Breakdowns::Cycle final : public Action {
public:
    Cycle(Breakdowns& owner, detail::PooledUnit* unit)
        : Action(owner.resource->simulation(), Stage::early), owner_(owner), unit_(unit), due_(present()) {
        const std::string suffix = unit != nullptr ? fmt::format(" of unit {}", unit->number()) : "";
        next_uptime_ = owner.uptime_.start(host(), owner.uptime_stream_ + suffix, site());
        if (owner.repair_time_)
            next_repair_time_ = owner.repair_time_->start(host(), owner.repair_stream_ + suffix, site());
        wear_.failure = pieces_.failure = this;
        begin_uptime(owner.next_first_ ? owner.next_first_() : next_uptime_());
    }

    /// Is called when the Breakdowns is destroyed.
    void stop() {
        Resource* resource = owner_.resource;
        const bool is_running = resource != nullptr && !resource->ended();
        if (wear_.clock != nullptr) is_running ? wear_.clock->remove(wear_) : wear_.clock->forget(wear_);
        if (resource != nullptr && owner_.options_.wear == Wear::count) counter().remove(pieces_);
    }

    void add_to(detail::Outlook& outlook) const;

private:
    detail::PieceCounter& counter() const { return unit_ != nullptr ? unit_->pieces : owner_.resource->units().pieces; }
    detail::WearClock& wear_clock() const;
    void begin_uptime(Time uptime);
    void begin_repair();
    void fire() override;
    std::string describe() const override;
    bool needed() const override { return false; }
    bool may_wake_anyone() const override {
        return is_under_repair_ && owner_.resource != nullptr && owner_.resource->features_->options.on_repair;
    }
    Site site() const override { return owner_.site_; }

    Breakdowns& owner_;
    detail::PooledUnit* unit_;
    detail::Durations::Next next_uptime_;
    detail::Durations::Next next_repair_time_;
    detail::WearLimit wear_;
    detail::PieceLimit pieces_;
    /// When the latest failure was due, under `Wear::calendar`.
    Time due_;
    bool is_under_repair_ = false;
    Puck repairer_;
    std::optional<Outage> outage_;
};

Breakdowns::Breakdowns(Resource& machine, detail::Durations uptime, std::optional<detail::Durations> repair_time,
                       std::function<void(ResourceUnit*)> repair, BreakdownOptions options, Site site)
    : options_(std::move(options)),
      site_(site),
      uptime_(std::move(uptime)),
      repair_time_(std::move(repair_time)),
      repair_(std::move(repair)),
      uptime_stream_(stream_name(machine, "uptime")),
      repair_stream_(repair_time_ ? stream_name(machine, "repair") : "") {
    if (options_.units < 1)
        throw_model_error(fmt::format("a failure must take at least 1 unit, not {}", options_.units), site);
    if (options_.each_unit && options_.units != Outage::all_units && options_.units != 1)
        throw_model_error(fmt::format("with each_unit a failure takes 1 unit, not {}", options_.units), site);
    if (options_.first) next_first_ = options_.first->start(machine.simulation(), uptime_stream_ + " first", site);
    resource = &machine;
    if (options_.each_unit) {
        options_.units = 1;
        machine.units().make_all(site);
        machine.features_->reports_units = true;
        on_more_units();
    } else {
        cycles_.push_back(std::make_unique<Cycle>(*this, nullptr));
    }
    machine.attach(*this);
}

Breakdowns::~Breakdowns() {
    if (resource != nullptr) resource->report_gone_too_soon("the Breakdowns of ", site_);
    for (const auto& cycle : cycles_) cycle->stop();
    if (std::exchange(resource, nullptr) != nullptr) Attachment::unlink();
}

void Breakdowns::on_more_units() {
    if (!options_.each_unit) return;
    const auto& units = resource->units().all();
    while (cycles_.size() < units.size())
        cycles_.push_back(std::make_unique<Cycle>(*this, units[cycles_.size()].get()));
}

void Breakdowns::add_to(detail::Outlook& outlook) const {
    for (const auto& cycle : cycles_) cycle->add_to(outlook);
}

detail::WearClock& Breakdowns::Cycle::wear_clock() const {
    if (unit_ == nullptr) return owner_.resource->features().wear_clock();
    if (!unit_->wear) unit_->wear = std::make_unique<detail::WearClock>(host(), unit_->is_in_use() ? 1 : 0);
    return *unit_->wear;
}

void Breakdowns::Cycle::begin_uptime(Time uptime) {
    if (uptime == Time::never()) return;
    switch (owner_.options_.wear) {
        case Wear::clock: return schedule_in_background({uptime, site()});
        case Wear::busy: return wear_clock().add(wear_, uptime);
        case Wear::calendar: return schedule_in_background({std::max(due_ += uptime, present()) - present(), site()});
        case Wear::count: return counter().add(pieces_, uptime);
    }
}

void Breakdowns::Cycle::fire() {
    if (owner_.resource == nullptr) return;
    if (std::exchange(is_under_repair_, false)) {
        outage_.reset();
        return begin_uptime(next_uptime_());
    }
    const BreakdownOptions& options = owner_.options_;
    if (!outage_ && unit_ != nullptr) outage_.emplace(*unit_, options.cut);
    if (!outage_) outage_.emplace(*owner_.resource, options.units, options.cut, site());
    if (outage_->begun_)
        begin_repair();
    else
        outage_->on_begun_ = this;
}

void Breakdowns::Cycle::begin_repair() {
    is_under_repair_ = true;
    if (owner_.repair_) {
        // The repair is over however its puck ends, even if that is cancelled before it starts.
        const auto finish = [](Cycle* self) {
            if (self->owner_.resource != nullptr) self->schedule_in(Time{});
        };
        repairer_ = owner_.repairs_.spawn(
            {.name = {owner_.resource->name() + " repair", site()}, .priority = owner_.options_.priority},
            [self = std::unique_ptr<Cycle, decltype(finish)>{this, finish}] { self->owner_.repair_(self->unit_); });
        repairer_.move_to_background();
    } else if (const Time repair_time = next_repair_time_(); repair_time != Time::never()) {
        schedule_in_background({repair_time, site()});
    }
}

std::string Breakdowns::Cycle::describe() const {
    const std::string what = outage_ ? "the repair of " : "a failure of ";
    if (owner_.resource == nullptr) return what + "nothing";
    return what + (unit_ != nullptr ? fmt::format("unit {} of ", unit_->number()) : "") + owner_.resource->label();
}

void Breakdowns::Cycle::add_to(detail::Outlook& outlook) const {
    const BreakdownOptions& options = owner_.options_;
    const Action& due = wear_.clock != nullptr ? static_cast<const Action&>(*wear_.clock) : *this;
    const Time time = due.pending() ? present() + due.remaining() : Time::never();
    const int units_out = unit_ == nullptr || unit_->counts_as_out ? options.units : 0;
    if (!repairer_.finished()) {
        outlook.back_by_pucks += units_out;
        outlook.repairs.push_back(repairer_);
        if (unit_ != nullptr) outlook.mended.emplace(unit_, true);
    } else if (!due.pending()) {
        if (outage_ && !outage_->begun_ && unit_ == nullptr) outlook.postponed += options.units;
        return;
    } else if (outage_) {
        outlook.back_by_clock += units_out;
        outlook.next_repair = std::min(outlook.next_repair, time);
        if (unit_ != nullptr) outlook.mended.emplace(unit_, false);
    } else {
        outlook.next_failure = std::min(outlook.next_failure, time);
        if (unit_ != nullptr && options.cut == Cut::evict && unit_->is_in_use()) outlook.may_stall.insert(unit_);
    }
    // A unit that fails by itself stays with its holder, unless that drops it or the repair finds it off shift.
    const auto frees_holder = [&] {
        return unit_->hold != nullptr &&
               (unit_->hold->outcome_ == Preempted::drop || unit_->number() > *outlook.capacities().begin());
    };
    outlook.evicts = outlook.evicts || (options.cut == Cut::evict && (unit_ == nullptr || frees_holder()));
    outlook.may_fail += options.units;
}

}  // namespace pucksim
