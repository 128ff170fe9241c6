#pragma once

#include <memory>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/model/records.hpp>

#include "record_pieces.hpp"

namespace pucksim::detail {

/// The name of the table that needs no code in the model. It has a row for each stay of a puck at an element.
inline constexpr std::string_view stays_table = "puck_stays";

/// While a Recorder exists, the rows of its simulation's record tables go to `send`.
class Recorder {
public:
    /// If the model declares a table before the run starts, the table of stays is left out unless `wants_stays` is set.
    Recorder(Simulation& simulation, bool wants_stays, PieceWriter::Send send);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Sends the rows that are left.
    void flush();

    /// Called by each RecordTable of the model.
    std::shared_ptr<PieceWriter> declare(const std::string& table, const std::vector<RecordColumn>& columns);

private:
    class Stays;

    std::shared_ptr<PieceWriter> add_table(std::string_view table, const std::vector<RecordColumn>& columns);

    Simulation& simulation_;
    bool wants_stays_;
    /// Tables have a weak pointer to this, since a table may outlive the Recorder. Its rows are then dropped.
    std::shared_ptr<PieceWriter::Send> send_;
    std::vector<std::shared_ptr<PieceWriter>> writers_;
    std::unique_ptr<Stays> stays_;
};

/// Whether a row that is finished now is kept. Rows of the warm-up are not, as they are in no statistic.
bool is_past_warmup(const Simulation& simulation, Time time);
/// Adds the cell of a `time` column, and a cell with its date if the simulation has a calendar.
void add_moment(PieceWriter& row, const SimulationCalendar* calendar, Time time);

}  // namespace pucksim::detail
