#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <pucksim/text/spelling.hpp>

#include "fit.hpp"

namespace pucksim::detail {

std::optional<FitRequest> read_fit_request(const Words& arguments) {
    using namespace std::chrono_literals;
    FitRequest request;
    CLI::App app{"Fits distributions to a column of a CSV file, or arrival rates to a column of date-times.",
                 "pucksim fit"};
    app.get_formatter()->column_width(28);
    std::string group = "Columns";
    const auto option = [&](const std::string& name, const char* placeholder, const char* help,
                            const std::function<void(const std::string&)>& take) {
        const std::function noted = [&request, group, name, take](const std::string& word) {
            // CLI11 would take the next option for a value that was left out.
            if (word.starts_with("--"))
                throw std::invalid_argument(fmt::format("{} needs a value before {}", name, word));
            if (group == "Values") request.for_values = name;
            if (group == "Arrivals") request.for_arrivals = name;
            take(word);
        };
        return app.add_option_function(name, noted, help)->option_text(placeholder)->group(group);
    };
    const auto text = [&](const char* name, const char* placeholder, const char* help, auto& field) {
        return option(name, placeholder, help, [&field](const std::string& word) { field = word; });
    };
    const auto choice = [&](const char* name, const char* help, const Words& choices, auto take) {
        option(name, "NAME", help, [=](const std::string& word) {
            const auto chosen = std::find(choices.begin(), choices.end(), plain_name(word));
            if (chosen == choices.end())
                throw std::invalid_argument(fmt::format("{} cannot be '{}'. {}", name, word, hint(word, choices)));
            take(chosen - choices.begin());
        });
    };
    const auto number = [](const char* name, const std::string& word) {
        const double value = parse_number(word);
        if (!std::isfinite(value))
            throw std::invalid_argument(fmt::format("{} is '{}', but must be a number", name, word));
        return value;
    };

    app.add_option("FILE", request.file, "A table with a header")->required()->option_text(" ");
    text("--column", "NAME", "Of numbers, durations or date-times [the only one]", request.column);
    text("--until", "NAME", "Fit the time from --column to this one, which is blank if a stay had not ended",
         request.until);
    text("--by", "NAME", "Also fit each group of rows with the same text here", request.by);
    choice("--unit", "Of durations and stays: s, min, h or d [min]", {"s", "min", "h", "d"}, [&](auto index) {
        request.unit = std::array<std::chrono::seconds, 4>{1s, 1min, 1h, 24h}.begin()[index];
    });

    group = "Values";
    ValueFitOptions& values = request.values;
    auto* unfinished =
        text("--unfinished", "NAME", "A column that is 1, true or yes if a stay had not ended", request.unfinished);
    text("--finished", "NAME", "Or one that is so if it had", request.finished)->excludes(unfinished);
    option("--shift", "[X]", "Start the families at X in place of 0, or estimate where",
           [&](const std::string& word) {
               values.estimate_shift = word == "estimate";
               if (!values.estimate_shift) values.shift = number("--shift", word);
           })
        ->expected(0, 1)
        ->default_str("estimate");
    option("--rounded", "STEP", "The values were rounded to the nearest STEP; 0 for not [as they show]",
           [&](const std::string& word) { values.rounded = number("--rounded", word); });
    app.add_flag_callback(
           "--counts", [&] { values.counts = true, request.for_values = "--counts"; },
           "Fit only the families of whole numbers")
        ->group(group);
    option("--families", "A,B", "Fit only these",
           [&](const std::string& word) { values.families = split_outside_brackets(word); });

    group = "Arrivals";
    choice("--cycle", "day or week [week if the weekdays differ]", {"day", "week"},
           [&](auto index) { request.arrivals.cycle = static_cast<ArrivalFitOptions::Cycle>(index); });
    option("--period", "MINUTES", "How long each rate lasts [60]", [&](const std::string& word) {
        const auto minutes = parse_whole(word);
        if (!minutes) throw std::invalid_argument(fmt::format("--period is '{}', but must be whole minutes", word));
        request.arrivals.period = std::chrono::minutes{*minutes};
    });
    option("--holidays", "DATE,...", "Leave these days out, written as 2027-12-25", [&](const std::string& word) {
        const Table dates = parse_table("date\n" + boost::replace_all_copy(word, ",", "\n"), "--holidays", {"date"});
        for (const DateTime& day : dates.date_times("date")) request.arrivals.holidays.push_back(day.date());
    });

    group = "Reading";
    text("--encoding", "NAME", "Such as windows-1252 [UTF-8]", request.table.encoding);
    choice("--decimal-mark", "point or comma [as the file shows]", {"point", "comma"},
           [&](auto index) { request.table.decimal_mark = ".,"[index]; });
    choice("--date-order", "day-first, month-first or year-first [as the column shows]",
           {"day-first", "month-first", "year-first"},
           [&](auto index) { request.table.date_order = static_cast<DateOrder>(index + 1); });
    option("--time-zone", "NAME", "Of the clock on the wall, such as Europe/London",
           [&](const std::string& word) { request.table.time_zone = find_time_zone(word); });

    app.add_flag("--plain-numbers", request.plain_numbers, "Accept numbers that look like a spreadsheet's dates")
        ->group(group);
    group = "Output";
    text("--json", "[FILE]", "Write every figure, to standard output if there is no FILE", request.json)
        ->expected(0, 1)
        ->default_str("-");
    text("--html", "FILE", "Write a page with density and Q-Q plots", request.html);

    try {
        app.parse(Words{arguments.rbegin(), arguments.rend()});
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return std::nullopt;
    } catch (const CLI::ExtrasError& problem) {
        throw std::invalid_argument(
            fmt::format("{}. A column is named with --column. See pucksim fit --help", problem.what()));
    } catch (const CLI::ParseError& problem) {
        throw std::invalid_argument(fmt::format("{}. See pucksim fit --help", problem.what()));
    }
    return request;
}

}  // namespace pucksim::detail
