#pragma once

#include <exception>
#include <functional>
#include <string_view>

#include <pucksim/kernel/element_event.hpp>

namespace pucksim {

class Simulation;

/// While an observer exists, the simulation tells it what happens. Derive from this class and override the hooks that
/// you need. A hook may look at the model but must not change it. An exception from a hook ends the run.
class Observer {
public:
    explicit Observer(Simulation& simulation);
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer();

    /// The clock has moved.
    virtual void on_advance(Time /*now*/) {}
    virtual void on_spawn(Puck) {}
    /// The puck is about to run.
    virtual void on_activate(Puck) {}
    /// The puck has stopped running: see its `site()` and `waiting_for()`.
    virtual void on_wait(Puck) {}
    /// The puck's condition was tested again, and is still false.
    virtual void on_false_alarm(Puck) {}
    virtual void on_interrupt(Puck, std::string_view /*cause*/) {}
    /// The puck's priority has changed.
    virtual void on_priority(Puck) {}
    virtual void on_cancel(Puck) {}
    virtual void on_finish(Puck) {}
    /// A scheduled callback is about to run.
    virtual void on_callback(Site) {}
    virtual void on_element(const ElementEvent&) {}
    /// The statistics have been reset, as at the end of the warm-up.
    virtual void on_reset() {}
    /// The model called `log_line`.
    virtual void on_message(std::string_view /*text*/) {}
    /// This is asked between events, and when the clock has moved. If any observer returns true, every observer gets
    /// `on_pause` on the stack of the call to `run()`, and is then asked again.
    virtual bool wants_pause() { return false; }
    virtual void on_pause() {}
    /// The run has failed. The other pucks have not been unwound yet.
    virtual void on_error(const std::exception_ptr&) {}
    /// The run is over. Observers are not told of the unwinding that follows.
    virtual void on_end() {}

protected:
    Simulation& simulation() const { return *simulation_; }
    /// Makes ties first in, first out from now on, which helps to find the tie that matters. Call it between events.
    void stop_shuffling() const;

private:
    friend class Simulation;

    Simulation* simulation_;
};

/// Sends a line of the model's own to every observer. `make_text` is called only if there are observers.
void tell_message(const std::function<std::string()>& make_text);

}  // namespace pucksim
