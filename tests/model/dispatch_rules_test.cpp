// Rules of dispatch are asked about few waiters, and still choose as if they had been asked about all.
#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("an agent who comes free is not asked about every call in another language") {
    Simulation sim;
    int asked = 0;
    const auto speaks = [&](const ResourceUnit& agent, const UnitRequest& call) {
        ++asked;
        return call.type() == agent.number();
    };
    Resource agents{sim, "agents", 2, {.dispatch = {.may_take = speaks}}};
    const auto call = [&](int language, Time length) {
        const Hold agent = agents.seize({.type = language});
        wait_for(length);
    };
    constexpr int calls = 300;
    for (int i = 0; i < calls; ++i) sim.spawn("French", call, 1, 1000);
    for (int i = 0; i < calls; ++i) sim.spawn("English", call, 2, 1);
    sim.run();
    CHECK(sim.now() == 1000 * calls);
    CHECK(asked < 20 * calls);
}

TEST_CASE("a rank that reads the priority is asked about one waiter of each type and priority") {
    Simulation sim;
    int asked = 0;
    const auto lowest_priority_first = [&](const ResourceUnit&, const UnitRequest& job) {
        ++asked;
        return DispatchRank{job.priority(), job.type()};
    };
    Resource tool{sim, "tool", 1, {.dispatch = {.rank_waiters = lowest_priority_first}}};
    constexpr int jobs = 600;
    std::vector<std::tuple<int, int, int>> order;
    sim.spawn({.name = "first", .priority = 9}, [&] {
        const Hold hold = tool.seize();
        wait_for(1);
    });
    for (int job = 0; job < jobs; ++job)
        sim.spawn({.name = "job", .priority = job % 3}, [&, job] {
            const Hold hold = tool.seize({.type = job % 2});
            order.emplace_back(job % 3, job % 2, job);
            wait_for(1);
        });
    sim.run();
    CHECK(order.size() == jobs);
    CHECK(std::is_sorted(order.begin(), order.end()));
    CHECK(asked <= 6 * jobs);
}

TEST_CASE("a unit takes the waiter that a search of the whole line finds, whatever the rules read") {
    struct Job {
        int type;
        int priority;
        int arrival;
    };
    for (int variant = 0; variant < 18; ++variant) {
        const int refusal_reads = variant % 3;
        const int rank_reads = variant / 3 % 3;
        const bool is_fifo = variant >= 9;
        Simulation sim;
        const Stream chance{sim, "chance"};
        std::vector<Job> waiting;
        int mood = 0;  // A plain variable, which both rules read.
        // Each trait is read only if the rule uses it.
        const auto score = [&](int reads, int type, auto priority, auto arrival) {
            return mood + type + (reads == 0 ? 0 : reads == 1 || type == 0 ? priority() : arrival());
        };
        const auto of_request = [&](int reads, const UnitRequest& job) {
            return score(
                reads, job.type(), [&] { return job.priority(); }, [&] { return job.puck().data<Job>().arrival; });
        };
        const auto of_job = [&](int reads, const Job& job) {
            return score(
                reads, job.type, [&] { return job.priority; }, [&] { return job.arrival; });
        };
        const auto place = [&](const Job& job) {
            return std::tuple{of_job(refusal_reads, job) % 3 == 0, of_job(rank_reads, job) % 4,
                              is_fifo ? 0 : -job.priority, job.arrival};
        };
        Resource tool{
            sim,
            "tool",
            0,
            {.discipline = is_fifo ? Discipline::fifo() : Discipline::priority(),
             .dispatch = {.may_take = [&](auto&, auto& job) { return of_request(refusal_reads, job) % 3 != 0; },
                          .rank_waiters = [&](auto&, auto& job) { return of_request(rank_reads, job) % 4; }},
             .max_capacity = 1}};
        int served = 0;
        const auto job = [&](Job own) {
            this_puck().set_data(own);
            wait_for(1 + own.arrival);
            waiting.push_back(own);
            const Hold hold = tool.seize({.type = own.type});
            const auto best = std::ranges::min_element(waiting, {}, place);
            REQUIRE(best->arrival == own.arrival);
            waiting.erase(best);
            wait_for(1);
            ++mood;
            if (++served == 60) sim.stop();
        };
        for (int arrival = 0; arrival < 150; ++arrival) {
            const auto any = [&] { return static_cast<int>(chance(UniformInteger{0, 2})); };
            const Job own{any(), any(), arrival};
            sim.spawn({.name = "job", .priority = own.priority}, job, own);
        }
        sim.schedule(200, [&] { tool.set_capacity(1); });
        sim.run();
        CHECK(served == 60);
    }
}

TEST_CASE("a random rank gives every waiter the same chance") {
    Simulation sim{{.until = 2000}};
    const Random chance{sim, "chance", Uniform{0, 1}};
    Resource tool{sim, "tool", 1, {.dispatch = {.rank_waiters = [&](auto&, auto&) { return chance(); }}}};
    int short_waits = 0;
    for (int puck = 0; puck < 5; ++puck)
        sim.spawn("job", [&] {
            while (true) {
                const Time asked = now();
                const Hold hold = tool.seize();
                short_waits += now() - asked == 1 ? 1 : 0;
                wait_for(1);
            }
        });
    sim.run();
    // The puck that has just joined is one of four at the next dispatch. Its standard deviation is 19.
    CHECK(std::abs(short_waits - 500) < 70);
}

TEST_CASE("a rank that is random only for a type that comes late is drawn for every waiter of that type") {
    Simulation sim;
    double draw = 0;  // Each draw is lower than the last, so the waiter that is asked about last wins.
    const auto rank = [&](const ResourceUnit&, const UnitRequest& job) { return job.type() == 1 ? --draw : 0; };
    Resource tool{sim, "tool", 1, {.dispatch = {.rank_waiters = rank}}};
    std::vector<int> order;
    const auto job = [&](int type, int number) {
        wait_for(64.5 * type);
        const Hold hold = tool.seize({.type = type});
        if (type == 1) order.push_back(number);
        wait_for(1);
    };
    for (int number = 0; number < 65; ++number) sim.spawn("early", job, 0, number);
    for (int number = 0; number < 4; ++number) sim.spawn("late", job, 1, number);
    sim.run();
    CHECK(order == std::vector{3, 2, 1, 0});
}

TEST_CASE("a unit that has refused a waiter because of its statistics is asked again when they are reset") {
    Simulation sim{{.warmup = 10, .until = 20}};
    const auto has_quota = [](const ResourceUnit& unit, const UnitRequest&) { return unit.entries() < 1; };
    Resource tool{sim, "tool", 1, {.dispatch = {.may_take = has_quota}}};
    std::vector<Time> starts;
    for (int job = 0; job < 2; ++job)
        sim.spawn("job", [&] {
            const Hold hold = tool.seize();
            starts.push_back(now());
        });
    sim.run();
    CHECK(starts == std::vector<Time>{0, 10});
}
