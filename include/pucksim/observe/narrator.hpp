#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <pucksim/kernel/view.hpp>

namespace pucksim::detail {

/// One change of state.
struct Happening {
    enum class Kind { spawn, run, wait, false_alarm, interrupt, priority, cancel, finish, callback, log, element };

    Kind kind;
    /// The name of the kind, or the word that an element announced, which may be any.
    std::string_view what;
    /// A default handle if no puck was involved.
    Puck puck{};
    Site site{};
    /// Null unless the kind is `element`.
    const Element* element = nullptr;
    std::optional<double> amount{};
    /// The cause of an interrupt, the model's line for the log, or the value of a control that is not a number.
    std::string_view text{};
    /// All of what happened, if the kind is `element`.
    const ElementEvent* at_element = nullptr;

    bool is(ElementEvent::Kind event) const { return at_element != nullptr && at_element->kind == event; }
    /// `text`, or for a wait what it is for.
    std::string detail() const { return kind == Kind::wait ? puck.waiting_for() : std::string{text}; }
    /// All but the puck and the site, in words.
    std::string sentence() const;
    /// How the sentence of a wait begins.
    static constexpr std::string_view waits_for = "waits for ";
};

/// An observer that is told of everything but false alarms through one function.
class Narrator : public Observer {
public:
    using Observer::Observer;

protected:
    using Kind = Happening::Kind;

    virtual void on_happening(const Happening& happening) = 0;
    /// Unlike `on_happening`, this is also told of events that have no word.
    void on_element(const ElementEvent& event) override;
    SimulationView view() const { return SimulationView{simulation()}; }
    Time clock() const { return view().now(); }
    /// The number of the activation in progress, or else of the last. The debugger's `goto` takes it.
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

/// Whether `pattern` is the puck's name, its "name#id", or "#id".
bool is_called(Puck puck, std::string_view pattern);

}  // namespace pucksim::detail
