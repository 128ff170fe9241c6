#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "../../src/app/replace_file.hpp"

using pucksim::detail::replace_file;

TEST_CASE("two files in one folder can be replaced at once") {
    const auto folder = std::filesystem::temp_directory_path() / ("pucksim-files-" + std::to_string(getpid()));
    std::filesystem::create_directory(folder);
    replace_file(folder / "outer", [&](std::ostream& outer) {
        outer << "out" << std::flush;
        replace_file(folder / "inner", [](std::ostream& inner) { inner << "inner"; });
        outer << "er";
    });
    for (const char* name : {"outer", "inner"}) {
        std::ostringstream text;
        text << std::ifstream{folder / name}.rdbuf();
        CHECK(text.str() == name);
    }
    CHECK(std::filesystem::remove_all(folder) == 3);
}
