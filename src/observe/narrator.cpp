#include <pucksim/observe/narrator.hpp>

#include <fmt/format.h>

#include <cmath>

#include <pucksim/text/spelling.hpp>

namespace pucksim {

std::string Happening::sentence() const {
    if (element != nullptr)
        return fmt::format("{}: {} {}", element->label(), what, amount ? fmt::to_string(*amount) : std::string{text});
    if (what == "wait") return "waits for " + detail();
    if (what == "priority") return fmt::format("now has priority {}", puck.priority());
    if (what == "run") return "runs";
    if (what == "spawn") return "is spawned";
    if (what == "finish") return "finishes";
    if (what == "cancel") return "is cancelled";
    if (what == "interrupt") return "is interrupted: " + detail();
    return std::string{what == "log" ? text : what};
}

void Narrator::on_element(const Element& element, std::string_view what, Puck puck, double amount) {
    if (!std::isnan(amount)) return on_happening({what, puck, &element, amount});
    on_happening({what, puck, &element, std::nullopt, element.value_text()});
}

bool detail::is_called(Puck puck, std::string_view pattern) {
    if (!puck || puck.name() == pattern) return static_cast<bool>(puck);
    const std::size_t mark = pattern.rfind('#');
    return mark != std::string_view::npos && (mark == 0 || pattern.substr(0, mark) == puck.name()) &&
           parse_whole(pattern.substr(mark + 1)) == static_cast<std::int64_t>(puck.id());
}

}  // namespace pucksim
