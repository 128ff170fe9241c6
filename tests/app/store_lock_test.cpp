#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "../../src/app/store_file.hpp"

using namespace pucksim;
using namespace pucksim::detail;

TEST_CASE("runs are kept while a reader holds the store, and saved when it lets go") {
    const std::string path = std::filesystem::temp_directory_path() / ("pucksim-lock-" + std::to_string(getpid()));
    StoreFile store{path, true};
    const auto finish = [&](std::uint64_t number) {
        store.save_when_free(std::vector<Finished>{{0, {.number = number, .error = "planted"}}}, {0});
    };
    const Database reader{path, false};
    const Database newcomer{path, false};
    const auto stored = [&] { return newcomer.whole("SELECT count(*) FROM runs"); };
    finish(1);
    {
        Database::Statement unfinished = reader.prepare("SELECT * FROM runs");
        REQUIRE(unfinished.step());
        std::this_thread::sleep_for(std::chrono::seconds{1});  // The store waits up to a second after a commit.
        finish(2);
        finish(3);
        CHECK(stored() == 1);
    }
    SUBCASE("with the next run") {
        finish(4);
        CHECK(stored() == 4);
    }
    SUBCASE("at the end") {
        store.save_the_rest({0});
        CHECK(stored() == 3);
    }
    std::filesystem::remove(path);
}
