#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/observer.hpp>

namespace pucksim {

/// One change of state.
struct Happening {
    /// "spawn", "run", "wait", "interrupt", "priority", "cancel", "finish", "callback", "log", or what an element
    /// announced.
    std::string_view what;
    /// A default handle if no puck was involved.
    Puck puck{};
    const Element* element = nullptr;
    std::optional<double> amount{};
    /// The cause of an interrupt, the model's line for the log, or the value of a control that is not a number.
    std::string_view text{};
    Site site{};

    /// `text`, or for a wait what it is for.
    std::string detail() const { return what == "wait" ? puck.waiting_for() : std::string{text}; }
    /// All but the puck and the site, in words.
    std::string sentence() const;
};

/// An observer that is told of everything through one function.
class Narrator : public Observer {
public:
    using Observer::Observer;

protected:
    virtual void on_happening(const Happening& happening) = 0;
    Time clock() const { return Time::from_ticks(detail::scheduler_of(simulation()).now); }
    /// The number of the activation in progress, or else of the last. The debugger's `goto` takes it.
    std::uint64_t event() const { return detail::scheduler_of(simulation()).activations; }

private:
    void on_spawn(Puck puck) final { on_happening({.what = "spawn", .puck = puck, .site = puck.site()}); }
    void on_activate(Puck puck) final { on_happening({.what = "run", .puck = puck, .site = puck.site()}); }
    void on_wait(Puck puck) final { on_happening({.what = "wait", .puck = puck, .site = puck.site()}); }
    void on_interrupt(Puck puck, std::string_view cause) final {
        on_happening({.what = "interrupt", .puck = puck, .text = cause});
    }
    void on_priority(Puck puck) final { on_happening({.what = "priority", .puck = puck, .amount = puck.priority()}); }
    void on_cancel(Puck puck) final { on_happening({"cancel", puck}); }
    void on_finish(Puck puck) final { on_happening({"finish", puck}); }
    void on_callback(Site site) final { on_happening({.what = "callback", .site = site}); }
    void on_message(std::string_view text) final {
        on_happening({.what = "log", .puck = simulation().active_puck(), .text = text});
    }
    void on_element(const Element& element, std::string_view what, Puck puck, double amount) final;
};

namespace detail {

/// Whether `pattern` is the puck's name, its "name#id", or "#id".
bool is_called(Puck puck, std::string_view pattern);

}  // namespace detail
}  // namespace pucksim
