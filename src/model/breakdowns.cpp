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

Breakdowns::Breakdowns(Resource& machine, const detail::Durations& uptime, BreakdownOptions options, Site site)
    : Action(machine.simulation(), Stage::early),
      options_(options),
      site_(site),
      next_uptime_(uptime.start(machine.simulation(), stream_name(machine, "uptime"), site)) {
    if (options.units < 1)
        throw_model_error(fmt::format("a failure must take at least 1 unit, not {}", options.units), site);
    resource = &machine;
    wear_.failure = this;
    begin_uptime();
    machine.attach(*this);
}

Breakdowns::Breakdowns(Resource& machine, const detail::Durations& uptime, const detail::Durations& repair_time,
                       BreakdownOptions options, Site site)
    : Breakdowns(machine, uptime, options, site) {
    next_repair_time_ = repair_time.start(machine.simulation(), stream_name(machine, "repair"), site);
}

Breakdowns::~Breakdowns() {
    if (resource != nullptr) resource->report_gone_too_soon("the Breakdowns of ", site_);
    const bool is_running = resource != nullptr && !resource->ended();
    if (wear_.clock != nullptr) is_running ? wear_.clock->remove(wear_) : wear_.clock->forget(wear_);
    if (std::exchange(resource, nullptr) != nullptr) Attachment::unlink();
}

void Breakdowns::begin_uptime() {
    const Time uptime = next_uptime_();
    if (uptime == Time::never()) return;
    options_.wear == Wear::busy ? resource->features().wear.add(wear_, uptime)
                                : schedule_in_background({uptime, site_});
}

void Breakdowns::fire() {
    if (resource == nullptr) return;
    if (is_under_repair_) return end_repair();
    if (!outage_) outage_.emplace(*resource, options_.units, options_.cut, site_);
    if (outage_->begun_)
        begin_repair();
    else
        outage_->on_begun_ = this;
}

void Breakdowns::begin_repair() {
    is_under_repair_ = true;
    if (repair_) {
        // The repair is over however its puck ends, even if that is cancelled before it starts.
        const auto finish = [](Breakdowns* self) {
            if (self->resource != nullptr) self->schedule_in(Time{});
        };
        repairer_ =
            repairs_.spawn({.name = {resource->name() + " repair", site_}, .priority = options_.priority},
                           [self = std::unique_ptr<Breakdowns, decltype(finish)>{this, finish}] { self->repair_(); });
        repairer_.move_to_background();
    } else if (const Time repair_time = next_repair_time_(); repair_time != Time::never()) {
        schedule_in_background({repair_time, site_});
    }
}

void Breakdowns::end_repair() {
    outage_.reset();
    is_under_repair_ = false;
    begin_uptime();
}

bool Breakdowns::may_wake_anyone() const {
    return is_under_repair_ && resource != nullptr && resource->features_->options.on_repair;
}

std::string Breakdowns::describe() const {
    return (outage_ ? "the repair of " : "a failure of ") + (resource != nullptr ? resource->label() : "nothing");
}

void Breakdowns::add_to(detail::Outlook& outlook) const {
    const Action& next = wear_.clock != nullptr ? static_cast<const Action&>(*wear_.clock) : *this;
    const Time time = next.pending() ? resource->clock() + next.remaining() : Time::never();
    if (!repairer_.finished()) {
        outlook.back_by_pucks += options_.units;
        outlook.repairs.push_back(repairer_);
    } else if (!next.pending()) {
        if (outage_ && !outage_->begun_) outlook.postponed += options_.units;
        return;
    } else if (outage_) {
        outlook.back_by_clock += options_.units;
        outlook.next_repair = std::min(outlook.next_repair, time);
    } else {
        outlook.next_failure = std::min(outlook.next_failure, time);
    }
    outlook.evicts = outlook.evicts || options_.cut == Cut::evict;
    outlook.may_fail += options_.units;
}

}  // namespace pucksim
