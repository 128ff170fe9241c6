#include "store_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>
#include <unordered_map>

#include "stored_metrics.hpp"
#include "stored_records.hpp"

namespace pucksim::detail {
namespace {

constexpr std::int64_t application_id = 0x5075636b;  // "Puck"
constexpr std::int64_t format_version = 2;

constexpr const char* format_1 = R"(
    CREATE TABLE study (setting TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE scenarios (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, planned INTEGER NOT NULL);
    CREATE TABLE parameters (scenario_id INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, digest TEXT,
                             PRIMARY KEY (scenario_id, name));
    CREATE TABLE metrics (id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_output INTEGER NOT NULL,
                          UNIQUE (name, is_output));
    CREATE TABLE runs (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, fingerprint TEXT NOT NULL, error TEXT,
                       PRIMARY KEY (replication, scenario_id)) WITHOUT ROWID;
    CREATE TABLE run_values (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, position INTEGER NOT NULL,
                             metric_id INTEGER NOT NULL, value REAL,
                             PRIMARY KEY (replication, scenario_id, position)) WITHOUT ROWID;
    CREATE VIEW results AS
        SELECT scenarios.name AS scenario, replication, metrics.name AS metric, value
        FROM run_values JOIN scenarios ON scenarios.id = scenario_id JOIN metrics ON metrics.id = metric_id;
)";

/// A new store is created in format 1, and then upgraded just as an old store is.
constexpr const char* from_1_to_2 = R"(
    CREATE TABLE metric_meanings (metric_id INTEGER PRIMARY KEY, element TEXT NOT NULL, row TEXT, role TEXT NOT NULL,
                                  unit TEXT NOT NULL, line TEXT NOT NULL, hidden INTEGER NOT NULL);
    CREATE TABLE outputs (scenario_id INTEGER NOT NULL, metric_id INTEGER NOT NULL, label TEXT NOT NULL,
                          unit TEXT NOT NULL, at_least REAL, at_most REAL, PRIMARY KEY (scenario_id, metric_id));
    CREATE TABLE record_tables (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE record_columns (table_id INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,
                                 is_text INTEGER NOT NULL, PRIMARY KEY (table_id, position));
    CREATE TABLE recorded_runs (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, choice TEXT NOT NULL,
                                PRIMARY KEY (replication, scenario_id, choice)) WITHOUT ROWID;
    PRAGMA user_version = 2;
)";

std::uint64_t fingerprint_in(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 16); }

/// Describes how two scenarios of the same name differ. The text is empty if they agree.
std::string difference_of(const StoredScenario& ours, const StoredScenario& theirs, const std::string& other) {
    for (const auto& [name, value] : ours.values) {
        const auto found = theirs.values.find(name);
        if (found == theirs.values.end()) return fmt::format("a parameter {}, which {} does not", name, other);
        const StoredValue& their = found->second;
        if (value.digest != their.digest && value.text == their.text)
            return fmt::format("{} = {}, but that file has other contents in {}", name, value.text, other);
        if (value.digest != their.digest || (value.digest.empty() && value.text != their.text))
            return fmt::format("{} = {}, but {} has {}", name, value.text, other, their.text);
    }
    for (const auto& [name, value] : theirs.values)
        if (!ours.values.contains(name)) return fmt::format("no parameter {}, which {} has", name, other);
    return {};
}

/// Inserts many rows with each statement, since SQLite spends more on a statement than on a row.
class ValueWriter {
public:
    explicit ValueWriter(const Database& database) : database_(database) {}

    void write(const Replication& run, std::size_t scenario, const std::vector<std::int64_t>& metrics) {
        for (std::size_t first = 0; first < run.values.size(); first += most_rows) {
            const std::size_t end = std::min(first + most_rows, run.values.size());
            Database::Statement& insert = statement_for(end - first).with(run.number, scenario);
            for (std::size_t i = first; i < end; ++i) insert.and_with(i, metrics[i], run.values[i]);
            insert.step();
        }
    }

private:
    static constexpr std::size_t most_rows = 64;

    Database::Statement& statement_for(std::size_t rows) {
        if (const auto known = statements_.find(rows); known != statements_.end()) return known->second;
        // OR FAIL saves SQLite a journal for the statement. After a failure, the caller's transaction undoes the
        // statement.
        const std::string sql = fmt::format("INSERT OR FAIL INTO run_values VALUES {}",
                                            fmt::join(std::vector<const char*>(rows, "(?1, ?2, ?, ?, ?)"), ", "));
        return statements_.try_emplace(rows, database_, sql.c_str()).first->second;
    }

    const Database& database_;
    std::map<std::size_t, Database::Statement> statements_;
};

}  // namespace

void require_agreement(const Replication& run, std::uint64_t stored_fingerprint, const std::string& store) {
    if (!run.failed() && run.fingerprint != stored_fingerprint)
        throw StudyError(fmt::format(
            "the store {} already has replication {}, with another fingerprint. The model is not deterministic", store,
            run.number));
}

StoreFile::StoreFile(const std::string& path, bool create) : database(path, create) {
    Database::Transaction transaction{database, create};
    const std::int64_t application = database.whole("PRAGMA application_id");
    std::error_code temporary;
    const bool is_one_byte = std::filesystem::file_size(path, temporary) == 1;  // SQLite takes such a file for empty.
    if (create && !is_one_byte && application == 0 && database.whole("SELECT count(*) FROM sqlite_master") == 0) {
        database.run(format_1);
        database.run(from_1_to_2);
        database.run(fmt::format("PRAGMA application_id = {}", application_id).c_str());
    } else if (application != application_id) {
        throw StudyError(fmt::format("{} is not a pucksim store", path));
    } else if (const std::int64_t version = database.whole("PRAGMA user_version");
               version < 1 || version > format_version) {
        throw StudyError(fmt::format("the store {} has format {}, which needs a newer pucksim than this (format {})",
                                     path, version, format_version));
    }
    transaction.commit();
}

bool StoreFile::is_format_1() const { return database.whole("PRAGMA user_version") == 1; }

StudyIdentity StoreFile::identity() const {
    StudyIdentity study;
    for (auto row = database.prepare("SELECT setting, value FROM study"); row.step();)
        study.settings[row.text(0)] = row.text(1);
    if (!study.settings.empty()) study.settings.try_emplace("samples", no_samples);
    auto values = database.prepare("SELECT name, value, digest FROM parameters WHERE scenario_id = ?");
    for (auto row = database.prepare("SELECT id, name, planned FROM scenarios ORDER BY id"); row.step();) {
        if (row.whole(0) != std::ssize(study.scenarios))
            throw StudyError(fmt::format("the store {} is damaged: a scenario is missing", database.path()));
        StoredScenario& scenario =
            study.scenarios.emplace_back(StoredScenario{row.text(1), {}, static_cast<std::uint64_t>(row.whole(2))});
        for (values.with(row.whole(0)); values.step();)
            scenario.values[values.text(0)] = {values.text(1), values.text(2)};
    }
    return study;
}

std::vector<Finished> StoreFile::runs() const {
    const StoredMetrics names{database, is_format_1()};
    std::map<std::pair<std::vector<std::int64_t>, std::int64_t>, std::shared_ptr<std::vector<MetricName>>> lists;

    std::vector<Finished> runs;
    std::vector<std::int64_t> ids;
    const std::int64_t scenarios = database.whole("SELECT count(*) FROM scenarios");
    auto values = database.prepare(
        "SELECT metric_id, value FROM run_values WHERE replication = ? AND scenario_id = ? ORDER BY position");
    for (auto row = database.prepare("SELECT replication, scenario_id, fingerprint, error FROM runs ORDER BY 1, 2");
         row.step();) {
        Replication run{.number = static_cast<std::uint64_t>(row.whole(0)),
                        .fingerprint = fingerprint_in(row.text(2)),
                        .error = row.text(3)};
        ids.clear();
        for (values.with(row.whole(0), row.whole(1)); values.step();) {
            ids.push_back(values.whole(0));
            run.values.push_back(values.real(1));
        }
        const auto [list, is_new] = lists.try_emplace({ids, names.first_with_same_outputs(row.whole(1))});
        const auto known = [&](std::int64_t id) { return names.has(id); };
        if (row.whole(1) < 0 || row.whole(1) >= scenarios || ids.empty() != run.failed() ||
            (is_new && !std::all_of(ids.begin(), ids.end(), known)))
            throw StudyError(fmt::format("the store {} is damaged at replication {}", database.path(), run.number));
        if (is_new) {
            list->second = std::make_shared<std::vector<MetricName>>();
            for (const std::int64_t id : ids) list->second->push_back(names.get(id, row.whole(1)));
        }
        if (!run.failed()) run.metrics = list->second;
        runs.push_back({static_cast<std::size_t>(row.whole(1)), std::move(run)});
    }
    return runs;
}

void StoreFile::set(const std::string& setting, const std::string& value) const {
    database.prepare("INSERT OR REPLACE INTO study VALUES (?, ?)").with(setting, value).step();
}

void StoreFile::plan(std::size_t scenario, std::uint64_t replications) const {
    database.prepare("UPDATE scenarios SET planned = max(planned, ?) WHERE id = ?").with(replications, scenario).step();
}

std::vector<std::size_t> StoreFile::adopt(const StudyIdentity& study, const std::string& other) const {
    // The upgrade happens only here, so that a store that is merely read, or that refuses the study, stays as it was.
    if (is_format_1()) database.run(from_1_to_2);
    const StudyIdentity own = identity();
    const auto refuse = [&](const std::string& difference) {
        return StudyError(fmt::format("the store {} {}", database.path(), difference));
    };
    // The build is compared last, since any other difference says more.
    for (const char* setting : {"model", "seed", "warmup", "until", "unit_nanoseconds", "samples", searched, "build"}) {
        const auto theirs = study.settings.find(setting);
        const auto ours = own.settings.find(setting);
        if (theirs == study.settings.end()) continue;
        if (ours == own.settings.end() && (theirs->first != "samples" || theirs->second != no_samples))
            set(setting, theirs->second);
        if (ours == own.settings.end() || ours->second == theirs->second) continue;
        if (ours->first == "build")
            throw refuse(
                fmt::format("was made by another build of the model than {}. Use a new store, or --accept-build if the "
                            "change leaves the results as they were",
                            other));
        throw refuse(
            fmt::format("has {} = {}, but {} has {}. Use a new store", setting, ours->second, other, theirs->second));
    }

    std::unordered_map<std::string_view, std::size_t> known;
    for (const StoredScenario& scenario : own.scenarios) known.emplace(scenario.name, known.size());
    std::vector<std::size_t> indices;
    auto add_scenario = database.prepare("INSERT INTO scenarios VALUES (?, ?, 0)");
    auto add_value = database.prepare("INSERT INTO parameters VALUES (?, ?, ?, nullif(?, ''))");
    for (const StoredScenario& scenario : study.scenarios) {
        const auto [entry, is_new] = known.emplace(scenario.name, known.size());
        indices.push_back(entry->second);
        if (is_new) {
            add_scenario.with(entry->second, scenario.name).step();
            for (const auto& [name, value] : scenario.values)
                add_value.with(entry->second, name, value.text, value.digest).step();
        } else if (const std::string difference = difference_of(own.scenarios[entry->second], scenario, other);
                   !difference.empty()) {
            throw refuse(fmt::format("has, for scenario '{}', {}. Use a new store, or another name for the scenario",
                                     scenario.name, difference));
        }
        if (scenario.planned > 0) plan(entry->second, scenario.planned);
    }
    return indices;
}

void StoreFile::save(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios) const {
    MetricWriter metrics{database};
    auto find =
        database.prepare("SELECT fingerprint, error IS NULL FROM runs WHERE replication = ? AND scenario_id = ?");
    auto add_run = database.prepare("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, nullif(?, ''))");
    ValueWriter values{database};
    std::optional<RowWriter> rows;
    if (records != nullptr) rows.emplace(database, *records);
    std::set<std::pair<std::size_t, const void*>> described;
    std::unordered_map<const void*, std::vector<std::int64_t>> list_ids;
    for (const auto& [index, run] : runs) {
        const std::size_t scenario = scenarios[index];
        if (rows && !run.failed()) {
            rows->save(index, scenario, run.number);
            note_recorded(scenario, run.number, choice_text(records->options()));
        }
        if (find.with(run.number, scenario).step() && find.whole(1) != 0) {
            require_agreement(run, fingerprint_in(find.text(0)), database.path());
            continue;
        }
        add_run.with(run.number, scenario, fmt::format("{:016x}", run.fingerprint), run.error).step();
        std::vector<std::int64_t>& ids = list_ids[run.metrics.get()];
        while (ids.size() < run.values.size()) ids.push_back(metrics.id_of((*run.metrics)[ids.size()]));
        if (described.emplace(scenario, run.metrics.get()).second)
            for (std::size_t i = 0; i < ids.size() && (*run.metrics)[i].is_output; ++i)
                metrics.describe(scenario, ids[i], (*run.metrics)[i]);
        values.write(run, scenario, ids);
    }
}

void StoreFile::note_recorded(std::size_t scenario, std::uint64_t replication, const std::string& choice) const {
    database.prepare("INSERT OR IGNORE INTO recorded_runs VALUES (?, ?, ?)").with(replication, scenario, choice).step();
}

void StoreFile::copy_rows(const StoreFile& source, const std::vector<std::size_t>& scenarios) const {
    if (source.is_format_1() || source.database.whole("SELECT count(*) FROM record_tables") == 0) return;
    StudyRecords copied{{.folder = std::filesystem::absolute(database.path()).parent_path()}};
    load_rows(
        source.database, copied, [](std::size_t scenario, std::uint64_t) { return scenario; }, false);
    RowWriter rows{database, copied};
    for (auto row = source.database.prepare("SELECT scenario_id, replication, choice FROM recorded_runs");
         row.step();) {
        const auto index = static_cast<std::size_t>(row.whole(0));
        const auto replication = static_cast<std::uint64_t>(row.whole(1));
        rows.save(index, scenarios.at(index), replication);
        note_recorded(scenarios.at(index), replication, row.text(2));
    }
}

bool StoreFile::lacks_rows(std::size_t scenario, std::uint64_t replication) const {
    return records != nullptr &&
           database.whole("SELECT count(*) FROM recorded_runs WHERE replication = ? AND scenario_id = ? AND choice = ?",
                          replication, scenario, choice_text(records->options())) == 0;
}

void StoreFile::save_when_free(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios) {
    unsaved_.insert(unsaved_.end(), runs.begin(), runs.end());
    const auto start = std::chrono::steady_clock::now();
    if (unsaved_.empty() || start < next_turn_ || !database.try_to_write([&] { save(unsaved_, scenarios); })) return;
    unsaved_.clear();
    // One commit straight after another would leave readers no turn.
    const auto end = std::chrono::steady_clock::now();
    next_turn_ = end + std::min<std::chrono::nanoseconds>(50 * (end - start), std::chrono::seconds{1});
}

void StoreFile::save_the_rest(const std::vector<std::size_t>& scenarios) {
    if (unsaved_.empty()) return;
    Database::Transaction transaction{database, true};
    save(std::exchange(unsaved_, {}), scenarios);
    transaction.commit();
}

}  // namespace pucksim::detail
