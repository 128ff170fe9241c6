#include <pucksim/input/table.hpp>

#include "target.hpp"

using namespace pucksim;

namespace {

void read_cells(const Table& table) {
    allowing<InputError>([&] { require(table.numbers("x").size() == table.size()); });
    for (const auto& row : table) {
        allowing<InputError>([&] { require(row.blank("x") == row.text("x").empty()); });
        allowing<InputError>([&] { row.integer("x"); });
        allowing<InputError>([&] { row.integers("x"); });
        allowing<InputError>([&] { require(row.clock_minutes("x") <= 1440); });
        allowing<InputError>([&] { require(!to_string(row.clock_time("x")).empty()), row.date_time("x"); });
        allowing<InputError>([&] { require(row.duration("x", std::chrono::hours{1}).count() >= 0); });
        allowing<InputError>([&] { row.days("x"); });
    }
}

void try_table(const std::string& text) {
    for (const char* header : {"", "x;y\n"})
        for (const char* encoding : {"UTF-8", "UTF-16", "windows-1258"})
            allowing<InputError>([&] { read_cells(parse_table(header + text, "table", {"x"}, encoding)); });
}

}  // namespace

FUZZ_TARGET(try_table)
