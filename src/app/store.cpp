#include <pucksim/app/store.hpp>

#include <fmt/format.h>

#include "../experiment/worker.hpp"
#include "store_file.hpp"

namespace pucksim {
namespace {

using detail::Database;
using detail::Finished;
using detail::StoreFile;
using detail::StudyIdentity;

bool same_results(const Replication& a, const Replication& b) {
    const auto same = [](double x, double y) { return x == y || (x != x && y != y); };
    return !b.failed() && a.fingerprint == b.fingerprint && *a.metrics == *b.metrics &&
           std::equal(a.values.begin(), a.values.end(), b.values.begin(), same);
}

void check_repeatable(const detail::Plan& plan, const std::vector<Finished>& stored, const std::string& path) {
    const RunOptions plain;
    detail::Worker worker{plan, plain};
    std::vector<bool> checked(plan.scenarios.size());
    for (const auto& [scenario, run] : stored) {
        if (run.failed() || checked[scenario]) continue;
        checked[scenario] = true;
        if (!same_results(run, worker.run({scenario, run.number}).replication))
            throw StudyError(fmt::format(
                "this build does not repeat replication {} of scenario '{}' in the store {}. Use a new store",
                run.number, plan.scenarios[scenario].name, path));
    }
}

struct Contents {
    StudyIdentity identity;
    /// Those of a scenario are in order of replication.
    std::vector<Finished> runs;
};

Contents contents_of(const StoreFile& file) {
    const Database::Transaction snapshot{file.database, false};
    return {file.identity(), file.runs()};
}

StudyResult result_of(Contents contents, const std::string& path) {
    StudyIdentity& identity = contents.identity;
    if (identity.scenarios.empty()) throw StudyError(fmt::format("the store {} holds no study yet", path));
    StudyResult result{
        identity.settings["model"],
        {.seed = std::strtoull(identity.settings["seed"].c_str(), nullptr, 10),
         .replications = 0,
         .unit = std::chrono::nanoseconds{detail::parse_whole(identity.settings["unit_nanoseconds"]).value_or(0)},
         .warmup = detail::time_from_string(identity.settings["warmup"]),
         .until = detail::time_from_string(identity.settings["until"]),
         .scenarios = {}}};
    for (const detail::StoredScenario& stored : identity.scenarios) {
        Scenario& scenario = result.study.scenarios.emplace_back(Scenario{stored.name});
        for (const auto& [name, value] : stored.values) scenario.values[name] = value.text;
        result.scenarios.push_back({scenario});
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
};

Store::Store(const std::string& path, StoreOptions options) {
    if (path.empty()) throw StudyError("the path of the store is empty");
    state_.reset(new State{{path, true}, options});  // NOLINT(modernize-make-unique): an aggregate that cannot move.
}

Store::~Store() = default;

std::vector<Finished> Store::open(const detail::Plan& plan) {
    StoreFile& file = state_->file;
    const StudyIdentity identity = detail::identity_of(plan);
    Database::Transaction transaction{file.database, true};
    const bool rebuilt =
        state_->options.accept_build && file.identity().settings["build"] != identity.settings.at("build");
    if (rebuilt) file.set("build", identity.settings.at("build"));
    state_->scenarios = file.adopt(identity, "this run");

    std::map<std::size_t, std::size_t> in_plan;
    for (const std::size_t in_file : state_->scenarios) in_plan.emplace(in_file, in_plan.size());
    std::vector<Finished> runs;
    for (Finished& run : file.runs()) {
        if (in_plan.contains(run.scenario))
            runs.push_back({in_plan[run.scenario], std::move(run.replication)});
        else if (rebuilt && !run.replication.failed())
            throw StudyError(
                fmt::format("the store {} also has scenario '{}'. To accept a build, give all its scenarios, so that "
                            "each is checked",
                            file.database.path(), file.identity().scenarios[run.scenario].name));
    }
    if (rebuilt) check_repeatable(plan, runs, file.database.path());
    transaction.commit();
    return runs;
}

void Store::expect(std::uint64_t replications) {
    Database::Transaction transaction{state_->file.database, true};
    for (const std::size_t scenario : state_->scenarios) state_->file.plan(scenario, replications);
    transaction.commit();
}

void Store::save(std::span<const Finished> runs) {
    Database::Transaction transaction{state_->file.database, true};
    state_->file.save(runs, state_->scenarios);
    transaction.commit();
}

void Store::merge(const std::string& path) {
    const Contents source = contents_of({path, false});
    Database::Transaction transaction{state_->file.database, true};
    state_->file.save(source.runs, state_->file.adopt(source.identity, path));
    transaction.commit();
}

StudyResult Store::read() const { return result_of(contents_of(state_->file), state_->file.database.path()); }

StudyResult read_stores(const std::vector<std::string>& paths) {
    if (paths.empty()) throw StudyError("there is no store to read");
    if (paths.size() == 1) return result_of(contents_of({paths.front(), false}), paths.front());
    // A temporary store checks that they hold one study. Their runs stay out of it, as writing costs the most.
    StoreFile merged{"", true};
    merged.database.call_it(paths.front());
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
