// A buffer keeps some items in a ring and some in a list. No mixture of calls may show that.

#include <deque>
#include <memory>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("any mixture of puts and gets gives what std::deque gives") {
    for (std::uint64_t seed = 1; seed <= 50; ++seed) {
        Simulation sim{{.seed = seed}};
        const std::size_t capacity = 5 * seed;
        Buffer<std::string> buffer{sim, "buffer", static_cast<std::int64_t>(capacity)};
        const Random call{sim, "call", UniformInteger{0, 19}};
        std::deque<std::string> expected;
        std::unique_ptr<Observer> observer;
        const auto is_even = [](const std::string& item) { return item.back() % 2 == 0; };
        const auto check_first = [&](const std::string& item) {
            REQUIRE(item == expected.front());
            expected.pop_front();
        };
        const auto get_somehow = [&](double choice) {
            if (choice < 15) return check_first(buffer.get());
            if (choice == 15) return check_first(buffer.try_get().value());
            if (choice == 16) return check_first(buffer.try_get_for(1).value());
            if (choice == 17) return check_first(buffer.get_batch(1).front());
            const auto even = std::find_if(expected.begin(), expected.end(), is_even);
            REQUIRE(buffer.try_get(is_even) == (even == expected.end() ? std::nullopt : std::optional{*even}));
            if (even != expected.end()) expected.erase(even);
        };
        sim.spawn("user", [&] {
            for (int step = 0; step < 2000; ++step) {
                const double choice = call();
                if (choice < 11) {
                    const std::string item = "too long to lie inside the string " + std::to_string(step);
                    REQUIRE(buffer.try_put(item) == (expected.size() < capacity));
                    if (expected.size() < capacity) expected.push_back(item);
                } else if (choice == 19) {
                    observer = step % 4 == 0 ? std::make_unique<Observer>(sim) : nullptr;
                } else if (!expected.empty()) {
                    get_somehow(choice);
                }
                REQUIRE(buffer.size() == static_cast<std::int64_t>(expected.size()));
                if (step % 50 != 0) continue;  // A look empties the ring.
                REQUIRE((expected.empty() ? buffer.peek() == nullptr : *buffer.peek() == expected.front()));
            }
        });
        sim.run();
        CHECK(buffer.puts() == buffer.gets() + static_cast<std::int64_t>(expected.size()));
    }
}

TEST_CASE_FIXTURE(Bench, "an item that comes back from a cancelled getter goes before those put since") {
    Buffer<int> buffer{sim, "buffer"};
    const Puck getter = at(0, [&] { buffer.get(); });
    at(1, [&] {
        for (const int item : {1, 2, 3}) buffer.put(item);
        getter.cancel();
        buffer.put(4);
        while (const auto item = buffer.try_get()) write(std::to_string(*item));
    });
    CHECK(run() == "1, 2, 3, 4");
}

TEST_CASE_FIXTURE(Bench, "a put that waited for room goes behind those that did not") {
    Buffer<int> buffer{sim, "buffer", 3};
    at(0, [&] {
        for (const int item : {1, 2, 3, 4, 5}) buffer.put(item);
    });
    at(1, [&] {
        for (int i = 0; i < 5; ++i, wait_for(1)) write(std::to_string(buffer.get()));
    });
    CHECK(run() == "1, 2, 3, 4, 5");
}

TEST_CASE("a buffer lets go of each item when it is got, and of the rest when it is destroyed") {
    const auto shared = std::make_shared<int>();
    {
        Simulation sim;
        Buffer<std::shared_ptr<int>> buffer{sim, "buffer"};
        sim.spawn("user", [&] {
            for (int i = 0; i < 100; ++i) buffer.put(shared);
            for (int i = 0; i < 40; ++i) buffer.get();
        });
        sim.run();
        CHECK(shared.use_count() == 61);
    }
    CHECK(shared.use_count() == 1);
}

TEST_CASE("a get that need not wait still delivers an interrupt, and a loop of them is found") {
    Simulation sim{{.most_events_per_instant = 5000}};
    Buffer<int> buffer{sim, "buffer"};
    sim.spawn("user", [&] {
        buffer.put(1);
        this_puck().interrupt();
        CHECK_THROWS_AS(buffer.get(), Interrupt);
        CHECK(buffer.size() == 1);
        for (;;) buffer.put(buffer.get());
    });
    CHECK_THROWS_AS(sim.run(), ModelError);
}

TEST_CASE_FIXTURE(Bench, "the item that peek points to stays there while others come") {
    Buffer<std::string> buffer{sim, "buffer"};
    at(0, [&] {
        buffer.put("first");
        const std::string* first = buffer.peek();
        for (int i = 0; i < 100; ++i) buffer.put(std::to_string(i));
        write(buffer.get([&](const std::string& item) { return item != *first; }));
        CHECK(buffer.peek() == first);
    });
    CHECK(run() == "0");
}

TEST_CASE("a buffer destroys its items in their order, whether or not it is observed") {
    for (const bool observed : {false, true}) {
        Bench b;
        const auto observer = observed ? std::make_unique<Observer>(b.sim) : nullptr;
        b.at(0, [&] {
            Buffer<std::shared_ptr<void>> buffer{b.sim, "buffer"};
            for (const char* name : {"a", "b", "c", "d"}) {
                buffer.put(std::shared_ptr<void>{nullptr, [&b, name](void*) { b.write(name); }});
                if (*name == 'b') buffer.get();
            }
        });
        CHECK(b.run() == "a, b, c, d");
    }
}

TEST_CASE_FIXTURE(Bench, "an item may be constant, or so large that two do not fit on a stack") {
    using Large = std::array<double, 9000>;
    Buffer<Large> large{sim, "large"};
    Buffer<const std::string> constant{sim, "constant"};
    at(0, [&] {
        for (int i = 0; i < 5; ++i) large.put(*std::make_unique<Large>());
        constant.put("fixed");
        write(constant.get());
    });
    CHECK(run() == "fixed");
    CHECK(large.size() == 5);
}

TEST_CASE_FIXTURE(Bench, "a batch that is all or nothing puts back what it had, and counts as given up") {
    Buffer<int> buffer{sim, "buffer"};
    at(0, [&] {
        buffer.put(1);
        note(std::to_string(buffer.try_get_batch_for(5, 2).size()) + " at");
        const std::vector<int> batch = buffer.try_get_batch_for(5, 2);
        note(std::to_string(batch.at(0)) + " and " + std::to_string(batch.at(1)) + " at");
    });
    at(7, [&] { buffer.put(2); });
    CHECK(run() == "0 at 5, 1 and 2 at 7");
    CHECK(result["buffer"]["get_gave_up"] == 1);
    CHECK(result["buffer"]["get_served"] == 1);
}
