#include <pucksim/debug/profiler.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include <pucksim/text/text_table.hpp>

namespace pucksim {
namespace {

constexpr std::size_t most_rows = 40;

template <class Row>
void sort_by_time(std::vector<Row>& rows) {
    std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) { return a.seconds > b.seconds; });
}

std::string table_of(std::vector<detail::TextRow> rows) {
    const std::size_t left_out = rows.size() - std::min(rows.size(), most_rows + 1);
    rows.resize(rows.size() - left_out);
    return detail::aligned(rows) + (left_out > 0 ? fmt::format("... and {} more, with less time\n\n", left_out) : "\n");
}

}  // namespace

Profile::Process& Profiler::process_of(std::string_view name) {
    const auto found = processes_.find(name);
    return found != processes_.end() ? found->second
                                     : processes_.emplace(name, Profile::Process{std::string{name}}).first->second;
}

Profile::Line& Profiler::line_at(Site site) {
    return lines_.try_emplace({site.line, site.file != nullptr ? site.file : ""}, Profile::Line{site}).first->second;
}

void Profiler::start(Profile::Process& process, Site site) {
    stop();
    running_ = &process;
    running_from_ = &line_at(site);
    ++running_->activations;
    ++running_from_->activations;
    started_ = Clock::now();
}

void Profiler::stop() {
    if (running_ == nullptr) return;
    const double seconds = std::chrono::duration<double>(Clock::now() - started_).count();
    running_from_->seconds += seconds;
    std::exchange(running_, nullptr)->seconds += seconds;
}

void Profiler::on_spawn(Puck puck) {
    ++process_of(puck.name()).pucks;
    ++line_at(puck.site()).total;
}

void Profiler::on_activate(Puck puck) { start(process_of(puck.name()), puck.site()); }

void Profiler::on_wait(Puck puck) {
    stop();
    ++line_at(puck.site()).total;
    // This hook runs on the waiting puck's stack.
    const std::byte* top = detail::Scheduler::alive(puck)->context.stack().top();
    std::size_t& deepest = process_of(puck.name()).stack_at_wait;
    deepest =
        std::max(deepest, static_cast<std::size_t>(top - static_cast<const std::byte*>(__builtin_frame_address(0))));
}

void Profiler::on_finish(Puck) { stop(); }
void Profiler::on_false_alarm(Puck puck) { ++line_at(puck.site()).false_alarms; }

void Profiler::on_callback(Site site) {
    ++line_at(site).total;
    start(process_of("(callbacks)"), site);
}

bool Profiler::wants_pause() {
    stop();  // A callback has no hook at its end.
    return false;
}

void Profiler::on_end() {
    stop();
    at_end_ = profile();
}

Profile Profiler::profile() const {
    if (!at_end_.processes.empty()) return at_end_;
    Profile profile;
    auto lines = lines_;
    for (const Puck puck : simulation().pucks())
        if (const auto line = lines.find({puck.site().line, puck.site().file != nullptr ? puck.site().file : ""});
            line != lines.end())
            ++line->second.current;
    for (const auto& [name, process] : processes_) profile.processes.push_back(process);
    for (const auto& [place, line] : lines) profile.lines.push_back(line);
    sort_by_time(profile.processes);
    sort_by_time(profile.lines);
    detail::scheduler_of(simulation()).each_record([&](const detail::Record& record) {
        const detail::Stack& stack = record.context.stack();
        if (const std::size_t depth = stack.deepest_use(); depth > profile.deepest_stack) {
            profile.deepest_stack = depth;
            profile.stack_size = stack.size;
        }
    });
    return profile;
}

std::ostream& operator<<(std::ostream& out, const Profile& profile) {
    const auto milliseconds = [](double seconds) { return fmt::format("{:.3f}", 1e3 * seconds); };
    std::vector<detail::TextRow> rows{{"process", "pucks", "activations", "ms", "stack at a wait"}};
    for (const Profile::Process& process : profile.processes)
        rows.push_back({process.name, fmt::to_string(process.pucks), fmt::to_string(process.activations),
                        milliseconds(process.seconds), fmt::to_string(process.stack_at_wait)});
    out << table_of(rows);
    rows = {{"line", "total", "current", "activations", "ms", "false alarms"}};
    for (const Profile::Line& line : profile.lines)
        rows.push_back({line.site.text(), fmt::to_string(line.total), fmt::to_string(line.current),
                        fmt::to_string(line.activations), milliseconds(line.seconds),
                        fmt::to_string(line.false_alarms)});
    return out << table_of(rows)
               << fmt::format("The deepest stack used {} of its {} bytes.\n", profile.deepest_stack,
                              profile.stack_size);
}

}  // namespace pucksim
