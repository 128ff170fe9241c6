#pragma once

#include <memory>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/model/records.hpp>

#include "record_pieces.hpp"

namespace pucksim::detail {

/// The table that needs no code: a row for each stay of a puck at an element.
inline constexpr std::string_view stays_table = "puck_stays";

/// While it exists, the rows of a simulation's tables go to `send`.
class Recorder {
public:
    /// Unless it `wants_stays`, there are none if the model declares a table before it starts.
    Recorder(Simulation& simulation, bool wants_stays, PieceWriter::Send send);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Sends the rows that are left.
    void flush();

    /// For the model's tables.
    std::shared_ptr<PieceWriter> declare(const std::string& table, const std::vector<RecordColumn>& columns);

private:
    class Stays;

    std::shared_ptr<PieceWriter> add_table(std::string_view table, const std::vector<RecordColumn>& columns);

    Simulation& simulation_;
    bool wants_stays_;
    /// A table may outlive this, and its rows then go nowhere.
    std::shared_ptr<PieceWriter::Send> send_;
    std::vector<std::shared_ptr<PieceWriter>> writers_;
    std::unique_ptr<Stays> stays_;
};

/// Whether a row that is finished now is kept. Those of the warm-up are not, as they are in no statistic.
bool is_past_warmup(const Simulation& simulation, Time time);
/// The cell of a `time` column, and that of its date if the simulation has a calendar.
void add_moment(PieceWriter& row, const SimulationCalendar* calendar, Time time);

}  // namespace pucksim::detail
