#include <pucksim/observe/narrator.hpp>

#include <fmt/compile.h>

#include <cmath>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

std::string Happening::sentence() const {
    switch (kind) {
        case Kind::spawn: return "is spawned";
        case Kind::run: return "runs";
        case Kind::wait: return std::string{waits_for} + detail();
        case Kind::false_alarm: return "finds its condition still false";
        case Kind::interrupt: return "is interrupted: " + detail();
        case Kind::priority: return fmt::format("now has priority {}", puck.priority());
        case Kind::cancel: return "is cancelled";
        case Kind::finish: return "finishes";
        case Kind::callback: return "callback";
        case Kind::log: return detail();
        case Kind::element: break;
    }
    return amount ? fmt::format(FMT_COMPILE("{}: {} {}"), element->label(), what, *amount)
                  : fmt::format(FMT_COMPILE("{}: {} {}"), element->label(), what, text);
}

void Narrator::on_spawn(Puck puck) { on_happening({Kind::spawn, "spawn", puck, puck.site()}); }
void Narrator::on_activate(Puck puck) { on_happening({Kind::run, "run", puck, puck.site()}); }
void Narrator::on_wait(Puck puck) { on_happening({Kind::wait, "wait", puck, puck.site()}); }
void Narrator::on_cancel(Puck puck) { on_happening({Kind::cancel, "cancel", puck}); }
void Narrator::on_finish(Puck puck) { on_happening({Kind::finish, "finish", puck}); }
void Narrator::on_callback(Site site) { on_happening({Kind::callback, "callback", {}, site}); }

void Narrator::on_interrupt(Puck puck, std::string_view cause) {
    on_happening({.kind = Kind::interrupt, .what = "interrupt", .puck = puck, .text = cause});
}

void Narrator::on_priority(Puck puck) {
    on_happening({.kind = Kind::priority, .what = "priority", .puck = puck, .amount = puck.priority()});
}

void Narrator::on_message(std::string_view text) {
    on_happening({.kind = Kind::log, .what = "log", .puck = simulation().active_puck(), .text = text});
}

void Narrator::on_element(const ElementEvent& event) {
    const bool moves_units = event.kind == ElementEvent::Kind::seize || event.kind == ElementEvent::Kind::release;
    if (event.word.empty() || (moves_units && event.amount == 0)) return;
    const std::string text = std::isnan(event.amount) ? event.element->value_text() : "";
    on_happening({Kind::element,
                  event.word,
                  event.puck,
                  {},
                  event.element,
                  std::isnan(event.amount) ? std::nullopt : std::optional{event.amount},
                  text,
                  &event});
}

bool is_called(Puck puck, std::string_view pattern) {
    if (!puck || puck.name() == pattern) return static_cast<bool>(puck);
    const std::size_t mark = pattern.rfind('#');
    return mark != std::string_view::npos && (mark == 0 || pattern.substr(0, mark) == puck.name()) &&
           parse_unsigned(pattern.substr(mark + 1)) == puck.id();
}

}  // namespace pucksim::detail
