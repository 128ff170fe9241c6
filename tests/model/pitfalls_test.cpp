// Cases that simulation libraries are known to get wrong.

#include <malloc.h>

#include <array>
#include <set>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_SUITE_BEGIN("pitfalls");

TEST_CASE_FIXTURE(Bench, "a time-out that ties with a grant leaves nothing behind") {
    Resource r{sim, "r"};
    job("H", r, 0, 8);
    at(0, [&] {
        Hold hold = r.try_seize_for(8);
        note(hold ? "W starts" : "W leaves");
        wait_for(4);
        hold.release();
        wait_for(3);
        note("W wakes");
    });
    job("X", r, 1, 2);
    CHECK(run() == "H 0-8, W starts 8, X 12-14, W wakes 15");
}

TEST_CASE_FIXTURE(Bench, "a newcomer does not slip in between a release and the waiter's turn") {
    Resource r{sim, "r"};
    job("A", r, 0, 6);
    job("B", r, 2, 6);
    job("C", r, 6, 6);
    CHECK(run() == "A 0-6, B 6-12, C 12-18");
}

TEST_CASE_FIXTURE(Bench, "a release as a shift ends starts no job") {
    Resource r{sim, "r", 1, {.shifts = {.changes = {{4, 0}, {9, 1}}}}};
    job("A", r, 0, 4);
    job("B", r, 0, 4);
    CHECK(run() == "A 0-4, B 9-13");
}

TEST_CASE_FIXTURE(Bench, "an interrupt with a preemption runs the handler once") {
    Resource r{sim, "r"};
    const Puck low = at(0, [&] {
        try {
            const Hold hold = r.seize();
            wait_for(9);
        } catch (const Interrupt& interrupt) {
            CHECK(interrupt.remaining() == 5);
            note("handler");
            wait_for(2);
            note("handled");
        }
        CHECK_FALSE(suspend_for(20));
        note("L wakes");
    });
    job("H", r, 4, 7, {.priority = 1, .preempts = true});
    at(
        4, [&] { low.interrupt(); }, 1);
    CHECK(run() == "handler 4, handled 6, H 4-11, L wakes 26");
}

TEST_CASE_FIXTURE(Bench, "reneging does not drain the pool") {
    Resource r{sim, "r"};
    job("A", r, 0, 10);
    job("B", r, 1, 1, {.patience = 3});
    at(11, [&] { CHECK(r.free() == 1); });
    job("C", r, 12, 5);
    CHECK(run() == "B leaves 4, A 0-10, C 12-17");
}

TEST_CASE_FIXTURE(Bench, "a dead request takes no item") {
    Buffer<int> buffer{sim, "buffer"};
    at(0, [&] { note(buffer.try_get_for(4) ? "got" : "gave up"); });
    at(6, [&] { buffer.put(42); });
    at(7, [&] {
        CHECK(buffer.size() == 1);
        note(std::to_string(buffer.get()));
    });
    CHECK(run() == "gave up 4, 42 7");
    CHECK(buffer.puts() == 1);
    CHECK(buffer.gets() == 1);
}

TEST_CASE("pucks that wait at the end are reported and unwound, and leave no memory behind") {
    const auto play = [] {
        Simulation sim;
        int destroyed = 0;
        for (int i = 0; i < 100; ++i)
            sim.spawn("owner", [&] {
                const OnExit count{[&] { ++destroyed; }};
                Buffer<int> inbox{sim, "inbox"};
                inbox.get();
            });
        const Result result = sim.run();
        CHECK(result.waiting_count == 100);
        CHECK(result.waiting.front().waiting_for == "an item from buffer 'inbox'");
        CHECK(destroyed == 100);
        CHECK(sim.elements().empty());
    };
    for (int run = 0; run < 10; ++run) play();
    const std::size_t before = mallinfo2().uordblks;
    for (int run = 0; run < 100; ++run) play();
    CHECK(mallinfo2().uordblks < before + 10'000);  // Less than a byte a puck.
}

TEST_CASE("a small request overtakes only under rules that allow it") {
    const auto play = [](Rules rules) {
        Bench b;
        Resource r{b.sim, "r", 5, {.rules = rules}};
        b.job("A", r, 0, 6, {.units = 4});
        b.job("B", r, 1, 6, {.units = 3});
        b.job("C", r, 2, 6);
        return b.run();
    };
    CHECK(play({}) == "A 0-6, B 6-12, C 6-12");
    CHECK(play(Rules::gpssh()) == "A 0-6, C 2-8, B 6-12");
}

TEST_CASE_FIXTURE(Bench, "preemption uses the free units first, and evicts the newest of equals") {
    Resource r{sim, "r", 6};
    for (const char* name : {"A", "B", "C"}) job(name, r, 0, 10);
    job("H", r, 2, 4, {.units = 5, .priority = 1, .preempts = true});
    CHECK(run() == "H 2-6, A 0-10, B 0-14, C 0-14");
    CHECK(r.preemptions() == 2);
}

TEST_CASE("a cut in capacity lets jobs finish, or evicts the newest") {
    const auto play = [](Cut cut) {
        Bench b;
        Resource r{b.sim, "r", 3};
        b.job("A", r, 0, 6);
        b.job("B", r, 1, 6);
        b.job("C", r, 2, 6);
        b.at(4, [&] { r.set_capacity(1, cut); });
        return b.run();
    };
    CHECK(play(Cut::finish) == "A 0-6, B 1-7, C 2-8");
    CHECK(play(Cut::evict) == "A 0-6, B 1-9, C 2-13");
}

TEST_CASE_FIXTURE(Bench, "a preemption at zero capacity waits") {
    Resource r{sim, "r", 0, {.shifts = {.changes = {{5, 1}}}}};
    job("low", r, 1, 3);
    job("high", r, 2, 3, {.priority = 1, .preempts = true});
    CHECK(run() == "high 5-8, low 8-11");
}

TEST_CASE_FIXTURE(Bench, "a puck that is preempted while it queues elsewhere does not work without its unit") {
    Resource first{sim, "first"};
    Resource second{sim, "second"};
    job("other", second, 0, 6);
    at(0, [&] {
        const Hold one = first.seize();
        const Hold two = second.seize();
        wait_for(2);
        note("L ends");
    });
    job("H", first, 3, 6, {.priority = 1, .preempts = true});
    CHECK(run() == "other 0-6, H 3-9, L ends 11");
}

TEST_CASE("warm-up keeps the level of a line") {
    Bench b{{.warmup = 10, .until = 20}};
    Resource r{b.sim, "r", 0};
    Queue queue{b.sim, "queue"};
    for (const int leaves : {12, 14, 18})
        b.at(1, [&, leaves] {
            const auto ticket = queue.join();
            CHECK(r.try_seize_for(leaves - 1).units() == 0);
        });
    b.run();
    CHECK(r.queue_lengths().mean() == Approx(1.4));
    CHECK(r.queue_lengths().max() == 3);
    CHECK(r.queue_lengths().min() == 0);
    CHECK(r.waits().gave_up.sum() == 11 + 13 + 17);
    CHECK(queue.mean_contents() == Approx(1.4));
    CHECK(queue.max_contents() == 3);
    CHECK(queue.entries() == 3);
}

TEST_CASE("utilisation is over the time on shift") {
    Bench b{{.until = 40}};
    Resource r{b.sim, "r", 3, {.shifts = {.changes = {{10, 0}, {20, 1}}}}};
    b.job("A", r, 0, 6);
    b.job("B", r, 20, 9);
    b.job("C", r, 36, 9);
    b.run();
    CHECK(b.result["r"]["utilisation"] == Approx(0.38));
    CHECK(r.usage().busy == Approx(19.0 / 120));
    CHECK(r.usage().idle == Approx(31.0 / 120));
    CHECK(r.usage().off_shift == Approx(70.0 / 120));
}

TEST_CASE("a weighted variance does not count records") {
    Bench b{{.until = 4}};
    Level level{b.sim, "level", 2};
    for (int i = 0; i < 30; ++i) b.at(i / 10.0, [&] { level.set(2); });
    b.at(3, [&] { level.set(6); });
    b.run();
    CHECK(level.mean() == 3);
    CHECK(level.statistics().variance() == Approx(3));
}

TEST_CASE("wait statistics show those who still wait") {
    Bench b{{.until = 10}};
    Resource r{b.sim, "r"};
    for (const int arrival : {0, 1, 2, 3}) b.job("job", r, arrival, 6);
    b.job("impatient", r, 4, 6, {.patience = 1});
    b.run();
    for (const Summary& summary : {b.result["r"], r.summary()}) {
        CHECK(summary["served"] == 2);
        CHECK(summary["mean_wait"] == 2.5);
        CHECK(summary["gave_up"] == 1);
        CHECK(summary["gave_up_mean_wait"] == 1);
        CHECK(summary["still_waiting"] == 2);
        CHECK(summary["still_waiting_mean"] == 7.5);
        CHECK(summary["still_waiting_max"] == 8);
        CHECK(summary["mean_wait_of_all"] == Approx(21.0 / 5));
    }
}

TEST_CASE_FIXTURE(Bench, "a source whose gap is 0 or negative is an error, and the clock stays") {
    double gap = 0;
    const char* problem = "source 'rush': its gaps are all 0";
    SUBCASE("0") {}
    SUBCASE("negative") {
        gap = -4;
        problem = "negative";
    }
    const Source rush{sim, "rush", [&] { return gap; }, [] {}, {.first = 9}};
    CHECK_THROWS_WITH_AS(run(), doctest::Contains(problem), ModelError);
    CHECK(sim.now() == 9);
}

TEST_CASE("every seed, replication and name has a stream of its own") {
    std::set<double> first_draws;
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        for (std::uint64_t replication = 1; replication <= 6; ++replication) {
            Simulation sim{{.seed = seed, .replication = replication}};
            for (const char* name : {"1", "2", "12"}) first_draws.insert(Random{sim, name, Uniform{0, 1}}());
        }
    }
    CHECK(first_draws.size() == 6 * 6 * 3);
    check_error("already a random stream named 'gap'", [](Simulation& sim) {
        const Stream first{sim, "gap"};
        const Random second{sim, "gap", Uniform{0, 1}};
    });
}

TEST_CASE("time-varying arrivals follow each period's rate, across a rate of 0") {
    Simulation sim{{.until = 3000}};
    std::array<double, 3> counts{};
    const Source calls{sim, "call", ArrivalRates::repeating({{0, 0.5}, {1, 0}, {2, 8}}, 3),
                       [&] { ++counts.at(static_cast<std::size_t>(now() % 3)); }};
    sim.run();
    CHECK(std::abs(counts[0] - 500) < 4 * std::sqrt(500));
    CHECK(counts[1] == 0);
    CHECK(std::abs(counts[2] - 8000) < 4 * std::sqrt(8000));
}

TEST_CASE_FIXTURE(Bench, "probabilities that nearly sum to 1 give only the listed values") {
    const Random kind{sim, "kind", Discrete{{1, 0.333}, {2, 0.333}, {3, 0.333}}};
    std::set<double> seen;
    for (int i = 0; i < 20'000; ++i) seen.insert(kind());
    CHECK(seen == std::set<double>{1, 2, 3});
}

TEST_CASE("the victim among equals does not depend on where the holds are") {
    for (const std::size_t first : {0U, 1U}) {
        Bench b;
        Resource r{b.sim, "r", 2};
        std::array<Hold, 2> holds;
        b.at(0, [&] { holds.at(first) = r.seize(); });
        b.at(0, [&] { holds.at(1 - first) = r.seize(); });
        b.at(1, [&] { r.set_capacity(1, Cut::evict); });
        b.sim.step_until(2);
        CHECK_FALSE(holds.at(first).preempted());
        CHECK(holds.at(1 - first).preempted());
    }
}

TEST_SUITE_END();
