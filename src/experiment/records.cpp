#include <pucksim/experiment/records.hpp>

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <set>

#include <pucksim/platform/draft.hpp>
#include <pucksim/text/csv_cell.hpp>

#include "../model/recorder.hpp"

namespace pucksim {

struct StudyRecords::State {
    /// Where one piece of a run's rows lies in the temporary file.
    struct Extent {
        std::streamoff start;
        std::size_t size;
        const detail::RecordLayout* layout;
    };

    /// Visits the pieces of the runs that succeeded, in order.
    template <class Visit>
    void each_extent(const StudyResult& result, Visit visit) const {
        for (const auto& [key, extents] : runs) {
            const ScenarioResult& scenario = result.scenarios.at(key.first);
            const auto run = std::ranges::lower_bound(scenario.replications, key.second, {}, &Replication::number);
            if (run == scenario.replications.end() || run->number != key.second || run->failed()) continue;
            for (const Extent& extent : extents) visit(scenario, key.second, extent);
        }
    }
    std::string_view read(const Extent& extent) {
        buffer.resize(extent.size);
        if (!file.seekg(extent.start).read(buffer.data(), std::ssize(buffer))) fail(errno);
        return buffer;
    }
    [[noreturn]] void fail(int cause) const {
        throw std::runtime_error(fmt::format("the records cannot be kept in {}: {}", options.folder.string(),
                                             std::generic_category().message(cause)));
    }

    RecordOptions options;
    std::fstream file{};
    std::streamoff size = 0;
    int error = 0;
    std::string buffer{};
    std::map<std::pair<std::size_t, std::uint64_t>, std::vector<Extent>> runs{};
    /// The layouts of the tables, keyed by their packed form.
    std::map<std::string, detail::RecordLayout, std::less<>> layouts{};
    std::set<std::string> tables_seen{};
};

StudyRecords::StudyRecords(RecordOptions options) : state_(std::make_unique<State>()) {
    if (options.folder.empty()) options.folder = std::filesystem::temp_directory_path();
    state_->options = std::move(options);
    // The file is unlinked as soon as it is open, so that nothing is left however the program ends.
    const detail::Draft draft{state_->options.folder};
    // The file is unbuffered, so that a forked process has nothing to flush.
    state_->file.rdbuf()->pubsetbuf(nullptr, 0);
    if (draft.exists()) state_->file.open(draft.path(), std::ios::in | std::ios::out | std::ios::binary);
    if (!state_->file.is_open()) state_->fail(errno);
}

StudyRecords::~StudyRecords() = default;

const RecordOptions& StudyRecords::options() const { return state_->options; }

void StudyRecords::add(std::size_t scenario, std::uint64_t replication, bool is_first, std::string_view piece) {
    State& state = *state_;
    std::vector<State::Extent>& extents = state.runs[{scenario, replication}];
    if (is_first) extents.clear();
    std::string_view rows = piece;
    detail::RecordLayout layout = detail::unpack_layout(rows);
    state.tables_seen.insert(layout.table);
    const std::vector<std::string>& wanted = state.options.tables;
    if (state.error != 0 || (!wanted.empty() && std::ranges::find(wanted, layout.table) == wanted.end())) return;
    if (!state.file.seekp(state.size).write(piece.data(), std::ssize(piece))) state.error = errno != 0 ? errno : EIO;
    const auto known = state.layouts.emplace(piece.substr(0, piece.size() - rows.size()), std::move(layout)).first;
    extents.push_back({std::exchange(state.size, state.size + std::ssize(piece)), piece.size(), &known->second});
}

bool StudyRecords::has(std::size_t scenario, std::uint64_t replication) const {
    return state_->runs.contains({scenario, replication});
}

void StudyRecords::check() const {
    if (state_->error != 0) state_->fail(state_->error);
}

void StudyRecords::each_piece(std::size_t scenario, std::uint64_t replication,
                              const std::function<void(std::string_view)>& visit) const {
    check();
    if (const auto run = state_->runs.find({scenario, replication}); run != state_->runs.end())
        for (const State::Extent& extent : run->second) visit(state_->read(extent));
}

std::vector<std::string> StudyRecords::tables(const StudyResult& result) const {
    std::vector<std::string> names = state_->options.tables;
    std::set<std::string> known = state_->tables_seen;
    known.emplace(detail::stays_table);
    for (const std::string& name : names)
        if (!known.contains(name))
            throw StudyError(fmt::format("the model has no table of records '{}'. {}", name,
                                         detail::hint(name, {known.begin(), known.end()})));
    if (!names.empty()) return names;
    state_->each_extent(result, [&](const ScenarioResult&, std::uint64_t, const State::Extent& extent) {
        if (std::ranges::find(names, extent.layout->table) == names.end()) names.push_back(extent.layout->table);
    });
    if (names.size() > 1) std::erase(names, detail::stays_table);
    return names;
}

void StudyRecords::write_csv(std::ostream& out, const StudyResult& result, const std::string& table) const {
    check();
    const std::vector<std::string> all = tables(result);
    if (!table.empty() && std::ranges::find(all, table) == all.end())
        throw StudyError(fmt::format("no table '{}' was recorded. {}", table, detail::hint(table, all)));
    detail::RecordLayout whole{!table.empty() || all.empty() ? table : all.front(), {{"finished"}}};
    const detail::RecordLayout* latest = nullptr;
    state_->each_extent(result, [&](const ScenarioResult&, std::uint64_t, const State::Extent& extent) {
        if (extent.layout->table == whole.table && std::exchange(latest, extent.layout) != extent.layout)
            whole.include(*extent.layout);
    });
    out << "scenario,replication," << detail::csv_header(whole);
    std::string lines;
    state_->each_extent(result, [&](const ScenarioResult& scenario, std::uint64_t number, const State::Extent& extent) {
        if (extent.layout->table != whole.table) return;
        lines.clear();
        detail::append_csv(lines, state_->read(extent), whole,
                           fmt::format("{},{},", detail::csv_cell(scenario.scenario.name), number));
        out << lines;
    });
}

}  // namespace pucksim
