#include <pucksim/observe/log.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cmath>

#include <pucksim/kernel/element.hpp>

namespace pucksim {

Log::Log(Simulation& simulation, LogOptions options) : Observer(simulation), options_(std::move(options)) {
    if (options_.logger) return;
    options_.logger = std::make_shared<spdlog::logger>("pucksim", std::make_shared<spdlog::sinks::stdout_sink_mt>());
    options_.logger->set_pattern("%v");
    options_.logger->set_level(spdlog::level::debug);
}

void Log::write(bool is_event, Puck puck, std::string_view text) {
    if (is_event && !options_.events) return;
    options_.logger->log(is_event ? spdlog::level::debug : spdlog::level::info, "{:>12.4f}  {:<16} {}",
                         Time::from_ticks(simulation().scheduler().now), puck ? puck.label() : "-", text);
}

void Log::on_spawn(Puck puck) { write(true, puck, "is spawned"); }

void Log::on_wait(Puck puck) {
    if (options_.events) write(true, puck, fmt::format("waits for {} ({})", puck.waiting_for(), puck.site().text()));
}

void Log::on_interrupt(Puck puck, std::string_view cause) {
    write(true, puck, fmt::format("is interrupted: {}", cause));
}
void Log::on_cancel(Puck puck) { write(true, puck, "is cancelled"); }
void Log::on_finish(Puck puck) { write(true, puck, "finishes"); }
void Log::on_callback(Site site) { write(true, {}, fmt::format("callback ({})", site.text())); }

void Log::on_element(const Element& element, std::string_view what, Puck puck, double amount) {
    if (!options_.events) return;
    const std::string happening = fmt::format("{}: {}", element.label(), what);
    write(true, puck, std::isnan(amount) ? happening : fmt::format("{} {}", happening, amount));
}

void Log::on_message(std::string_view text) { write(false, simulation().active_puck(), text); }

}  // namespace pucksim
