// Models that a study must survive, or refuse. --hazard chooses one, and each strikes in replication --at.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Choice {
    std::string hazard = "none";
    int at = 3;
    int customers = 20;
};

int arrivals = 0;
std::ofstream global_stream;
std::ifstream global_input;

int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }

void strike(const std::string& hazard) {
    wait_for(7.25);
    if (hazard == "fault") std::raise(SIGSEGV);
    if (hazard == "abort") std::abort();
    if (hazard == "overflow") descend(0);
    if (hazard == "exit") std::exit(0);
    if (hazard == "kill") std::raise(SIGKILL);
    if (hazard == "stuck") std::cout << "stuck in process " << getpid() << std::endl;
    while (hazard == "stuck") std::this_thread::sleep_for(1s);
}

double length_of_service(const std::string& hazard, const Simulation& sim) {
    static std::mt19937 generator;
    double length = 0.5;
    if (hazard == "rand") length = std::rand() / (RAND_MAX + 1.0);
    if (hazard == "generator") length = std::uniform_real_distribution{}(generator);
    if (hazard == "device") length = std::random_device{}() / 0x1p32;
    if (hazard == "reads") std::ifstream{"length.txt"} >> length;
    if (hazard == "stdin") std::cin >> length;
    if (hazard == "reads global") global_input.seekg(0) >> length;
    if (hazard == "reads back") {
        std::ofstream{"scratch.txt"} << 1 / static_cast<double>(sim.options().replication + 1);
        std::ifstream{"scratch.txt"} >> length;
        std::filesystem::remove("scratch.txt");
    }
    return length;
}

void write_line(const std::string& hazard, const std::string& line) {
    if (hazard == "prints") std::cout << "line " << line;
    if (hazard == "appends") std::ofstream{"mine.txt", std::ios::app} << line;
    if (hazard == "shell" && std::system(("printf '" + line + "' >> mine.txt").c_str()) != 0) std::abort();
    if (hazard == "renames") {
        std::filesystem::remove("mine.txt");
        std::ofstream{"draft.txt"} << line;
        std::filesystem::rename("draft.txt", "mine.txt");
    }
    if (hazard == "static stream") {
        static std::ofstream stream{"mine.txt"};
        stream << line;
    }
    if (hazard == "late stream" && !global_stream.is_open()) global_stream.open("mine.txt");
    if (global_stream.is_open()) global_stream << line;
}

void hazards(Simulation& sim, const Choice& choice) {
    const std::string& hazard = choice.hazard;
    const double length = length_of_service(hazard, sim);
    if (hazard != "uncleared") arrivals = 0;
    Facility desk{sim, "desk"};
    const auto visit = [&] {
        ++arrivals;
        auto hold = desk.seize();
        wait_for(length);
    };
    const Source customers{sim, "customer", 1, visit, {.count = choice.customers}};
    for (int i = 0; hazard == "crowd" && i < 2000; ++i) sim.spawn("onlooker", [] { wait_for(1000); });
    sim.spawn("clerk", [&] {
        for (const char* part : {"a", "b"}) {
            write_line(hazard, std::to_string(sim.options().replication) + part + '\n');
            wait_for(5);
        }
    });
    if (std::cmp_equal(sim.options().replication, choice.at)) sim.spawn("bug", strike, hazard);
    sim.run();
    sim.output("arrivals", arrivals);
    sim.output("length", length);
    if (hazard == "cached") {
        static const int first = choice.customers;
        sim.output("cached", first);
    }
}

}  // namespace

int main(int argc, char** argv) {
    std::cout << (std::getenv("GREETING") != nullptr ? "hello\n" : "");
    if (std::getenv("OPEN_STREAM") != nullptr) {
        global_stream.open("mine.txt");
        global_stream << "heading\n";
    }
    global_input.open("length.txt");
    const Model model{"hazards",
                      "",
                      hazards,
                      {{"hazard", &Choice::hazard, "Which"},
                       {"at", &Choice::at, "The replication"},
                       {"customers", &Choice::customers, "How many"}}};
    return run_program(model, argc, argv);
}
