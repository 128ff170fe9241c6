#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <pucksim/kernel/detail/rounding.hpp>
#include <pucksim/model/detail/availability.hpp>
#include <pucksim/model/detail/supply_line.hpp>

namespace pucksim {

struct StorageOptions {
    /// What is in it at the start.
    double contents = 0;
    Discipline discipline{};
    /// `HeadOfLine::takes_part` is not allowed: nobody owns the contents, so nobody can hold a part.
    Rules rules{};
    /// The largest capacity that `set_capacity` will give it. A request for more than this is an error.
    double max_capacity = 0;
    /// Adds a histogram of the waits to enter to the report.
    std::optional<Bins> wait_bins{};
};

/// GPSS's storage, which also serves as a tank. Nobody owns the contents, so one puck may add an amount and another
/// take it out. Amounts are kept as exactly as times are, up to 1e18. Conditions can read all of its state.
class Storage : public Element {
public:
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    Storage(Simulation& simulation, std::string name, double capacity = unlimited, StorageOptions options = {},
            Site site = Site::here());
    ~Storage() override;

    /// Waits until it is available and has the room, and adds the amount.
    void enter(double amount = 1, Site site = Site::here()) { transfer(entering_, amount, {Time::never(), site}); }
    [[nodiscard]] bool try_enter_for(Delay patience, double amount = 1) {
        return transfer(entering_, amount, patience);
    }
    /// Returns false at once if the amount cannot enter now.
    [[nodiscard]] bool try_enter(double amount = 1, Site site = Site::here());
    /// Takes the amount out, even while it is unavailable. It is an error if there is less.
    void leave(double amount = 1, Site site = Site::here());
    /// Waits until there is the amount, and takes it out.
    void draw(double amount = 1, Site site = Site::here()) { transfer(drawing_, amount, {Time::never(), site}); }
    [[nodiscard]] bool try_draw_for(Delay patience, double amount = 1) { return transfer(drawing_, amount, patience); }

    /// Contents above a new capacity stay until they leave.
    void set_capacity(double capacity, Site site = Site::here());
    /// Nobody enters while it is unavailable.
    void set_available(bool available);

    double capacity() const { return read(capacity_); }
    double contents() const { return read(to_amount(contents_)); }
    double room() const;
    bool full() const { return room() == 0; }
    bool empty() const { return read(contents_ == 0); }
    bool available() const { return read(availability_.available()); }
    std::int64_t waiting() const { return read(entering_.length()); }
    std::int64_t waiting_to_draw() const { return read(drawing_.length()); }

    double mean_contents() const { return read(levels_.mean()); }
    double max_contents() const { return read(levels_.max()); }
    /// The amount that has entered, counting what was inside when the statistics were reset.
    double entries() const { return read(to_amount(entries_)); }
    /// The area under the contents over the entries, as in GPSS.
    double mean_time() const { return totals().use / entries(); }
    /// The area under the contents over the area under the capacity. Undefined for an unlimited storage.
    double utilisation() const { return totals().utilisation(); }
    double utilisation_while_available() const { return availability_.while_available(totals()).utilisation(); }
    double utilisation_while_unavailable() const { return availability_.while_unavailable(totals()).utilisation(); }
    std::int64_t unavailable_periods() const { return read(availability_.unavailable_periods()); }
    double unavailable_time() const { return availability_.while_unavailable(totals()).time; }
    double mean_unavailable_time() const { return unavailable_time() / static_cast<double>(unavailable_periods()); }
    Waits waits() const { return read(entering_.waits()); }
    Waits waits_to_draw() const { return read(drawing_.waits()); }

    std::vector<TimeRatio> time_ratios() const override;
    void reset_statistics() override;

private:
    /// An amount as a whole number of small parts, with as many to the unit as Time has ticks.
    using Parts = detail::Wide;
    class Transfer;

    struct Line final : detail::SupplyLine {
        Line(Storage& owner, int direction, const StorageOptions& options);
        double supply() const override;
        bool serve_next(bool first) override;

        Storage& storage;
        /// 1 for entering and -1 for drawing.
        int sign;
        /// The amount granted to pucks that have not run yet. It may have to be undone, so the other line cannot use
        /// it.
        Parts unsettled = 0;
    };

    static Parts to_parts(double amount);
    static double to_amount(Parts parts);
    Parts checked(double amount, Site site);
    bool transfer(Line& line, double amount, Delay patience);
    bool transfer_at_once(Line& line, Parts parts, Site site);
    void change_contents(Parts change, Puck puck);
    void look_again();
    detail::Availability::Totals totals() const;
    void summarize(Summary& summary) const override;

    double capacity_ = 0;
    double largest_request_;
    bool was_unlimited_ = false;
    Parts contents_ = 0;
    Parts entries_ = 0;
    std::uint64_t amounts_ = 0;
    detail::RoundingWatch rounding_;
    LevelAccumulator levels_{*this};
    LevelAccumulator capacities_{*this};
    detail::Availability availability_;
    Line entering_;
    Line drawing_;
};

}  // namespace pucksim
