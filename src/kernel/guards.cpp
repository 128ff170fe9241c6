#include <fmt/format.h>

#include <pucksim/platform/debugging.hpp>
#include <pucksim/platform/exceptions.hpp>
#include <pucksim/platform/overflow.hpp>

#include "internals.hpp"

namespace pucksim {

std::string Site::text() const {
    if (file == nullptr) return {};
    const std::string_view path = file;
    // A line of the standard library would tell the modeller nothing.
    if (path.find("/include/c++/") != std::string_view::npos) return "made by emplace or make_unique";
    return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), line);
}

void throw_model_error(std::string_view problem, Site site) {
    std::string place = site.file != nullptr ? site.text() + ": " : "";
    if (detail::running != nullptr) place = detail::running->whereabouts(site);
    throw ModelError(place.append(problem));
}

namespace detail {
namespace {

thread_local bool has_told_of_crash = false;

// These run in a signal handler, so they neither allocate nor lock.

template <class... Values>
void tell_of_crash(const Record& puck, fmt::format_string<Values...> problem, Values... values) {
    char text[1024];
    char* end = fmt::format_to_n(text, 700, "pucksim: {}#{} at time {} (last at {}:{}): ", puck.name, puck.id,
                                 double{Time::from_ticks(puck.scheduler->now)},
                                 puck.site.file != nullptr ? puck.site.file : "?", puck.site.line)
                    .out;
    end = fmt::format_to_n(end, 300, problem, std::move(values)...).out;
    *end++ = '\n';
    write_from_signal_handler({text, end});
    has_told_of_crash = true;
}

bool explain_overflow(const void* address) {
    if (running == nullptr) return false;
    const Record* culprit = nullptr;
    // A nested simulation runs its callbacks on a stack of the outer one, so every simulation of this thread is
    // searched.
    const Link* link = running->rare.get();
    do {
        static_cast<const RareState*>(link)->scheduler.each_record([&](const Record& record) {
            if (record.context.stack().is_guarded_by(address)) culprit = &record;
        });
        link = link->next;
    } while (link != running->rare.get());
    if (culprit == nullptr) return false;

    tell_of_crash(
        *culprit,
        "stack overflow. Its stack has {} KiB: look for endless recursion, keep large arrays in a std::vector, or "
        "raise the option stack_size",
        culprit->context.stack().size >> 10);
    return true;
}

/// Cancelled and Interrupt cannot leave a noexcept function, and destructors are that by default.
void explain_termination() {
    if (running == nullptr || running->mode != Mode::puck) return;
    const std::type_info* thrown = type_of_caught_exception();
    const bool ours = thrown != nullptr && (*thrown == typeid(Cancelled) || *thrown == typeid(Interrupt));
    if (!ours && !(thrown == nullptr && running->active->cancelled && running->exceptions->in_flight > 0)) return;
    if (ours) end_catch();
    running->abandon_active(
        "this puck was cancelled or interrupted, or the run ended, while it waited in a destructor or a noexcept "
        "function. Declare that noexcept(false)");
}

}  // namespace

void name_crashed_puck() {
    if (running == nullptr || running->active == &running->host || has_told_of_crash) return;
    tell_of_crash(*running->active, "the program crashed in this puck");
}

void install_fault_handlers() {
    link_gdb_extension();
    watch_for_overflow(explain_overflow);
    static const std::terminate_handler earlier = std::set_terminate([] {
        explain_termination();
        earlier();
    });
}

std::string Scheduler::whereabouts(Site site) const {
    if (site.file == nullptr) site = active->site;
    const std::string words = active != &host ? active->handle().description() : "";
    std::string text = active != &host ? active->handle().label() + (words.empty() ? "" : " (" + words + ")") + " at"
                       : mode == Mode::callback ? "a callback at"
                                                : "at";
    text += " time " + time_and_date(simulation, Time::from_ticks(now));
    if (site.file != nullptr) text += " (" + site.text() + ")";
    return text + ": ";
}

void throw_no_simulation(Site site) {
    throw_model_error("there is no Simulation on this thread. Make one, and call this from one of its pucks", site);
}

void throw_in_condition(const char* what, Site site) {
    throw_model_error(
        fmt::format("{} is not allowed inside a {}", what,
                    running->rare->rule_has_read_now != nullptr
                        ? "discipline or a description. That function is called many times, so it may only read: do "
                          "this in the puck instead, such as after the seize"
                        : "condition. A condition is tested many times, so it may only read: do this after "
                          "wait_until returns"),
        site);
}

void Scheduler::read_now_in_test(const char* complaint, Site site) const {
    if (rare->rule_has_read_now == nullptr) throw_model_error(complaint, site);
    *rare->rule_has_read_now = true;
}

void Scheduler::check_caller(Site site) {
    if (mode == Mode::puck) return check_progress(site);
    forbid_in_condition("a wait", site);
    throw_model_error(mode == Mode::outside
                          ? "only a puck of this simulation can wait. Put this code in a function, and spawn it"
                          : "only a puck can wait, and this is a callback or a hook. Spawn a puck from here",
                      site);
}

void Scheduler::check_progress(Site site) {
    steps_until_check = steps_between_checks;
    // A clock that moves by only a few ticks per event counts as standing still.
    constexpr std::int64_t least_progress = 32 * std::int64_t{steps_between_checks};
    if (now - std::exchange(rare->time_of_last_check, now) > least_progress || ended) rare->checks_this_instant = 0;
    if (rare->checks_this_instant++ * steps_between_checks < options.most_events_per_instant) return;

    const ModelError stuck{
        whereabouts(site) +
        fmt::format("the clock has not moved for {} events, or only by a few ticks each. Look for a loop whose waits "
                    "all take no time, or a level that is switched on and off at the same value. If the model is meant "
                    "to do this, raise the option most_events_per_instant",
                    options.most_events_per_instant)};
    if (mode != Mode::puck) throw ModelError{stuck};
    // The puck is cancelled, since its loop might catch an exception and go on.
    fail(std::make_exception_ptr(stuck));
    active->cancelled = active->disturbed = true;
}

void Scheduler::destroyed_in_use(const std::string& what, Puck user) {
    if (ended) return;
    const std::string problem = fmt::format(
        "{} was destroyed while {} ({}) waited for it or held it. Make it outlive the pucks that use it, "
        "or spawn those in a Scope declared after it",
        what, user.label(), user.site().text());
    if (mode == Mode::outside) {
        // A stepped model is going out of scope. Its pucks must be unwound before any more of the model is destroyed.
        rare->why_ended = problem;
        return unwind_all();
    }
    if (error != nullptr) return;
    fail(std::make_exception_ptr(ModelError(whereabouts({}) + problem)));
    error_is_a_symptom = exceptions->in_flight > 0;
}

void Scheduler::report_gone_too_soon(std::string_view prefix, const Element& element, Site site) {
    if (rare->started || error != nullptr || std::uncaught_exceptions() > 0) return;
    const std::string problem = fmt::format(
        "{}{} ({}) was destroyed before the run began, so it would do nothing. Give it a name in the scope that calls "
        "run(), or keep it in a std::deque there",
        prefix, element.label(), site.text());
    fail(std::make_exception_ptr(ModelError(problem)));
}

}  // namespace detail
}  // namespace pucksim
