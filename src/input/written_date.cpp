#include "written_date.hpp"

#include <algorithm>

#include <pucksim/dates/detail/spelling.hpp>
#include <pucksim/text/spelling.hpp>

#include "notation.hpp"

namespace pucksim::detail {
namespace {

namespace chrono = std::chrono;

std::string_view take_letters(std::string_view& text) {
    const auto* end = std::ranges::find_if(text, [](char c) { return (c | 0x20) < 'a' || (c | 0x20) > 'z'; });
    const std::string_view word{text.begin(), end};
    text.remove_prefix(word.size());
    return word;
}

void skip(std::string_view& text, std::string_view marks) {
    text = trim(text);
    if (!text.empty() && marks.find(text.front()) != std::string_view::npos) text = trim(text.substr(1));
}

unsigned value_of(std::string_view digits) { return static_cast<unsigned>(parse_unsigned(digits).value_or(0)); }

}  // namespace

std::optional<WrittenDate> WrittenDate::parse(std::string_view text) {
    WrittenDate date;
    if (std::string_view rest = text; parse_weekday(take_letters(rest))) skip(text = rest, ",.");
    if (!date.take_date(text)) return {};
    if (text.empty()) return date;
    // A text such as 08:00-09:00 is a span of time, and not a time with an offset.
    if (!text.starts_with('T') && std::ranges::count(text.substr(0, text.find('-')), ':') < 2 &&
        text.find('-') != std::string_view::npos)
        return {};
    skip(text, "T,:_");
    take(text, "at ");
    if (!date.take_offset(text)) return {};
    std::string compact;
    if (std::string_view rest = text; take_digits(rest).size() == 6)
        text =
            compact.append(text.substr(0, 2)).append(":").append(text.substr(2, 2)).append(":").append(text.substr(4));
    const std::optional<double> minutes = minutes_since_midnight(text);
    if (!minutes) return {};
    date.time_of_day_ = chrono::round<chrono::microseconds>(chrono::duration<double, std::ratio<60>>{*minutes});
    return date;
}

bool WrittenDate::take_date(std::string_view& text) {
    if (std::string_view rest = text; take_digits(rest).size() == 8) {
        fields_ = {
            {{value_of(text.substr(0, 4)), 4}, {value_of(text.substr(4, 2)), 2}, {value_of(text.substr(6, 2)), 2}}};
        own_order_ = DateOrder::year_first;
        text = rest;
        return true;
    }
    for (Field& field : fields_) {
        has_dashes_ = text.starts_with('-');
        if (&field != fields_.data()) skip(text, "-/.,");
        const std::string_view digits = take_digits(text);
        field = {value_of(digits.substr(0, 4)), digits.size()};
        if (digits.size() == 3 || digits.size() > 4) return false;
        for (const char* ordinal : {"st", "nd", "rd", "th"})
            if (!digits.empty()) take(text, ordinal);
        if (!digits.empty()) continue;
        const std::optional<unsigned> month = parse_month(take_letters(text));
        if (!month || shows_its_order() || &field == &fields_.back()) return false;
        field.value = *month + 1;
        own_order_ = &field == fields_.data() ? DateOrder::month_first : DateOrder::day_first;
        take(text, ".");
    }
    if (fields_[0].digits == 4) own_order_ = DateOrder::year_first;
    take(text, ".");
    return true;
}

/// Removes any offset from UTC from the end of the text. Returns false if the offset is malformed.
bool WrittenDate::take_offset(std::string_view& text) {
    if (const std::size_t sign = text.find_last_of("+-"); sign != std::string_view::npos) {
        std::string_view rest = text.substr(sign + 1);
        std::string_view hours = take_digits(rest);
        const bool has_colon = take(rest, ":");
        const std::string_view minutes =
            has_colon ? take_digits(rest) : hours.substr(std::min<std::size_t>(2, hours.size()));
        if (hours.size() == 4) hours.remove_suffix(2);
        if (!rest.empty() || hours.empty() || hours.size() > 2 ||
            (minutes.size() != 2 && (has_colon || !minutes.empty())) || value_of(hours) > 14 || value_of(minutes) > 59)
            return false;
        offset = chrono::minutes{60 * value_of(hours) + value_of(minutes)} * (text[sign] == '-' ? -1 : 1);
        text = trim(text.substr(0, sign));
    }
    for (const std::string_view utc : {"Z", "UTC", "GMT"}) {
        if (!text.ends_with(utc)) continue;
        offset = offset.value_or(chrono::minutes{});
        text = trim(text.substr(0, text.size() - utc.size()));
    }
    return true;
}

std::optional<LocalTime> WrittenDate::read(DateOrder order) const {
    if (shows_its_order()) order = own_order_;
    const Field year = fields_[order == DateOrder::year_first ? 0 : 2];
    const Field month = fields_[order == DateOrder::month_first ? 0 : 1];
    const Field day = fields_[order == DateOrder::day_first ? 0 : order == DateOrder::month_first ? 1 : 2];
    if (year.digits < 2 || month.digits > 2 || day.digits > 2) return {};
    // A year of two digits is from 1969 to 2068, as in POSIX.
    const unsigned century = year.digits == 4 ? 0 : year.value < 69 ? 2000 : 1900;
    const chrono::year_month_day date{chrono::year{static_cast<int>(century + year.value)}, chrono::month{month.value},
                                      chrono::day{day.value}};
    return date.ok() ? std::optional<LocalTime>{chrono::local_days{date} + time_of_day_} : std::nullopt;
}

}  // namespace pucksim::detail
