#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <pucksim/input/table.hpp>

namespace pucksim::detail {

/// A date and perhaps a time as they were written, before it is known which number is the day.
class WrittenDate {
public:
    static constexpr std::array orders{DateOrder::day_first, DateOrder::month_first, DateOrder::year_first};

    static std::optional<WrittenDate> parse(std::string_view text);

    /// The local time, if the date exists when it is read in this order.
    std::optional<LocalTime> read(DateOrder order) const;
    /// Combines a result of `read` with the offset, if one was written.
    DateTime at(LocalTime shown) const {
        if (!offset) return shown;
        return {std::chrono::sys_time<std::chrono::microseconds>{shown.time_since_epoch() - *offset}, *offset};
    }
    /// Whether its spelling leaves no doubt about the order, as a year of four digits in front does.
    bool shows_its_order() const { return own_order_ != DateOrder::unknown; }
    /// Whether people write a date of this spelling in that order.
    bool may_be(DateOrder order) const { return order != DateOrder::year_first || has_dashes_; }

    /// How far the time is ahead of UTC, if that was written.
    std::optional<std::chrono::minutes> offset;

private:
    struct Field {
        unsigned value;
        std::size_t digits;
    };

    bool take_date(std::string_view& text);
    bool take_offset(std::string_view& text);

    /// The three fields in the order in which they were written. A month that was given by name has 0 digits.
    std::array<Field, 3> fields_{};
    DateOrder own_order_ = DateOrder::unknown;
    bool has_dashes_ = false;
    std::chrono::microseconds time_of_day_{};
};

}  // namespace pucksim::detail
