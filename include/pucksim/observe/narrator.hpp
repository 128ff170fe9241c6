#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <pucksim/kernel/view.hpp>

namespace pucksim::detail {

/// Describes any one thing that happens in a run, in a single form for logs, traces and the debugger.
struct Happening {
    enum class Kind { spawn, run, wait, false_alarm, interrupt, priority, cancel, finish, callback, log, element };

    Kind kind;
    /// The name of the kind, or the word that an element announced.
    std::string_view what;
    /// This is a default handle if no puck was involved.
    Puck puck{};
    Site site{};
    /// This is null unless the kind is `element`.
    const Element* element = nullptr;
    std::optional<double> amount{};
    /// The cause of an interrupt, the model's line for the log, or the value of a control that is not a number.
    std::string_view text{};
    /// The element's full event, if the kind is `element`.
    const ElementEvent* at_element = nullptr;

    bool is(ElementEvent::Kind event) const { return at_element != nullptr && at_element->kind == event; }
    /// Returns `text`, or for a wait what the puck waits for.
    std::string detail() const { return kind == Kind::wait ? puck.waiting_for() : std::string{text}; }
    /// Says in words what happened, without the puck and the source line.
    std::string sentence() const;
    /// How the sentence of a wait begins.
    static constexpr std::string_view waits_for = "waits for ";
};

/// An observer that receives everything through the one function `on_happening`. The exception is a false alarm, which
/// is a condition that was tested again and is still false.
class Narrator : public Observer {
public:
    using Observer::Observer;

protected:
    using Kind = Happening::Kind;

    virtual void on_happening(const Happening& happening) = 0;
    /// Unlike `on_happening`, this function also receives the events that logs and traces leave out.
    void on_element(const ElementEvent& event) override;
    SimulationView view() const { return SimulationView{simulation()}; }
    Time clock() const { return view().now(); }
    /// Returns the number of the current activation, or else of the last. The debugger's `goto` takes this number.
    std::uint64_t event() const { return view().activations(); }

private:
    void on_spawn(Puck puck) final;
    void on_activate(Puck puck) final;
    void on_wait(Puck puck) final;
    void on_interrupt(Puck puck, std::string_view cause) final;
    void on_priority(Puck puck) final;
    void on_cancel(Puck puck) final;
    void on_finish(Puck puck) final;
    void on_callback(Site site) final;
    void on_message(std::string_view text) final;
};

/// Returns whether `pattern` is the puck's name, its "name#id" or its "#id".
bool is_called(Puck puck, std::string_view pattern);

}  // namespace pucksim::detail
