#include "fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

#include "../app/replace_file.hpp"
#include "../debug/json_text.hpp"

namespace pucksim::detail {
namespace {

template <class Items, class Write>
std::string json_list(const Items& items, Write write, std::string_view separator = ", ") {
    Words texts;
    for (const auto& item : items) texts.push_back(write(item));
    return fmt::format("{}", fmt::join(texts, separator));
}

std::string json_of(const FitTest& test) {
    return fmt::format(R"({{"statistic": {}, "p": {}}})", json_number(test.statistic), json_number(test.p));
}

std::string spellings_of(const AnyDistribution& distribution) {
    return fmt::format(R"("code": {}, "text": {})", json_text(distribution.code()), json_text(distribution.text()));
}

std::string json_of(const FamilyFit& fit) {
    auto fields = fit.family.parameters();
    std::erase_if(fields, [](const auto& field) { return !std::isfinite(field.second); });
    return fmt::format(
        R"({{"distribution": "{}", "parameters": {{{}}}, "shift": {}, "zeros": {}, "aic": {}, "log_likelihood": {}, )"
        R"("anderson_darling": {}, "kolmogorov_smirnov": {}, "rejected": {}, {}}})",
        fit.family.name(),
        json_list(fields, [](auto& field) { return fmt::format("{}: {}", json_text(field.first), field.second); }),
        fit.shift, fit.zeros, fit.aic, fit.log_likelihood, json_of(fit.anderson_darling),
        json_of(fit.kolmogorov_smirnov), fit.rejected(), spellings_of(fit.distribution()));
}

std::string fields_of(const FittedValues& fits) {
    return fmt::format(R"("count": {}, "unfinished": {}, "step": {},)"
                       "\n"
                       R"( "fits": [{}],)"
                       "\n"
                       R"( "advice": {{"distribution": "{}", {}}},)"
                       "\n"
                       R"( "trend": {}, "correlation": {})",
                       fits.count, fits.unfinished, fits.step,
                       json_list(
                           fits.fits, [](const FamilyFit& fit) { return "\n  " + json_of(fit); }, ","),
                       fits.advice.name(), spellings_of(fits.advice), json_of(fits.trend), json_of(fits.correlation));
}

std::string fields_of(const ArrivalFit& fit) {
    std::size_t index = 0;
    const auto rate = [&](const ArrivalFit::Period& period) {
        return fmt::format(
            "\n"
            R"(  {{"from": "{}", "arrivals": {}, "hours": {}, "per_hour": {}}})",
            fit.start_of(index++), period.arrivals, period.hours, period.per_hour());
    };
    const std::optional<bool> is_fair = fit.poisson_is_fair();
    return fmt::format(R"("count": {}, "days": {}, "cycle": "{}", "period_minutes": {},)"
                       "\n"
                       R"( "rates": [{}],)"
                       "\n"
                       R"( "poisson_is_fair": {}, "between_cycles": {}, "within_periods": {},)"
                       "\n"
                       R"( "code": {})",
                       fit.count, fit.days, fit.is_weekly ? "week" : "day", fit.period.count(),
                       json_list(fit.periods, rate, ","), is_fair ? fmt::to_string(*is_fair) : "null",
                       json_of(fit.between_cycles), json_of(fit.within_periods), json_text(fit.code()));
}

void write_json(std::ostream& out, const FittedColumn& column) {
    const auto fields = [&](const FittedGroup& group, Words notes) {
        return std::visit(
            [&](const auto& result) {
                notes.insert(notes.end(), result.notes.begin(), result.notes.end());
                return fmt::format("{},\n \"notes\": [{}]", fields_of(result), json_list(notes, json_text));
            },
            group.result);
    };
    const auto named = [&](const FittedGroup& group) {
        return fmt::format("\n {{\"name\": {}, {}}}", json_text(group.name), fields(group, {}));
    };
    out << fit_json_mark << json_text(column.title) << ", " << fields(column.groups.front(), column.notes)
        << ",\n \"groups\": [" << json_list(std::span{column.groups}.subspan(1), named, ",") << "]}\n";
}

void write_text(std::ostream& out, const FittedColumn& column) {
    for (const std::string& note : column.notes) out << one_line(note) << '\n';
    for (const FittedGroup& group : column.groups)
        out << (&group == &column.groups.front() ? one_line(column.title) : '\n' + one_line(group.name)) << ": "
            << group.text();
}

/// The table reader's messages name its options as C++ code sets them. This puts in the command line's names.
std::string with_command_line_names(std::string message) {
    for (const std::string_view option : {"the table's option date_order", "the table's option time_zone"})
        if (message.ends_with(option))
            message.replace(message.size() - option.size(), option.size(),
                            "--" + plain_name(option.substr(option.rfind(' ') + 1)));
    return message;
}

void check_outputs(const FitRequest& request) {
    if (request.json && request.html && destination_of(*request.json) == destination_of(*request.html))
        throw std::invalid_argument("--json and --html name the same file");
    if (request.html && request.html != "-") check_replaceable(*request.html, OutputKind::page);
    if (request.json && request.json != "-") check_replaceable(*request.json, OutputKind::fit_json);
}

}  // namespace

int fit_column(Words arguments) {  // NOLINT(performance-unnecessary-value-param): the form of every subcommand
    const std::optional<FitRequest> request = read_fit_request(arguments);
    if (!request) return 0;
    FittedColumn column;
    try {
        check_outputs(*request);
        column = fit_file(*request);
    } catch (const std::runtime_error& problem) {
        // This type gives the exit status of a refusal.
        throw std::invalid_argument(with_command_line_names(problem.what()));
    }
    bool is_printed = false;
    for (const auto& [path, write] : {std::pair{request->json, &write_json}, {request->html, &write_fit_page}}) {
        if (path == "-" || path == "/dev/stdout") {
            write(std::cout, column);
            is_printed = true;
        } else if (path) {
            replace_file(*path, [&, write_it = write](std::ostream& out) { write_it(out, column); });
        }
    }
    if (!is_printed) write_text(std::cout, column);
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return 0;
}

}  // namespace pucksim::detail
