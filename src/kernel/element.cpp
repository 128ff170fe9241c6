#include <pucksim/kernel/element.hpp>

#include <fmt/format.h>

#include "internals.hpp"

namespace pucksim {

Element::Element(Simulation& simulation, const char* kind, std::string name, Site site)
    : simulation_(&simulation),
      attention_(detail::scheduler_of(simulation).attention()),
      kind_(kind),
      name_(std::move(name)),
      site_(site) {
    detail::scheduler_of(simulation).rare->elements.push_back(*this);
}

Element::~Element() {
    if (simulation_ == nullptr) return;
    const detail::DelayList readers{std::move(readers_)};  // Reports any waiters while the name still exists.
    unlink();
    // Whatever is set to happen may refer to it.
    detail::Scheduler& scheduler = detail::scheduler_of(*simulation_);
    if (!ended() && (scheduler.live_count > 0 || !scheduler.future.empty()))
        scheduler.report_gone_too_soon("", *this, site_);
}

std::string Element::label() const { return fmt::format("{} '{}'", kind_, name_); }

Summary Element::summary() const {
    if (simulation_ == nullptr) throw ModelError(label() + " has outlived its Simulation. Keep the Result of run()");
    note_read();
    Summary summary{kind_, name_};
    summarize(summary);
    return summary;
}

void Element::tell_observers(const char* what, Puck puck, double amount) const {
    detail::scheduler_of(*simulation_).tell([&](Observer& observer) {
        observer.on_element(*this, what, puck, amount);
    });
}

bool Element::refuse_to_record(Site site) const {
    if (std::uncaught_exceptions() == 0 && (simulation_ == nullptr || detail::scheduler_of(*simulation_).has_returned))
        reject(
            "the run is over and its Result is made, so this would be lost. Record it before run() returns, or give it "
            "to sim.output. To look at the end first, use step_until() and then finish()",
            site);
    return false;
}

void Element::reject(std::string_view problem, Site site) const {
    throw_model_error(fmt::format("{}: {}", label(), problem), site);
}

void Element::destroyed_in_use(Puck user) const {
    if (!ended()) detail::scheduler_of(*simulation_).destroyed_in_use(label(), user);
}

}  // namespace pucksim
