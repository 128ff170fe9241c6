#include <fmt/format.h>

#include <algorithm>

#include <pucksim/platform/exceptions.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

void clear_extras(Record& record) {
    Extras& extras = record.extras();
    extras.data.reset();
    PuckDescription::disown(std::exchange(extras.description, nullptr));
    while (extras.memberships != nullptr) extras.memberships->list->drop(record.handle());
    extras.readers.wake();
    extras.interrupts.clear();
    extras.interrupts_delivered = 0;
    extras.pausers.clear();
    extras.is_followed = false;
    record.has_extras = false;
}

}  // namespace

Record::Record() = default;
Record::~Record() = default;

Extras& Record::begin_extras() {
    has_extras = true;
    if (!rarely_needed) rarely_needed = std::make_unique<Extras>();
    return *rarely_needed;
}

void check_stack_size(std::size_t size, Site site) {
    if (size < std::size_t{32} << 10 || size > std::size_t{1} << 30)
        throw_model_error(fmt::format("stack_size is {} bytes, but must be from 32 KiB to 1 GiB", size), site);
}

void* Record::large_closure(std::size_t size) {
    std::vector<CacheLine>& lines = extras().large_closure;
    lines.resize(std::max(lines.size(), size / sizeof(CacheLine) + 1));
    return lines.data();
}

const char* Record::copy_name(std::string_view text) { return extras().name.assign(text).c_str(); }

void Scheduler::check_spawn(Site site) {
    if (steps_until_check <= 0) check_progress(site);
    forbid_in_condition("a spawn", site);
    if (ended && mode == Mode::outside)
        throw_model_error("this simulation has ended, so no puck can be spawned. Make a new one", site);
    if (live_count >= options.most_pucks && !ended)
        throw_model_error(fmt::format("{} pucks are alive. If a queue grows without end, arrivals outrun the service. "
                                      "If the model is meant to be this large, raise the option most_pucks",
                                      live_count),
                          site);
}

Record& Scheduler::take_record(const SpawnOptions& spawning) {
    check_stack_size(spawning.stack_size, spawning.name.site);
    const auto [entry, is_new] = rare->records_by_stack_size.try_emplace(spawning.stack_size);
    Pool<Record>& pool = entry->second;
    if (is_new) other_pools.push_back(&pool);
    Record& record = pool.take();
    if (record.closure_on_stack == nullptr) give_stack(record, pool, spawning.stack_size, spawning.name.site);
    return record;
}

void Scheduler::give_stack(Record& record, Pool<Record>& pool, std::size_t size, Site site) {
    record.pool = &pool;
    if (rare->stacks_taken == 0) install_fault_handlers();
    Stack stack;
    try {
        stack = options.stacks->take(size);
    } catch (const std::runtime_error& shortage) {
        record.pool->give_back(record);
        throw_model_error(fmt::format("with {} pucks alive, {}", live_count, shortage.what()), site);
    }
    // The tops of the stacks are staggered, since they would otherwise compete for the same few cache sets. A puck that
    // uses little stack still touches only one page.
    std::byte* top = stack.top() - rare->stacks_taken++ * 5 % 32 * sizeof(CacheLine) - Record::closure_room;
    record.scheduler = this;
    record.closure_on_stack = top;
    record.context.create(stack, top, run_pucks);
}

[[gnu::always_inline]] inline void Scheduler::retire(Record& record) {
    if (record.has_extras) clear_extras(record);
    tell([&](Observer& observer) { observer.on_finish(record.handle()); });
    record.id = 0;
    record.disturbed = record.cancelled = false;
    record.waits_since_cancel = 0;
    --live_count;
    if (record.in_background) [[unlikely]] {
        record.in_background = false;
        --background_pucks;
    } else if (careful) [[unlikely]] {
        rare->idle_period.reset();
    }
}

void Scheduler::take_exception_of_puck() noexcept {
    // Rethrowing to find the type would double the time that unwinding takes at the end of a run.
    const std::type_info* type = type_of_caught_exception();
    if (type != nullptr && *type == typeid(Cancelled)) return;
    try {
        throw;
    } catch (Interrupt& interrupt) {
        interrupt.message_ = fmt::format(
            "{}the interrupt '{}' was not caught. Put the wait in try {{ }} catch (const Interrupt&), or use cancel() "
            "to end the puck",
            whereabouts({}), interrupt.cause());
    } catch (...) {
    }
    fail(std::current_exception());
}

Turn Scheduler::finish(Record& record) {
    retire(record);
    record.pool->give_back(record);
    return hand_over(record);
}

void Scheduler::run_pucks(Context::Arrival arrival) noexcept {
    end_backtraces_here();
    Context::arrive(arrival);
    Scheduler& scheduler = *running;
    Record& record = *scheduler.active;
    while (record.body != nullptr) record.body(record);
    record.context.announced_jump(scheduler.host.context, true);
    std::terminate();
}

void Scheduler::abandon_active(std::string_view problem) {
    Record& record = *active;
    fail(std::make_exception_ptr(ModelError(whereabouts({}).append(problem))));
    retire(record);
    record.pool = nullptr;  // Its locals may still be linked to elements, so the stack is never used again.
    switch_carefully(record);
    std::terminate();
}

void Scheduler::cancel(Record& record, bool insist) {
    const Mode caller_mode = mode;
    Record& caller = *active;
    if (!record.cancelled) tell([&](Observer& observer) { observer.on_cancel(record.handle()); });
    const bool under_way = std::exchange(record.cancelled, true);
    flag(record);
    if (&record == &caller || (under_way && !insist)) return;

    // An action may be running on the very stack that has to unwind, so it cannot wait for the unwinding.
    const bool caller_waits = caller_mode != Mode::action;
    const RunningScope scope{*this};
    disturb(record);
    unschedule(record);
    if (caller_waits) make_first(caller, Event::cancelling_rank);
    make_first(record, Event::cancelling_rank);
    if (!caller_waits) return;
    use_careful_path();
    switch_carefully(caller);
    mode = caller_mode;
}

std::optional<Puck> Scheduler::owner_of(const void* place) const {
    if (recipient || mode != Mode::puck) return recipient;
    // Only a local variable takes ownership. Otherwise a puck that grows a shared vector would own every hold in it.
    return is_local(place, active->context.stack()) ? std::optional{active->handle()} : std::nullopt;
}

void Scheduler::follow_waits_of(Record& record) {
    record.extras().readers.note_read();
    record.extras().is_followed = true;
    flag(record);
}

std::vector<Record*> Scheduler::live_records() const {
    std::vector<Record*> live;
    if (live_count == 0) return live;
    each_record([&](Record& record) {
        if (record.id != 0) live.push_back(&record);
    });
    std::sort(live.begin(), live.end(), [](const Record* a, const Record* b) { return a->id < b->id; });
    return live;
}

}  // namespace pucksim::detail
