#include <pucksim/debug/profiler.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <ostream>

#include <pucksim/kernel/view.hpp>
#include <pucksim/text/spelling.hpp>
#include <pucksim/text/text_table.hpp>

#include "memo.hpp"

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

struct Profiler::Counts {
    using Clock = std::chrono::steady_clock;

    /// The key is the file's name as text, since a header that several files include may have its name at several
    /// addresses.
    static std::pair<long, std::string_view> key_of(Site site) {
        return {site.line, site.file != nullptr ? site.file : ""};
    }

    Profile::Process& process_of(std::string_view name) {
        return *recent_processes.get(detail::hash_of(name.data()), std::tuple{name}, [&](Profile::Process*& process) {
            const std::string* group = simulation.group_of(name);
            std::string key = group == nullptr ? std::string{name} : group->empty() ? "(hidden)" : *group;
            const auto names_it = [&](const std::string& pattern) { return detail::matches(pattern, name); };
            const auto names_group = [&](const std::string& pattern) { return detail::matches(pattern, key); };
            if (std::ranges::any_of(patterns, names_it))
                key = name;
            else if (!patterns.empty() && std::ranges::none_of(patterns, names_group))
                key = "(others)";
            process = &processes.try_emplace(key, Profile::Process{key}).first->second;
        });
    }

    Profile::Line& line_at(Site site) {
        return *recent_lines.get(site, [&](Profile::Line*& line) {
            line = &lines.try_emplace(key_of(site), Profile::Line{site}).first->second;
        });
    }

    void start(std::string_view name, Site site) {
        stop();
        running = &process_of(name);
        running_from = &line_at(site);
        ++running->activations;
        ++running_from->activations;
        started = Clock::now();
    }

    void stop() {
        if (running == nullptr) return;
        const double seconds = std::chrono::duration<double>(Clock::now() - started).count();
        running_from->seconds += seconds;
        std::exchange(running, nullptr)->seconds += seconds;
    }

    Counts(const Simulation& of, std::vector<std::string> chosen) : simulation(of), patterns(std::move(chosen)) {}

    const Simulation& simulation;
    std::vector<std::string> patterns;
    std::map<std::string, Profile::Process> processes;
    std::map<std::pair<long, std::string_view>, Profile::Line> lines;
    detail::Memo<Profile::Process*, std::string> recent_processes;
    detail::MemoBySite<Profile::Line*> recent_lines;
    Profile::Process* running = nullptr;
    Profile::Line* running_from = nullptr;
    Clock::time_point started;
};

Profiler::Profiler(Simulation& simulation, std::vector<std::string> pucks)
    : Observer(simulation), counts_(std::make_unique<Counts>(simulation, std::move(pucks))) {
    SimulationView{simulation}.measure_stacks();
}

Profiler::~Profiler() = default;

void Profiler::on_spawn(Puck puck) {
    ++counts_->process_of(puck.name()).pucks;
    ++counts_->line_at(puck.site()).total;
}

void Profiler::on_activate(Puck puck) { counts_->start(puck.name(), puck.site()); }

void Profiler::on_wait(Puck puck) {
    Profile::Process* const running = counts_->running;
    counts_->stop();
    ++counts_->line_at(puck.site()).total;
    // This hook runs on the waiting puck's stack.
    std::size_t& deepest = (running != nullptr ? *running : counts_->process_of(puck.name())).stack_at_wait;
    deepest = std::max(deepest, SimulationView::stack_in_use(puck));
}

void Profiler::on_finish(Puck) { counts_->stop(); }
void Profiler::on_false_alarm(Puck puck) { ++counts_->line_at(puck.site()).false_alarms; }

void Profiler::on_callback(Site site) {
    ++counts_->line_at(site).total;
    counts_->start("(callbacks)", site);
}

bool Profiler::wants_pause() {
    counts_->stop();  // A callback has no hook at its end.
    return false;
}

void Profiler::on_end() {
    counts_->stop();
    at_end_ = profile();
}

Profile Profiler::profile() const {
    if (!at_end_.processes.empty()) return at_end_;
    Profile profile;
    auto lines = counts_->lines;
    for (const Puck puck : simulation().pucks())
        if (const auto line = lines.find(Counts::key_of(puck.site())); line != lines.end()) ++line->second.current;
    for (const auto& [name, process] : counts_->processes) profile.processes.push_back(process);
    for (const auto& [place, line] : lines) profile.lines.push_back(line);
    sort_by_time(profile.processes);
    sort_by_time(profile.lines);
    const auto [used, size] = SimulationView{simulation()}.deepest_stack();
    profile.deepest_stack = used;
    profile.stack_size = size;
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
