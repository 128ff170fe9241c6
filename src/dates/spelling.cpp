#include <pucksim/dates/detail/spelling.hpp>

#include <boost/algorithm/string.hpp>
#include <map>
#include <span>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

using namespace std::chrono_literals;

std::string lower_case(std::string_view text) {
    return boost::to_lower_copy(std::string{text}, std::locale::classic());
}

/// Removes and returns the leading characters that are among `characters`, or, if `wanted` is false, that are not.
std::string_view take_run(std::string_view& text, std::string_view characters, bool wanted = true) {
    const std::size_t end = wanted ? text.find_first_not_of(characters) : text.find_first_of(characters);
    const std::string_view run = text.substr(0, end);
    text.remove_prefix(run.size());
    return run;
}

/// Reads hours and minutes, and perhaps seconds, separated by colons.
std::optional<Length> length_by_clock(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    Length sum = Length{1h} * parse_number(take_run(text, digits));
    for (const Length unit : {Length{1min}, Length{1s}}) {
        if (!text.starts_with(':')) break;
        text.remove_prefix(1);
        const std::string_view field = take_run(text, unit == 1s ? "0123456789." : digits);
        if (std::min(field.find('.'), field.size()) != 2 || !(parse_number(field) < 60)) return {};
        sum += unit * parse_number(field);
    }
    return text.empty() && sum.count() >= 0 ? std::optional{sum} : std::nullopt;
}

std::optional<unsigned> place_of(std::string_view word, std::span<const std::string_view> names, std::size_t least) {
    const std::string start = lower_case(word);
    for (unsigned place = 0; place < names.size() && start.size() >= least; ++place)
        if (names[place].starts_with(start)) return place;
    return {};
}

}  // namespace

std::optional<Length> parse_time_unit(std::string_view word) {
    static const std::map<std::string, Length, std::less<>> units{
        {"ns", 1ns},   {"us", 1us},      {"ms", 1ms}, {"millisecond", 1ms}, {"s", 1s},    {"sec", 1s}, {"second", 1s},
        {"min", 1min}, {"minute", 1min}, {"h", 1h},   {"hr", 1h},           {"hour", 1h}, {"d", 24h},  {"day", 24h},
        {"w", 168h},   {"week", 168h}};
    std::string name = lower_case(word);
    if (name.size() > 2 && name.ends_with('s')) name.pop_back();
    const auto found = units.find(name);
    return found != units.end() ? std::optional{found->second} : std::nullopt;
}

std::optional<Length> parse_length(std::string_view text) {
    // In ISO 8601, an M before the T is months.
    const bool is_iso = text.starts_with('P');
    if (is_iso && text.find('M') < text.find('T')) return {};
    text.remove_prefix(is_iso ? 1 : 0);
    Length sum{};
    Length previous = Length::max();
    do {
        if (is_iso) take_run(text, "T");
        if (text.find(':') < text.find_first_not_of("0123456789:")) {
            const std::optional<Length> rest = previous > 1h ? length_by_clock(text) : std::nullopt;
            return rest ? std::optional{sum + *rest} : std::nullopt;
        }
        const double number = parse_number(take_run(text, "0123456789.eE+-"));
        take_run(text, " ");
        const std::string_view word = take_run(text, is_iso ? "0123456789T" : "0123456789., ", false);
        // An "m" on its own could mean metres or months, so it means minutes only beside other units.
        const bool means_minutes = lower_case(word) == "m" && (is_iso || previous == 1h || !text.empty());
        const std::optional<Length> unit = means_minutes ? 1min : parse_time_unit(word);
        if (!(number >= 0) || !unit || *unit >= previous) return {};
        previous = *unit;
        sum += previous * number;
        take_run(text, ", ");
    } while (!text.empty());
    return sum;
}

std::optional<unsigned> parse_month(std::string_view word) {
    constexpr std::string_view names[] = {"january", "february", "march",     "april",   "may",      "june",
                                          "july",    "august",   "september", "october", "november", "december"};
    return place_of(word, names, 3);
}

std::optional<unsigned> parse_weekday(std::string_view word) {
    constexpr std::string_view names[] = {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"};
    return place_of(word.ends_with("days") ? word.substr(0, word.size() - 1) : word, names, 2);
}

std::optional<DaySet> parse_days(std::string_view text) {
    static const std::map<std::string_view, DaySet> groups{
        {"daily", DaySet::daily()},       {"all", DaySet::daily()},         {"weekday", DaySet::weekdays()},
        {"weekdays", DaySet::weekdays()}, {"weekend", DaySet::weekend()},   {"weekends", DaySet::weekend()},
        {"holiday", DaySet::holidays()},  {"holidays", DaySet::holidays()}, {"always", DaySet::always()}};
    std::string plain = lower_case(text);
    for (const char* dash : {"-", "\u2013"}) boost::replace_all(plain, dash, " to ");
    boost::replace_all(plain, "every day", "daily");
    DaySet days{};
    std::optional<unsigned> latest;
    bool is_range = false;
    constexpr std::string_view breaks = " ,;/&+.";
    for (std::string_view rest = plain; take_run(rest, breaks), !rest.empty();) {
        const std::string_view word = take_run(rest, breaks, false);
        if (const std::optional<unsigned> day = parse_weekday(word)) {
            const std::chrono::weekday first{std::exchange(is_range, false) ? latest.value_or(0) : *day};
            days = {days, DaySet::between(first, std::chrono::weekday{*day})};
            latest = day;
        } else if (word == "to" && latest && !is_range) {
            is_range = true;
        } else if (groups.contains(word) && !is_range) {
            days = {days, groups.at(word)};
            latest.reset();
        } else if (word != "and" || is_range) {
            return {};
        }
    }
    return is_range || days == DaySet{} ? std::nullopt : std::optional{days};
}

}  // namespace pucksim::detail
