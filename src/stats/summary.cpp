#include <pucksim/stats/summary.hpp>

#include <fmt/format.h>

#include <functional>
#include <mutex>
#include <set>
#include <stdexcept>

namespace pucksim {
namespace {

template <class Part>
const Part& part_named(const Summary& owner, const std::vector<Part>& parts, const char* what, std::string_view name) {
    for (const Part& part : parts)
        if (part.name == name) return part;
    std::string known;
    for (const Part& part : parts) known.append(known.empty() ? "" : ", ").append(part.name);
    throw std::out_of_range(
        fmt::format("{} '{}' has no {} '{}'. It has: {}", owner.kind, owner.name, what, name, known));
}

}  // namespace

std::string_view prefix_of(LineKind line) {
    static constexpr std::string_view prefixes[] = {"", "get_", "put_", "draw_", "entry_"};
    return prefixes[static_cast<int>(line)];
}

std::string_view Metric::Kind::lasting(std::string_view text) {
    // This cache lets runs seldom take the lock, which a fork could copy while it is held.
    thread_local std::set<std::string_view> seen;
    if (const auto known = seen.find(text); known != seen.end()) return *known;
    static std::mutex adding;
    static auto& names = *new std::set<std::string, std::less<>>;  // A static Result may outlive a static set.
    const std::lock_guard lock{adding};
    return *seen.insert(*names.emplace(text).first).first;
}

void Metric::move_to(LineKind kind) {
    line = kind;
    if (kind == LineKind::main) return;
    // The prefixed names are cached, since each line of each run asks for the same few.
    struct Prefixed {
        const char* plain;
        std::string_view name;
    };
    static constinit thread_local Prefixed recent[5][64]{};
    Prefixed& known = recent[static_cast<int>(kind)][reinterpret_cast<std::uintptr_t>(name.data()) % 61];
    if (known.plain != name.data()) known = {name.data(), Kind::lasting(std::string{prefix_of(kind)} + name)};
    name = {known.name};
}

void Summary::keep_only(MetricFilter wanted) {
    std::erase_if(metrics, std::not_fn(wanted));
    metrics.shrink_to_fit();
    if (!wanted({{"histogram"}, 0, Metric::Role::bin, {}, {}, {}})) histogram = {};
    for (Summary& one : rows) one.keep_only(wanted);
}

const Summary& Summary::row(std::string_view label) const { return part_named(*this, rows, "row", label); }

double Summary::operator[](std::string_view metric) const { return part_named(*this, metrics, "metric", metric).value; }

}  // namespace pucksim
