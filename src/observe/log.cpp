#include <pucksim/observe/log.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/text/one_line.hpp>

namespace pucksim {

Log::Log(Simulation& simulation, LogOptions options) : Narrator(simulation), options_(std::move(options)) {
    if (options_.logger) return;
    options_.logger = std::make_shared<spdlog::logger>("pucksim", std::make_shared<spdlog::sinks::stdout_sink_mt>());
    options_.logger->set_pattern("%v");
    options_.logger->set_level(spdlog::level::debug);
}

void Log::on_happening(const detail::Happening& happening) {
    const bool is_event = happening.kind != Kind::log;
    if (happening.kind == Kind::run || (is_event && !options_.events)) return;
    const bool has_line = happening.kind == Kind::wait || happening.kind == Kind::callback;
    const std::string words = happening.kind == Kind::wait ? happening.puck.description() : "";
    const SimulationCalendar* calendar = SimulationCalendar::of(simulation());
    const std::string date = calendar != nullptr ? fmt::format("{:<25}", to_string(calendar->clock_at(clock()))) : "";
    options_.logger->log(is_event ? spdlog::level::debug : spdlog::level::info, "{:>12.4f}  {}{:<16} {}{}{}", clock(),
                         date, happening.puck ? detail::one_line(happening.puck.label()) : "-",
                         detail::one_line(happening.sentence()), has_line ? " (" + happening.site.text() + ")" : "",
                         words.empty() ? "" : ": " + words);
}

}  // namespace pucksim
