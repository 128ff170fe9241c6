#pragma once

#include <map>

#include <pucksim/kernel/action.hpp>
#include <pucksim/model/tabulation.hpp>

#include "periods.hpp"
#include "stays.hpp"

namespace pucksim::detail {

inline constexpr double no_figure = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::size_t line_kinds = static_cast<std::size_t>(LineKind::entry) + 1;

/// The row in which a stay is counted.
struct CellPlace {
    std::size_t key;
    std::size_t period;
};

/// How many values were compared with the threshold, and how many were above it.
struct Exceedances {
    void add(bool is_above, double count = 1) {
        all += count;
        above += is_above ? count : 0;
    }
    double share() const { return above / all; }

    double all = 0;
    double above = 0;
};

/// Observations, or the waits in one line.
struct Observations {
    Statistics values;
    Exceedances exceedances;
    double arrivals = 0;
    double gave_up = 0;
};

/// The quantities that are weighted by time. The lengths of the lines come first.
enum Weighted : std::uint8_t { units_held = line_kinds, level_value, level_above, weighted_kinds };

struct RowFigures {
    std::map<LineKind, Observations> lines;
    Moments holding_times;
    std::array<double, weighted_kinds> areas{};
};

/// A quantity that is weighted by time, with the time from which its area has yet to be added up.
struct Standing {
    double value = 0;
    Time since;
};

/// The figures that a Tabulation keeps of its subject, which is the element that it tabulates. This is also an Action,
/// which fires at the end of each period to read the subject's own means over time, such as its utilisation.
class TabulationCells final : ElementListener, StayTracker<CellPlace>, Action {
public:
    TabulationCells(Tabulation& owner, Element& subject, RowsBy rows, const TabulationOptions& options);

    void clear();
    void summarize(Summary& summary);
    /// Whether every run has the same rows, whatever happens in it.
    bool has_fixed_rows() const { return rows_.keys_.empty() && periods_.cycle() > 0; }
    /// A row in which nothing has happened.
    Summary blank_row() { return row_of({}, {}, 0, {}); }

private:
    enum class Subject : std::uint8_t { tally, counter, level, other };
    struct OfKey {
        std::array<Standing, weighted_kinds> standing{};
        std::vector<std::unique_ptr<RowFigures>> rows{};
    };

    void on_event(const ElementEvent& event) override;
    void on_record(double value, Time since) override;
    void on_reset() override;
    CellPlace on_arrival(const TrackedStay& stay) override;
    void on_end_of_wait(const NotedStay& stay) override;
    void on_hold(const NotedStay& stay, double more_units) override;
    void on_end_of_stay(const NotedStay& stay, StayOutcome outcome) override;
    void fire() override;
    bool needed() const override { return false; }
    std::string describe() const override { return "the end of a period of " + owner_.label(); }

    std::size_t key_of(Puck puck);
    Periods::Period period_at(Time time);
    RowFigures& row(CellPlace where);
    void check_size(std::size_t keys, std::size_t periods) const;
    template <class Add>
    void spread(Standing& standing, bool up_to_now, Add add);
    void spread(std::size_t key, std::size_t weighted, bool up_to_now);
    void spread_time(bool up_to_now);
    void change(std::size_t key, std::size_t weighted, double by);
    void compare_wait(const NotedStay& stay);
    void set_use(double units);
    void add_ratios_since_last(std::vector<TimeRatio>& sums, const std::vector<TimeRatio>& present) const;
    Summary row_of(std::string label, const RowFigures& figures, double time,
                   const std::vector<TimeRatio>& ratios) const;
    void add_waits(Summary& row, const RowFigures& figures, LineKind line, double time) const;

    Tabulation& owner_;
    RowsBy rows_;
    Periods periods_;
    Subject subject_ = Subject::other;
    double threshold_;
    bool has_own_threshold_;
    std::map<std::vector<RowsBy::Key>, std::size_t> key_places_;
    std::vector<RowsBy::Key> key_;
    std::vector<OfKey> keys_;
    /// How much time each period has had.
    std::vector<double> lengths_;
    Standing passing_{1, {}};
    Exceedances all_;
    std::array<bool, line_kinds> has_line_{};
    bool has_holders_ = false;
    /// Pucks have held units of the subject. The contents of a stock do not count, since any puck may take those.
    bool has_held_units_ = false;
    double level_ = 0;
    double units_in_use_ = 0;
    /// A resource announces the new number of units in use before the `seize` that caused it, so this is taken off
    /// again to find how many units an arriving puck found in use.
    std::size_t units_just_seized_ = 0;
    /// For each period, what the subject's ratios have gained in it, up to the last reading.
    std::vector<std::vector<TimeRatio>> ratios_;
    std::vector<TimeRatio> last_reading_;
    std::optional<std::size_t> period_of_reading_;
};

}  // namespace pucksim::detail
