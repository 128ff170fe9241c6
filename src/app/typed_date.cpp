#include "typed_date.hpp"

#include <fmt/format.h>

#include <filesystem>

#include <pucksim/kernel/calendar.hpp>

#include "../experiment/repeats.hpp"
#include "../input/written_date.hpp"

namespace pucksim::detail {
namespace {

Study first_instant_of(Study study) {
    study.warmup = Time{};
    study.until = Time::from_ticks(1);
    study.precision.clear();
    study.shard = {};
    return study;
}

/// Making the plan has used up any input that is a pipe or a terminal, and the study would find it empty.
bool has_read_a_stream(const Plan& plan) {
    for (const Scenario& scenario : plan.scenarios)
        for (const auto& [name, value] : scenario.values)
            if (plan.model.setting(name).info().kind == ParameterInfo::Kind::file &&
                std::filesystem::is_other(value.text))
                return true;
    return false;
}

Time time_in_scenario(const Plan& plan, std::size_t scenario, const std::string& option, DateTime date) {
    const auto ask_calendar = [&](const Task&, Simulation& simulation, std::string& ticks) {
        try {
            plan.functions[scenario](simulation);
        } catch (...) {
            // A model may well fail after so short a run, which does not matter once it has made its calendar.
            if (SimulationCalendar::of(simulation) == nullptr) throw;
        }
        if (const SimulationCalendar* calendar = SimulationCalendar::of(simulation))
            ticks = std::to_string(calendar->time_of(date).ticks());
    };
    const Delivery run = repeat_run(plan, {scenario, plan.study.only_replication.value_or(1)}, ask_calendar);
    if (!run.extra.empty()) return Time::from_ticks(std::stoll(run.extra));
    throw StudyError(fmt::format(
        "{} is a date, but the model {}. Give the time since the start of the run, such as 480 or 10d", option,
        run.replication.failed() ? "failed before it had made a calendar (" + run.replication.error + ")"
                                 : "has no SimulationCalendar when it starts"));
}

}  // namespace

std::optional<DateTime> typed_date(const std::string& text) {
    const std::optional<WrittenDate> written = WrittenDate::parse(text);
    if (!written) return {};
    if (!written->shows_its_order())
        throw StudyError(fmt::format("write the date '{}' with the year first, as in 2027-03-24", text));
    const std::optional<LocalTime> shown = written->read(DateOrder::unknown);
    if (!shown) throw StudyError(fmt::format("'{}' is a date that does not exist", text));
    return written->at(*shown);
}

Time time_of_date(const Model& model, const Request& request, const std::string& option, DateTime date) {
    const Plan plan{model, first_instant_of(request.study)};
    const Time time = time_in_scenario(plan, 0, option, date);
    if (time < 0) throw StudyError(fmt::format("{} is {}, which is before the run starts", option, to_string(date)));
    const auto refuse = [&](const char* which) {
        throw StudyError(fmt::format("{0} cannot be a date, since {1}. For {2} in scenario '{3}', write {0} {4}",
                                     option, which, to_string(date), plan.scenarios.front().name, to_string(time)));
    };
    if (has_read_a_stream(plan)) refuse("an input is a pipe, which can be read only once");
    const bool changes_results = option == "--until" || option == "--warmup";
    if (changes_results && (request.is_search() || !request.study.samples.inputs.empty()))
        refuse("the runs of --search and --sample could start on different dates");
    for (std::size_t scenario = 1; scenario < plan.scenarios.size(); ++scenario)
        if (time_in_scenario(plan, scenario, option, date) != time) refuse("the scenarios have different calendars");
    return time;
}

}  // namespace pucksim::detail
