#pragma once

#include <iosfwd>
#include <variant>

#include <pucksim/fit/arrivals.hpp>
#include <pucksim/input/table.hpp>

#include "installation.hpp"

namespace pucksim::detail {

/// `pucksim fit`.
int fit_column(Words arguments);

struct FitRequest {
    std::string file;
    std::string column;
    /// The names of further columns. Each is empty if its option was not given.
    std::string until, by, unfinished, finished;
    std::chrono::nanoseconds unit = std::chrono::minutes{1};
    /// The user has said that the numbers are not a spreadsheet's serial dates, whatever they look like.
    bool plain_numbers = false;
    TableOptions table;
    ValueFitOptions values;
    ArrivalFitOptions arrivals;
    /// The name of an option that was given and suits only values, and of one that suits only arrivals, for error
    /// messages.
    std::string for_values, for_arrivals;
    std::optional<std::string> json, html;
};

/// Parses the arguments of `pucksim fit`. After printing the help it returns nothing. Throws std::invalid_argument.
std::optional<FitRequest> read_fit_request(const Words& arguments);

/// The fit of the whole column, or of one of its groups.
struct FittedGroup {
    std::string text() const {
        return std::visit([](const auto& fitted) { return to_string(fitted); }, result);
    }

    std::string name;
    std::variant<FittedValues, ArrivalFit> result;
};

struct FittedColumn {
    /// Such as "minutes in visits.csv".
    std::string title;
    /// Sentences on how the file was read.
    std::vector<std::string> notes{};
    /// The whole column comes first.
    std::vector<FittedGroup> groups{};
};

FittedColumn fit_file(FitRequest request);

void write_fit_page(std::ostream& out, const FittedColumn& column);

}  // namespace pucksim::detail
