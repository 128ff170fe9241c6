#include <pucksim/app/store.hpp>

#include <fmt/format.h>

#include "../experiment/repeats.hpp"
#include "store_file.hpp"
#include "stored_records.hpp"

namespace pucksim {
namespace {

using detail::Database;
using detail::Finished;
using detail::StoreFile;
using detail::StudyIdentity;

/// A setting that a store gets when a repeated run of its model gives other results.
constexpr const char* not_repeatable = "not_repeatable";

void require_repeatable(const StudyIdentity& identity, const std::string& path) {
    if (const auto mark = identity.settings.find(not_repeatable);
        mark != identity.settings.end() && mark->second == "1")
        throw StudyError(fmt::format(
            "the store {} has the runs of a model that did not repeat itself. Mend the model, and use a new store",
            path));
}

/// If the store has no run of the study's scenarios, this checks the model by repeating a run of another stored
/// scenario. The check is skipped if that scenario's input files are gone or have changed.
std::optional<std::string> difference_in_other_scenario(const StoreFile& file, const detail::Plan& plan,
                                                        const RunOptions& options, Finished run) try {
    const detail::StoredScenario stored = file.identity().scenarios[std::exchange(run.scenario, 0)];
    Study study = plan.study;
    study.sweeps.clear();
    study.scenarios = {{stored.name}};
    for (const auto& [name, value] : stored.values) study.scenarios[0].values[name] = value.text;
    const detail::Plan other{plan.model, study};
    const StudyIdentity identity = detail::identity_of(other);
    for (const auto& [name, value] : identity.scenarios[0].values)
        if (value.digest != stored.values.at(name).digest) return std::nullopt;
    return detail::difference_from_stored(other, options, {std::move(run)}, false);
} catch (const std::runtime_error&) {
    return std::nullopt;
}

struct Contents {
    StudyIdentity identity;
    /// The runs of each scenario are in order of replication.
    std::vector<Finished> runs;
};

Contents contents_of(const StoreFile& file) {
    const Database::Transaction snapshot{file.database, false};
    Contents contents{file.identity(), file.runs()};
    require_repeatable(contents.identity, file.database.path());
    return contents;
}

/// For the store of a search, keeps only the finalists with their final runs. The earlier runs are biased, since they
/// were used to choose the finalists.
void keep_what_was_planned(Contents& contents) {
    std::vector<detail::StoredScenario>& scenarios = contents.identity.scenarios;
    std::vector<std::size_t> places;
    places.reserve(scenarios.size());
    std::size_t kept = 0;
    for (const detail::StoredScenario& scenario : scenarios) places.push_back(scenario.planned > 0 ? kept++ : 0);
    if (kept == 0) throw StudyError("the store has a search that has not finished. Its own command carries it on");
    std::erase_if(contents.runs,
                  [&](const Finished& run) { return run.replication.number > scenarios[run.scenario].planned; });
    for (Finished& run : contents.runs) run.scenario = places[run.scenario];
    std::erase_if(scenarios, [](const detail::StoredScenario& scenario) { return scenario.planned == 0; });
}

StudyResult result_of(Contents contents, const std::string& path) {
    StudyIdentity& identity = contents.identity;
    if (identity.scenarios.empty()) throw StudyError(fmt::format("the store {} holds no study yet", path));
    StudyResult result{
        identity.settings["model"],
        {.seed = detail::parse_unsigned(identity.settings["seed"]).value_or(0),
         .replications = 0,
         .unit = std::chrono::nanoseconds{detail::parse_whole(identity.settings["unit_nanoseconds"]).value_or(0)},
         .warmup = detail::time_from_string(identity.settings["warmup"]),
         .until = detail::time_from_string(identity.settings["until"]),
         .scenarios = {},
         .samples = detail::samples_in(identity.settings["samples"])}};
    if (identity.settings.contains(detail::searched)) keep_what_was_planned(contents);
    for (const detail::StoredScenario& stored : identity.scenarios) {
        Scenario& scenario = result.study.scenarios.emplace_back(Scenario{stored.name});
        for (const auto& [name, value] : stored.values) scenario.values[name] = value.text;
        result.scenarios.push_back({scenario, {}, result.study.samples.runs_each});
        result.missing += stored.planned;
    }
    for (Finished& run : contents.runs) {
        std::vector<Replication>& runs = result.scenarios[run.scenario].replications;
        if (run.replication.number <= identity.scenarios[run.scenario].planned) --result.missing;
        runs.push_back(std::move(run.replication));
        result.study.replications = std::max<std::uint64_t>(result.study.replications, runs.size());
    }
    return result;
}

}  // namespace

struct Store::State {
    StoreFile file;
    StoreOptions options;
    /// For each scenario of the study that is open, its index in the file.
    std::vector<std::size_t> scenarios{};
    /// For a search, the runs that the file had when it was opened, by the file's index of their scenario.
    std::multimap<std::size_t, Replication> earlier{};
};

Store::Store(const std::string& path, StoreOptions options) {
    if (path.empty()) throw StudyError("the path of the store is empty");
    state_.reset(new State{{path, true}, options});  // NOLINT(modernize-make-unique): an aggregate that cannot move.
}

Store::~Store() = default;

std::vector<Finished> Store::open(const detail::Plan& plan, const RunOptions& options) {
    StoreFile& file = state_->file;
    const std::string& path = file.database.path();
    StudyIdentity identity = detail::identity_of(plan);
    if (plan.changes) identity.settings[detail::searched] = "1";
    const auto adopt = [&] {
        StudyIdentity stored = file.identity();
        if (plan.study.check_repeats) require_repeatable(stored, path);
        if (stored.settings.contains(not_repeatable)) file.set(not_repeatable, "0");
        const bool rebuilt = state_->options.accept_build && stored.settings["build"] != identity.settings.at("build");
        if (rebuilt) file.set("build", identity.settings.at("build"));
        state_->scenarios = file.adopt(identity, "this run");
        return rebuilt;
    };

    // The repeats may be long, so the store is neither locked nor changed until they have agreed.
    std::optional<Database::Transaction> transaction{std::in_place, file.database, true};
    const bool rebuilt = adopt();
    std::map<std::size_t, std::size_t> in_plan;
    for (const std::size_t in_file : state_->scenarios) in_plan.emplace(in_file, in_plan.size());
    std::vector<Finished> runs;
    std::optional<Finished> other;
    state_->earlier.clear();
    for (Finished& run : file.runs()) {
        if (plan.changes) state_->earlier.emplace(run.scenario, run.replication);
        if (in_plan.contains(run.scenario))
            runs.push_back({in_plan[run.scenario], std::move(run.replication)});
        else if (!other && !run.replication.failed())
            other = std::move(run);
    }
    if (rebuilt && other && (!plan.changes || runs.empty()))
        throw StudyError(fmt::format(
            "the store {} also has scenario '{}'. To accept a build, give all its scenarios, so that each is checked",
            path, file.identity().scenarios[other->scenario].name));
    if (!runs.empty() || other) {
        transaction.reset();
        auto difference = detail::difference_from_stored(plan, options, runs, rebuilt);
        if (runs.empty()) difference = difference_in_other_scenario(file, plan, options, *other);
        if (difference)
            throw StudyError(fmt::format(
                "the model does not repeat {}. Since the store {} was made, {}a file that the model reads or a shared "
                "library has changed, or else the model depends on more than its seed. Use a new store",
                *difference, path, rebuilt ? "the program, " : ""));
        transaction.emplace(file.database, true);
        adopt();
    }
    file.records = options.records;
    std::erase_if(runs, [&](const Finished& run) {
        return file.lacks_rows(state_->scenarios[run.scenario], run.replication.number);
    });
    transaction->commit();
    return runs;
}

std::vector<Finished> Store::revise(const detail::Plan& plan) {
    Database::Transaction transaction{state_->file.database, true};
    state_->scenarios = state_->file.adopt(detail::identity_of(plan), "this run");
    transaction.commit();
    std::vector<Finished> runs;
    for (std::size_t i = 0; i < state_->scenarios.size(); ++i)
        for (auto [run, end] = state_->earlier.equal_range(state_->scenarios[i]); run != end; ++run)
            runs.push_back({i, run->second});
    return runs;
}

void Store::mark_not_repeatable() { state_->file.set(not_repeatable, "1"); }

void Store::expect(std::uint64_t replications) {
    Database::Transaction transaction{state_->file.database, true};
    for (const std::size_t scenario : state_->scenarios) state_->file.plan(scenario, replications);
    transaction.commit();
}

void Store::save(std::span<const Finished> runs) { state_->file.save_when_free(runs, state_->scenarios); }

void Store::finish() { state_->file.save_the_rest(state_->scenarios); }

void Store::merge(const std::string& path) {
    const StoreFile other{path, false};
    const Contents source = contents_of(other);
    Database::Transaction transaction{state_->file.database, true};
    const std::vector<std::size_t> scenarios = state_->file.adopt(source.identity, path);
    state_->file.records = nullptr;
    state_->file.save(source.runs, scenarios);
    std::error_code absent;
    if (!std::filesystem::equivalent(path, state_->file.database.path(), absent))
        state_->file.copy_rows(other, scenarios);
    transaction.commit();
}

StudyResult Store::read() const { return result_of(contents_of(state_->file), state_->file.database.path()); }

void read_records(const std::string& path, const StudyResult& result, StudyRecords& records) {
    const StoreFile file{path, false};
    const Database::Transaction snapshot{file.database, false};
    if (file.is_format_1()) return;
    std::map<std::string_view, std::size_t> indices;
    for (const ScenarioResult& scenario : result.scenarios) indices.emplace(scenario.scenario.name, indices.size());
    const std::vector<detail::StoredScenario> stored = file.identity().scenarios;
    detail::load_rows(
        file.database, records,
        [&](std::size_t scenario, std::uint64_t replication) -> std::optional<std::size_t> {
            const auto index = indices.find(stored.at(scenario).name);
            if (index == indices.end() || !std::ranges::binary_search(result.scenarios[index->second].replications,
                                                                      replication, {}, &Replication::number))
                return std::nullopt;
            return index->second;
        },
        true);
}

StudyResult read_stores(const std::vector<std::string>& paths) {
    if (paths.empty()) throw StudyError("there is no store to read");
    if (paths.size() == 1) return result_of(contents_of({paths.front(), false}), paths.front());
    // A temporary store checks that the stores hold one study. The runs are not written to it, as that would be slow.
    StoreFile merged{"", true};
    merged.database.set_name_for_messages(paths.front());
    const Database::Transaction transaction{merged.database, true};
    std::map<std::pair<std::size_t, std::uint64_t>, Replication> runs;
    for (const std::string& path : paths) {
        Contents source = contents_of({path, false});
        const std::vector<std::size_t> scenarios = merged.adopt(source.identity, path);
        for (auto& [scenario, run] : source.runs) {
            const auto [kept, is_new] = runs.try_emplace({scenarios[scenario], run.number});
            if (is_new || kept->second.failed())
                kept->second = std::move(run);
            else
                detail::require_agreement(run, kept->second.fingerprint, paths.front());
        }
    }
    Contents all{merged.identity(), {}};
    for (auto& [key, run] : runs) all.runs.push_back({key.first, std::move(run)});
    return result_of(std::move(all), paths.front());
}

}  // namespace pucksim
