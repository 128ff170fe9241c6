#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <pucksim/app.hpp>

#include "../experiment/models.hpp"

using namespace pucksim;

namespace {

std::vector<Scenario> scenarios_in(const std::string& bytes, const std::string& encoding = "UTF-8") {
    const auto path = std::filesystem::temp_directory_path() / ("pucksim-plans-" + std::to_string(getpid()));
    std::ofstream{path} << bytes;
    const std::shared_ptr<void> removal{nullptr, [&](void*) { std::filesystem::remove(path); }};
    return read_scenarios(path, test::station_model(), encoding);
}

}  // namespace

TEST_CASE("a scenario file is decoded as a table is") {
    const std::string name = "\xCE\xEC\xF1\xEA";  // Omsk, in windows-1251.
    CHECK(scenarios_in("[\"" + name + "\"]\n", "windows-1251").at(0).name == "Омск");
    CHECK(scenarios_in("\uFEFF[\"Омск\"]\r\n").at(0).name == "Омск");
    CHECK(scenarios_in("[base]\nservers = 3  # " + name).at(0).values.at("servers").text == "3");
    for (const std::string& bytes : {"[\"" + name + "\"]", "[" + name + "]", "[base]\nnote = '" + name + "'"})
        CHECK_THROWS_WITH_AS(scenarios_in(bytes), doctest::Contains("name its encoding"), StudyError);
    CHECK_THROWS_WITH_AS(scenarios_in({"\xFF\xFE[\0a\0]\0", 8}), doctest::Contains("UTF-16"), InputError);
}
