#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <pucksim/model/measures.hpp>

namespace pucksim {

namespace detail {
class Periods;
class TabulationCells;
}  // namespace detail

/// What the rows of a Tabulation are. Join several with `&`, of which at most one is a period.
class RowsBy {
public:
    /// By the clock on the wall. Without a SimulationCalendar, time 0 is the start of a Monday.
    static RowsBy hour_of_day() { return {"hour", Period::hour_of_day}; }
    static RowsBy hour_of_week() { return {"hour_of_week", Period::hour_of_week}; }
    static RowsBy weekday() { return {"weekday", Period::weekday}; }
    /// Periods of this length, from time 0.
    static RowsBy period(detail::TimeOption length) { return {"period", Period::fixed, length}; }
    /// By how many of a resource's units are in use.
    static RowsBy units_in_use() { return {"units_in_use", Period::use}; }

    /// By what the function gives, which is text, a number or an enum. It takes the puck, or nothing.
    template <class Function>
    static RowsBy key(std::string name, Function function) {
        RowsBy rows{std::move(name), Period::none};
        rows.keys_.emplace_back([function]([[maybe_unused]] Puck puck) {
            if constexpr (std::invocable<Function, Puck>)
                return puck ? key_of(function(puck)) : Key{"none"};
            else
                return key_of(function());
        });
        return rows;
    }
    static RowsBy puck_name() { return key("puck", std::mem_fn(&Puck::name)); }

    friend RowsBy operator&(RowsBy first, RowsBy second);

private:
    friend class Tabulation;
    friend class detail::TabulationCells;
    friend class detail::Periods;

    enum class Period : std::uint8_t { none, hour_of_day, hour_of_week, weekday, fixed, use };
    using Key = std::variant<double, std::string>;

    RowsBy(std::string name, Period period, detail::TimeOption length = Time{})
        : name_(std::move(name)), period_(period), length_(length) {}

    template <class Value>
    static Key key_of(const Value& value) {
        if constexpr (std::same_as<Value, bool>)
            return value ? "true" : "false";
        else if constexpr (std::is_enum_v<Value>)
            return static_cast<double>(static_cast<std::underlying_type_t<Value>>(value));
        else if constexpr (std::convertible_to<Value, double> && !std::same_as<Value, char>)
            return static_cast<double>(value);
        else
            return std::string{value};
    }

    std::string name_;
    Period period_;
    detail::TimeOption length_;
    std::vector<std::function<Key(Puck)>> keys_;
};

struct TabulationOptions {
    /// By default it is such as "stay_by_hour".
    std::string name{};
    /// Adds `share_above`, of the observations or the waits. A Tally or a Level passes its own on.
    std::optional<detail::Threshold> threshold{};
};

/// The figures of an element for each period or key, as a table in every report. Make it right after the element.
class Tabulation final : public Element {
public:
    static constexpr std::size_t most_rows = 10'000;

    [[nodiscard]] Tabulation(Element& subject, RowsBy rows, const TabulationOptions& options = {},
                             Site site = Site::here());
    ~Tabulation() override;

    /// As in `by_class.figure("minor", "mean")`. It is NaN, or 0 for a count, if there is no such row so far.
    double figure(std::string_view row, std::string_view metric, Site site = Site::here()) const;
    void reset_statistics() override;

private:
    friend class detail::TabulationCells;

    void summarize(Summary& summary) const override;

    std::unique_ptr<detail::TabulationCells> cells_;
};

}  // namespace pucksim
