#include <pucksim/kernel/observer.hpp>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

Observer::Observer(Simulation& simulation) : simulation_(&simulation) {
    detail::Scheduler& scheduler = detail::scheduler_of(simulation);
    scheduler.observers.push_back(this);
    scheduler.update_attention();
    scheduler.use_careful_path();
}

Observer::~Observer() {
    if (simulation_ == nullptr) return;
    detail::Scheduler& scheduler = detail::scheduler_of(*simulation_);
    std::erase(scheduler.observers, this);
    scheduler.update_attention();
}

void Observer::stop_shuffling() const { detail::scheduler_of(*simulation_).stop_shuffling(); }

void tell_message(const std::function<std::string()>& make_text) {
    detail::current_scheduler({}).tell([&](Observer& observer) { observer.on_message(make_text()); });
}

}  // namespace pucksim
