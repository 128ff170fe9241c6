#include <pucksim/model/breakdowns.hpp>

#include <fmt/format.h>

namespace pucksim {
namespace {

/// A resource may have several kinds of failure, each of which needs streams of its own.
std::string stream_name(Resource& machine, const char* what) {
    for (int kind = 1;; ++kind) {
        std::string name = fmt::format("{} {} {}", machine.name(), what, kind);
        if (detail::keep_text(machine.simulation(), "breakdowns: " + name).second) return name;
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
    begin_uptime();
    machine.attach(*this);
}

Breakdowns::Breakdowns(Resource& machine, const detail::Durations& uptime, const detail::Durations& repair_time,
                       BreakdownOptions options, Site site)
    : Breakdowns(machine, uptime, options, site) {
    next_repair_time_ = repair_time.start(machine.simulation(), stream_name(machine, "repair"), site);
}

Breakdowns::~Breakdowns() {
    if (resource != nullptr && resource->has_simulation())
        detail::scheduler_of(resource->simulation()).report_gone_too_soon("the Breakdowns of ", *resource, site_);
    if (std::exchange(resource, nullptr) != nullptr) Attachment::unlink();
}

void Breakdowns::begin_uptime() {
    wear_left_ = next_uptime_();
    wearing_ = 0;
    if (options_.wear == Wear::busy) return on_use_change();
    if (wear_left_ != Time::never()) schedule_in_background({wear_left_, site_});
}

void Breakdowns::on_use_change() {
    if (options_.wear != Wear::busy || is_down_ || wear_left_ == Time::never()) return;
    const Time now = resource->simulation().now();
    const std::int64_t worn =
        (now - std::exchange(worn_at_, now)).ticks() * std::exchange(wearing_, resource->in_use());
    wear_left_ = Time::from_ticks(std::max<std::int64_t>(0, wear_left_.ticks() - worn));
    if (wearing_ > 0)
        schedule_in_background({Time::from_ticks((wear_left_.ticks() + wearing_ - 1) / wearing_), site_});
    else if (wear_left_ > 0)
        cancel();
}

void Breakdowns::fire() {
    if (resource == nullptr) return;
    if (is_down_) return end_repair();
    is_down_ = true;
    outage_.emplace(*resource, options_.units, options_.cut, site_);
    if (repair_) {
        // The repair is over however its puck ends, even if that is cancelled before it starts.
        const auto finish = [](Breakdowns* self) {
            if (self->resource != nullptr) self->schedule_in(Time{});
        };
        repairs_.spawn({.name = {resource->name() + " repair", site_}, .priority = options_.priority},
                       [self = std::unique_ptr<Breakdowns, decltype(finish)>{this, finish}] { self->repair_(); });
    } else if (const Time repair_time = next_repair_time_(); repair_time != Time::never()) {
        schedule_in_background({repair_time, site_});
    }
}

void Breakdowns::end_repair() {
    outage_.reset();
    is_down_ = false;
    begin_uptime();
}

std::string Breakdowns::describe() const {
    return (is_down_ ? "the repair of " : "a failure of ") + (resource != nullptr ? resource->label() : "nothing");
}

bool Breakdowns::needed() const {
    return resource != nullptr && (is_down_ ? resource->is_wanted() : resource->has_readers());
}

}  // namespace pucksim
