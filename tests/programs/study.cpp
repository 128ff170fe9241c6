// A model with a parameter of every kind, and ways to fail and to take its time.

#include <iostream>
#include <thread>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

enum class Mood { calm, hurried };

struct Bank {
    int tellers = 2;
    double mean_gap = 1;
    bool chatty = false;
    std::string note;
    Mood mood = Mood::calm;
    std::vector<double> weights{1};
    int fail_at = 0;
    int log = 0;
    Time opening = 0.5;
};

void make_trouble(const std::string& kind) {
    if (kind == "loop") std::cout << "looping" << std::endl;
    while (kind == "loop") std::this_thread::sleep_for(1s);
    while (kind == "pucks") spawn("idler", [] { suspend(); });
    for (std::vector<std::string> hoard; kind == "heap";) hoard.emplace_back(1 << 20, 'x');
    if (kind == "heap in noexcept") []() noexcept { make_trouble("heap"); }();
}

void bank(Simulation& sim, const Bank& bank) {
    // These come from the environment, so that they are no part of the study.
    if (const char* pause = std::getenv("PAUSE_MS"))
        std::this_thread::sleep_for(std::chrono::milliseconds{std::atoi(pause)});
    const double drift = std::getenv("DRIFT") != nullptr ? 0.5 : 0;
    if (bank.chatty)
        std::cout << fmt::format("replication {} in process {}\n", sim.options().replication, getpid()) << std::flush;

    if (const char* trouble = std::getenv("TROUBLE"); trouble != nullptr && sim.options().replication == 40)
        sim.spawn("troublemaker", make_trouble, std::string{trouble});

    Resource tellers{sim, "tellers", bank.tellers};
    const Random service{sim, "service", Exponential{.mean = bank.mood == Mood::calm ? 1 + drift : 0.5}};
    std::optional<RecordTable> visits;
    std::optional<RecordTable> notes;
    if (bank.note.starts_with("=")) {
        visits.emplace(sim, "visits", std::vector<RecordColumn>{{"came", ColumnType::time}, "tellers"});
        notes.emplace(sim, "my \"notes\"", std::vector<RecordColumn>{{"a, \"b\"", ColumnType::text}});
        notes->add({bank.note});
    }
    const auto customer = [&] {
        if (visits) visits->add({now(), bank.tellers});
        if (notes && now() > 100) notes->add({bank.note});
        auto teller = tellers.seize();
        wait_for(std::cmp_equal(sim.options().replication, bank.fail_at) ? -1 : service());
    };
    const Source customers{sim, "customer", Exponential{.mean = bank.mean_gap}, customer};
    sim.run();
    sim.output("weight", bank.weights.front() + bank.log);
    if (bank.tellers == 8) sim.output("crowded", 1);
    if (sim.options().replication == 70) sim.output("jubilee", 1);
    sim.output("opening", bank.opening);
    sim.output("undefined", std::nan(""));
    sim.output("note " + bank.note, std::numeric_limits<double>::infinity());
}

}  // namespace

int main(int argc, char** argv) {
    const auto read_weights = [](const std::string& path) { return read_table(path, {"weight"}).numbers("weight"); };
    const Model model{"study",
                      "A bank for the tests.",
                      bank,
                      {{"tellers", &Bank::tellers, "How many", between(1, 8)},
                       {"mean_gap", &Bank::mean_gap, "Minutes between customers", above(0)},
                       {"chatty", &Bank::chatty, "Print a line in each run"},
                       {"note", &Bank::note, "Any text"},
                       {"mood", &Bank::mood, "Of the tellers", {{"calm", Mood::calm}, {"hurried", Mood::hurried}}},
                       {"weights", &Bank::weights, "A table", read_weights},
                       {"fail-at", &Bank::fail_at, "The replication that fails"},
                       {"log", &Bank::log, "Has the name of an option"},
                       {"opening", &Bank::opening, "A time", between(0, 600)}},
                      {.unit = 1min, .until = 50}};
    return run_program(model, argc, argv);
}
