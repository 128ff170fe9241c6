#include <pucksim/kernel/simulation.hpp>

#include <fmt/format.h>

#include <unordered_map>

#include <pucksim/kernel/view.hpp>
#include <pucksim/text/spelling.hpp>

#include "internals.hpp"

namespace pucksim {
namespace {

using detail::Mode;

/// Adds a number to each name that repeats.
void tell_apart(std::vector<Summary>& summaries) {
    std::vector<std::size_t> hashes;
    hashes.reserve(summaries.size());
    for (const Summary& summary : summaries) hashes.push_back(std::hash<std::string>{}(summary.name));
    std::sort(hashes.begin(), hashes.end());
    if (std::adjacent_find(hashes.begin(), hashes.end()) == hashes.end()) return;
    std::unordered_map<std::string, int> uses;
    for (Summary& summary : summaries)
        for (int use = ++uses[summary.name]; use > 1; use = ++uses[summary.name])
            summary.name += fmt::format(" ({})", use);
}

bool is_stranded(Puck puck) {
    const Wait* wait = SimulationView::wait_of(puck);
    return wait == nullptr || (!wait->awaits_work() && !wait->places().empty());
}

}  // namespace

Simulation::Simulation(const SimulationOptions& options, Site site) : scheduler_(*this, options, site) {
    if (detail::on_new_simulation != nullptr) detail::on_new_simulation(*this);
}

Simulation::~Simulation() {
    detail::Scheduler* const current = detail::running;
    scheduler_.unwind_all();
    // The unwound pucks may have owned the simulation that was current, so it is restored only if it still exists.
    for (detail::Link* link = scheduler_.rare->next; link != scheduler_.rare.get(); link = link->next)
        if (&static_cast<detail::RareState*>(link)->scheduler == current) detail::running = current;
    for (Observer* observer : scheduler_.observers) observer->simulation_ = nullptr;
}

void Simulation::declare_unit(std::chrono::nanoseconds unit, Site site) {
    std::chrono::nanoseconds& declared = scheduler_.options.unit;
    if (unit.count() <= 0) throw_model_error("the time unit must be longer than 0", site);
    if (declared.count() != 0 && declared != unit)
        throw_model_error(
            "another time unit has already been declared. A simulation has one unit, so remove one of the two", site);
    declared = unit;
}

void Simulation::check_may_run(Site site) const {
    const detail::RareState& state = *scheduler_.rare;
    if (state.thread != std::this_thread::get_id())
        throw_model_error("a Simulation must run on the thread that made it. Construct it there", site);
    if (scheduler_.mode != Mode::outside)
        throw_model_error("this simulation is already running. To end it from inside, call stop()", site);
    if (scheduler_.ended)
        throw_model_error(!state.why_ended.empty()
                              ? state.why_ended
                              : "this simulation has ended. To pause and carry on, use step_until() in place of run()",
                          site);
}

void Simulation::start(Site site) {
    detail::RareState& state = *scheduler_.rare;
    if (std::exchange(state.started, true)) return;
    state.until = options().until.in(options().unit, state.site);
    state.warmup = options().warmup.in(options().unit, state.site);
    if (state.until < 0 || state.warmup < 0) throw_model_error("the options until and warmup cannot be negative", site);
    if (state.warmup == 0) return;
    if (state.warmup >= state.until)
        throw_model_error(fmt::format("the warm-up ({}) must end before the run does ({})", to_string(state.warmup),
                                      to_string(state.until)),
                          site);
    state.warmup_event.emplace(*this).schedule_in_background({state.warmup, site});
}

Ending Simulation::advance(Time until, std::uint64_t activations, std::function<bool()> condition, Site site) {
    check_may_run(site);
    const detail::RunningScope scope{scheduler_};
    detail::RareState& state = *scheduler_.rare;
    Ending ending = Ending::until;
    try {
        if (until < now())
            throw_model_error(fmt::format("cannot run to time {}: the clock cannot go back", to_string(until)), site);
        start(site);
        until = std::min(until, state.until);
        state.stop_condition = std::move(condition);
        if (now() < until) scheduler_.drive(until.ticks(), activations);
        state.stop_condition = nullptr;

        if (scheduler_.halted) {
            ending = Ending::stopped;
        } else if (std::exchange(state.stop_condition_met, false)) {
            ending = Ending::condition;
        } else if (scheduler_.activations < activations) {
            if (!scheduler_.can_move()) ending = Ending::exhausted;
            if (until != Time::never() && now() < until) {
                scheduler_.move_clock_to(until.ticks());
                scheduler_.tell([&](Observer& observer) { observer.on_advance(until); });
            }
        }
    } catch (...) {
        scheduler_.fail(std::current_exception());
    }
    if (const std::exception_ptr error = scheduler_.error) {
        scheduler_.tell([&](Observer& observer) { observer.on_error(error); });
        scheduler_.unwind_all();
        std::rethrow_exception(error);
    }
    return ending;
}

Result Simulation::conclude(Ending ending) {
    const detail::RunningScope scope{scheduler_};
    Result result;
    try {
        scheduler_.audit_at_end(ending == Ending::until || ending == Ending::exhausted);
        const detail::RareState& state = *scheduler_.rare;
        // If the run has ended inside the warm-up, its statistics must not be taken for results.
        if (state.warmup_event && state.warmup_event->pending()) reset_statistics();
        result.ending = ending;
        result.end_time = now();
        result.warmup = state.warmup;
        if (state.calendar) {
            result.end_date = to_string(state.calendar->clock_at(result.end_time));
            result.warmup_date = to_string(state.calendar->clock_at(result.warmup));
        }
        result.activations = scheduler_.activations;
        result.fingerprint = scheduler_.fingerprint;
        result.outputs = state.outputs;
        result.elements = summaries();
        if (state.groups) state.groups->require_own_names(elements());
        for (const Result::Output& output : result.outputs) check_output_name(output.name);

        const SimulationView view{*this};
        const std::vector<Puck> waiting = view.held_up();
        result.waiting_count = waiting.size();
        if (result.stalled())
            result.stranded_count = static_cast<std::size_t>(std::ranges::count_if(waiting, is_stranded));
        for (std::size_t i = 0; result.stalled() && i < std::min(waiting.size(), Result::most_listed); ++i)
            result.waiting.push_back(SimulationView::describe(waiting[i]));
        const std::vector<Puck> cycle = scheduler_.deadlock_among(waiting);
        for (const Puck puck : cycle) result.deadlock.push_back(SimulationView::describe(puck));
        result.deadlock_time = SimulationView::all_waiting_since(cycle);
        if (state.calendar && result.deadlock_time)
            result.deadlock_date = to_string(state.calendar->clock_at(*result.deadlock_time));
    } catch (...) {
        scheduler_.fail(std::current_exception());
    }
    scheduler_.unwind_all();
    scheduler_.has_returned = true;
    if (scheduler_.error) std::rethrow_exception(scheduler_.error);
    if (scheduler_.rare->keeps_result) scheduler_.rare->kept_result = result;
    return result;
}

Result Simulation::run(Site site) { return run_until(Time::never(), site); }

Result Simulation::run_until(detail::TimeOption time, Site site) {
    return conclude(advance(time.in(options().unit, site), no_limit, nullptr, site));
}

bool Simulation::step(Site site) {
    const std::uint64_t before = scheduler_.activations;
    advance(Time::never(), before + 1, nullptr, site);
    return scheduler_.activations > before;
}

void Simulation::step_until(detail::TimeOption time, Site site) {
    advance(time.in(options().unit, site), no_limit, nullptr, site);
}

Time Simulation::next_event_time() {
    const detail::RunningScope scope{scheduler_};
    return Time::from_ticks(scheduler_.time_of_next_event());
}

Result Simulation::finish(Site site) {
    check_may_run(site);
    return conclude(scheduler_.halted || scheduler_.can_move() ? Ending::stopped : Ending::exhausted);
}

void Simulation::reset_statistics() {
    detail::forbid_in_condition("a reset of statistics");
    const detail::RunningScope scope{scheduler_};
    std::vector<detail::Event*> readers;
    for (const Element& element : scheduler_.rare->elements) element.readers_.list_blocked_readers(readers);
    for (Element& element : scheduler_.rare->elements) element.reset_statistics();
    detail::DelayList::wake_if_affected(readers);
    scheduler_.tell([](Observer& observer) { observer.on_reset(); });
}

void Simulation::check_output_name(std::string_view name) const {
    detail::RareState& state = *scheduler_.rare;
    if (name.find('.') == std::string_view::npos) return;
    if (!state.metric_names) {
        state.metric_names.emplace();
        for (const Summary& element : state.kept_result ? state.kept_result->elements : summaries())
            for (const Metric& metric : element.metrics) state.metric_names->insert(element.name + '.' + metric.name);
    }
    if (state.metric_names->contains(name))
        throw ModelError(fmt::format("the output '{}' has the name of an element's metric. Rename the output", name));
}

void Simulation::output(std::string_view name, double value, OutputOptions presentation) {
    detail::RareState& state = *scheduler_.rare;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (!(presentation.at_least.value_or(-infinity) <= presentation.at_most.value_or(infinity)))
        throw ModelError(
            fmt::format("no value of the output '{}' could meet its target. at_least must not be above at_most", name));
    if (scheduler_.ended) check_output_name(name);
    const auto [place, is_new] = state.output_places.emplace(name, state.outputs.size());
    if (is_new) state.outputs.push_back({std::string{name}, value});
    state.outputs[place->second].value = value;
    if (presentation != OutputOptions{}) state.outputs[place->second].options = std::move(presentation);
}

const std::vector<Result::Output>& Simulation::outputs() const { return scheduler_.rare->outputs; }

std::vector<Summary> Simulation::summaries(MetricFilter wanted) const {
    std::vector<Summary> summaries;
    summaries.reserve(scheduler_.rare->elements.size());
    const detail::Groups* groups = scheduler_.rare->groups.get();
    detail::GroupTotals totals;
    for (const Element& element : scheduler_.rare->elements) {
        Summary summary = element.summary();
        if (summary.metrics.empty() && summary.rows.empty()) continue;
        if (const std::string* group = groups != nullptr ? groups->find(element.name()) : nullptr) {
            // A table such as lathe_by_hour is no member of the group "lathe*".
            summary.hidden = group->empty() || summary.rows.empty();
            if (!group->empty() && summary.hidden) totals.add(*group, element, summary);
        }
        if (wanted != nullptr) summary.keep_only(wanted);
        summaries.push_back(std::move(summary));
    }
    for (Summary& group : totals.summaries()) {
        if (wanted != nullptr) group.keep_only(wanted);
        summaries.push_back(std::move(group));
    }
    tell_apart(summaries);
    return summaries;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the simulation reports
void Simulation::group(std::string name, std::string pattern) {
    if (scheduler_.ended) throw ModelError("the run is over and its Result is made. Group and hide before run()");
    if (detail::has_wildcards(name))
        throw ModelError("give a group its name first, and then the pattern '" + name + "'");
    std::unique_ptr<detail::Groups>& groups = scheduler_.rare->groups;
    if (!groups) groups = std::make_unique<detail::Groups>();
    groups->add(std::move(name), std::move(pattern));
}

const std::string* Simulation::group_of(std::string_view name) const {
    return scheduler_.rare->groups ? scheduler_.rare->groups->find(name) : nullptr;
}

std::vector<Puck> Simulation::pucks() const {
    std::vector<Puck> pucks;
    for (detail::Record* record : scheduler_.live_records()) pucks.push_back(record->handle());
    return pucks;
}

std::vector<Element*> Simulation::elements() const {
    std::vector<Element*> elements;
    for (Element& element : scheduler_.rare->elements) elements.push_back(&element);
    return elements;
}

std::pair<const char*, bool> Simulation::keep_text(std::string text) const {
    const auto [kept, is_new] = scheduler_.rare->texts.insert(std::move(text));
    return {kept->c_str(), is_new};
}

void detail::keep_result(Simulation& simulation) { scheduler_of(simulation).rare->keeps_result = true; }

detail::Recorder*& detail::recorder_of(Simulation& simulation) { return scheduler_of(simulation).rare->recorder; }

Result* detail::kept_result(Simulation& simulation) {
    std::optional<Result>& result = scheduler_of(simulation).rare->kept_result;
    return result ? &*result : nullptr;
}

}  // namespace pucksim
