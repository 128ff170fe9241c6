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
    /// Columns, each empty if it is not given.
    std::string until, by, unfinished, finished;
    std::chrono::nanoseconds unit = std::chrono::minutes{1};
    TableOptions table;
    ValueFitOptions values;
    ArrivalFitOptions arrivals;
    /// An option that was given, and is only for values or only for arrivals.
    std::string for_values, for_arrivals;
    std::optional<std::string> json, html;
};

/// Nothing if it was asked for help, which it has printed. Throws std::invalid_argument.
std::optional<FitRequest> read_fit_request(const Words& arguments);

/// The whole column, or one of its groups.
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
    /// On how the file was read.
    std::vector<std::string> notes{};
    /// The whole column comes first.
    std::vector<FittedGroup> groups{};
};

FittedColumn fit_file(FitRequest request);

void write_fit_page(std::ostream& out, const FittedColumn& column);

}  // namespace pucksim::detail
