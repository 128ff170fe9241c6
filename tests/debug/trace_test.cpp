#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include <pucksim/debug/profiler.hpp>
#include <pucksim/debug/trace.hpp>
#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

struct Crier : Element {
    Crier(Simulation& sim, std::string name) : Element(sim, "crier", std::move(name), {}) {}
    void cry(const char* word, double amount = 1) const { announce(word, amount); }
};

template <class Body>
std::string trace_of(TraceOptions options, const char* name, Body body) {
    std::ostringstream out;
    {
        Simulation sim;
        const Trace trace{sim, out, std::move(options)};
        sim.spawn(std::string{name}, [&] { body(sim); });
        sim.run();
    }
    return out.str();
}

std::string without_header(const std::string& trace) { return trace.substr(trace.find('\n') + 1); }

}  // namespace

TEST_CASE("a text trace has the dates of a calendar") {
    const auto wait = [](Simulation& sim) {
        sim.declare_unit(1h);
        const SimulationCalendar calendar{sim, std::chrono::year{2027} / 1 / 4};
        wait_for(32.5);
    };
    CHECK(trace_of({}, "clerk", wait).find("32.5, Tue 2027-01-05 08:30  clerk#1") != std::string::npos);
}

TEST_CASE("an element's words are not taken for the scheduler's") {
    const auto cry = [](Simulation& sim) {
        const Crier crier{sim, "mill"};
        for (const char* word : {"run", "wait", "finish"}) crier.cry(word);
    };
    const auto trace = nlohmann::json::parse(trace_of({.format = TraceFormat::json, .elements = {"mill"}}, "p", cry));
    std::vector<std::string> records;
    for (const auto& record : trace.at("traceEvents"))
        records.push_back(record.at("ph").get<std::string>() + " " + record.value("name", ""));
    CHECK(records == std::vector<std::string>{"M process_name", "M thread_name", "i crier 'mill': run 1",
                                              "i crier 'mill': wait 1", "i crier 'mill': finish 1"});
}

TEST_CASE("a trace tells apart elements, words and amounts that share an address") {
    const auto cry = [](Simulation& sim) {
        for (const char* name : {"a", "b"}) {
            const Crier crier{sim, name};
            std::string word = "up";
            crier.cry(word.c_str(), 0.0);
            crier.cry(word.c_str(), -0.0);
            word[1] = 's';
            crier.cry(word.c_str(), -0.0);
            crier.cry(word.c_str(), -0.0);
            word[1] = 'p';
            crier.cry(word.c_str(), 0.0);
        }
    };
    std::string expected;
    for (const char* name : {"a", "b"})
        for (const char* deed : {"up,{},0", "up,{},-0", "us,{},-0", "us,{},-0", "up,{},0"})
            expected += "1,0,p,1," + fmt::format(fmt::runtime(deed), name) + ",,\n";
    CHECK(without_header(trace_of({.format = TraceFormat::csv, .elements = {"a", "b"}}, "p", cry)) == expected);
}

TEST_CASE("names stay text in every format") {
    const char* name = "=\"é\",\n";
    const auto cry = [](Simulation& sim) { Crier{sim, "a\\b;-c"}.cry("go", 2.5); };
    const auto trace = [&](TraceFormat format) {
        return trace_of({.format = format, .elements = {"a\\b;-c"}}, name, cry);
    };
    CHECK(without_header(trace(TraceFormat::text)) ==
          "       1             0  =\"é\",\\n#1         crier 'a\\b;-c': go 2.5  @ -\n");
    CHECK(without_header(trace(TraceFormat::csv)) == "1,0,\"'=\"\"é\"\",\\n\",1,go,\"a\\b;'-c\",2.5,,\n");
    const auto records = nlohmann::json::parse(trace(TraceFormat::json)).at("traceEvents");
    CHECK(records.at(1).at("args").at("name") == std::string{name} + "#1");
    CHECK(records.at(2).at("name") == "crier 'a\\b;-c': go 2.5");
}

TEST_CASE("a profile tells apart names that share an address") {
    Simulation sim;
    const Profiler profiler{sim};
    sim.spawn("parent", [&] {
        for (const char* name : {"ab", "cd", "ab"}) sim.spawn(std::string{name}, [] {}).join();
    });
    sim.run();
    std::map<std::string, std::uint64_t> pucks;
    for (const Profile::Process& process : profiler.profile().processes) pucks[process.name] = process.pucks;
    CHECK(pucks == std::map<std::string, std::uint64_t>{{"ab", 2}, {"cd", 1}, {"parent", 1}});
}
