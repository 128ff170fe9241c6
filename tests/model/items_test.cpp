#include <memory>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

template <class Items>
std::string listed(const Items& items) {
    std::string text;
    for (const int item : items) text += std::to_string(item);
    return '[' + text + ']';
}

bool is_even(int item) { return item % 2 == 0; }

}  // namespace

TEST_SUITE_BEGIN("items and lists");

TEST_CASE("items come out first in, last in or by key") {
    const auto order = [](BufferOptions<int> options) {
        Simulation sim;
        Buffer<int> buffer{sim, "buffer", 4, std::move(options)};
        for (const int item : {3, 2, 1, 4}) buffer.put(item);
        CHECK_FALSE(buffer.try_put(5));
        std::vector<int> items;
        while (const int* next = buffer.peek()) {
            items.push_back(*next);
            CHECK(buffer.try_get() == items.back());
        }
        return listed(items);
    };
    const auto parity = [](int item) { return item % 2; };
    CHECK(order({}) == "[3214]");
    CHECK(order({.order = ItemOrder::last_in}) == "[4123]");
    CHECK(order({.key = parity}) == "[2431]");
    CHECK(order({.order = ItemOrder::last_in, .key = parity}) == "[4213]");
}

TEST_CASE_FIXTURE(Bench, "a move-only item stays with a put that fails, and may be converted") {
    Buffer<std::unique_ptr<const int>> buffer{sim, "buffer", 1};
    at(0, [&] {
        buffer.put(std::make_unique<int>(1));
        auto item = std::make_unique<int>(2);
        while (!buffer.try_put_for(2, std::move(item)))
            note("kept " + std::to_string(*item));  // NOLINT(bugprone-use-after-move): a put that fails moves nothing.
    });
    at(3, [&] {
        for (int i = 0; i < 2; ++i) note("got " + std::to_string(*buffer.get()));
    });
    CHECK(run() == "kept 2 2, got 1 3, got 2 3");
    CHECK(buffer.waits_to_put().gave_up.sum() == 2);
}

TEST_CASE_FIXTURE(Bench, "a get with a test holds up nobody") {
    Buffer<int> buffer{sim, "buffer"};
    at(0, [&] { note("even " + std::to_string(buffer.get(is_even))); });
    at(0, [&] { note("any " + std::to_string(buffer.get())); });
    const Source items{
        sim, "item", 1, [&](std::int64_t index) { buffer.put(index < 2 ? 1 : static_cast<int>(index)); }, {.count = 5}};
    at(9, [&] {
        CHECK(buffer.try_get(is_even) == 4);
        CHECK_FALSE(buffer.try_get_for(0, is_even));
    });
    CHECK(run() == "any 1 1, even 2 3");
    CHECK(buffer.size() == 2);
}

TEST_CASE_FIXTURE(Bench, "a batch ends by size or time-out, and a cancelled one puts its items back in order") {
    Buffer<int> buffer{sim, "buffer"};
    const Source items{sim, "item", 2, [&](std::int64_t index) { buffer.put(static_cast<int>(index)); }, {.count = 5}};
    const Puck greedy = at(0, [&] { buffer.get_batch(9); });
    at(5, [&] {
        CHECK(greedy.waiting_for() == "7 more items from buffer 'buffer'");
        greedy.cancel();
        for (int i = 0; i < 3; ++i) note(listed(buffer.get_batch_for(6, 3)));
    });
    CHECK(run() == "[012] 6, [34] 12, [] 18");
    CHECK(buffer.waits().served.count() == 2);
    CHECK(buffer.waits().gave_up.count() == 2);
    CHECK(buffer.gets() == 5);
}

TEST_CASE_FIXTURE(Bench, "conditions see a put that had to wait") {
    Buffer<int> buffer{sim, "buffer", 1};
    buffer.put(1);
    at(
        0, [&] { buffer.put(2); }, -1);
    at(2, [&] {
        buffer.get();
        wait_until([&] { return !buffer.empty(); });
        note("refilled");
    });
    CHECK(run() == "refilled 2");
}

TEST_CASE_FIXTURE(Bench, "conditions see the room that a cancelled put gives back") {
    Buffer<int> buffer{sim, "buffer", 1};
    buffer.put(1);
    const Puck putter = at(
        0, [&] { buffer.put(2); }, -2);
    at(2, [&] {
        buffer.get();
        wait_until([&] { return !buffer.full(); });
        note("room");
    });
    at(
        2, [&] { putter.cancel(); }, -1);
    CHECK(run() == "room 2");
}

TEST_CASE("a buffer's statistics follow the warm-up") {
    Bench b{{.warmup = 2, .until = 10}};
    Buffer<int> buffer{b.sim, "buffer", 5, {.discipline = Discipline::lifo()}};
    for (const int time : {0, 1, 4}) b.at(time, [&] { buffer.put(0); });
    b.at(6, [&] { buffer.get_batch(3); });
    for (const char* name : {"early", "late"})
        b.at(7, [&, name] {
            buffer.get();
            b.note(name);
        });
    b.at(8, [&] { buffer.put(0); });
    CHECK(b.run() == "late 8");
    CHECK(buffer.sizes().mean() == Approx(10.0 / 8));
    CHECK(b.result["buffer"]["max_size"] == 3);
    CHECK(b.result["buffer"]["puts"] == 4);
    CHECK(b.result["buffer"]["mean_time"] == Approx(2.5));
    CHECK(b.result["buffer"]["get_still_waiting_max"] == 3);
}

TEST_CASE_FIXTURE(Bench, "a keyed buffer matches by key, and its keys share the room") {
    KeyedBuffer<std::string, int> parts{sim, "parts", 3};
    at(0, [&] { note("kit " + listed(parts.get_batch("a", 2))); });
    at(0, [&] { note("part " + listed(parts.get_batch_for(4, "b", 2))); });
    at(1, [&] {
        parts.put("a", 1);
        parts.put("b", 2);
        CHECK(parts.try_put("c", 3));
        CHECK_FALSE(parts.try_put("c", 4));
        CHECK_FALSE(parts.try_get("d"));
        CHECK(parts.try_put_for(9, "a", 5));
        CHECK(parts.get("c") == 3);
    });
    CHECK(run() == "part [2] 4, kit [15] 4");
    CHECK(parts.empty());
}

TEST_CASE_FIXTURE(Bench, "an order list lets go a number, or those that pass a test, and keeps back orders") {
    OrderList list{sim, "list"};
    const auto wait = [&] {
        list.wait();
        note(std::to_string(this_puck().id()));
    };
    for (const int time : {0, 0, 0, 0, 5, 6, 7, 8}) at(time, wait);
    const auto even = [](Puck puck) { return puck.id() % 2 == 0; };
    at(1, [&] { CHECK(list.order(1) == 1); });
    at(2, [&] { CHECK(list.order_with_back_order(4, even) == 2); });
    at(7.5, [&] {
        CHECK(list.back_orders() == 1);
        list.cancel_back_orders();
    });
    at(9, [&] { CHECK(list.order_all() == 4); });
    CHECK(run() == "1 1, 2 2, 4 2, 6 6, 3 9, 5 9, 7 9, 8 9");
}

TEST_CASE_FIXTURE(Bench, "a test that ends a wait does not get it served too") {
    OrderList list{sim, "list"};
    Buffer<int> buffer{sim, "buffer"};
    const Puck listed_puck = at(0, [&] { list.wait(); });
    Puck getter;
    getter = at(0, [&] {
        buffer.get([&](int) {
            getter.cancel();
            return true;
        });
    });
    at(1, [&] {
        buffer.put(1);
        CHECK(list.order(1, [&](Puck) {
            listed_puck.cancel();
            return true;
        }) == 0);
    });
    run();
    CHECK(list.waiting() == 0);
    CHECK(buffer.waiting() == 0);
    CHECK(buffer.size() == 1);
}

TEST_CASE_FIXTURE(Bench, "a signal is forgotten, a latch is remembered, and a gate lets through all who waited") {
    Signal signal{sim, "signal"};
    Latch latch{sim, "latch"};
    Gate gate{sim, "gate"};
    for (const int time : {0, 2}) {
        at(time, [&] { note(signal.try_wait_for(3) ? "signal" : "no signal"); });
        at(time, [&] { note(latch.try_wait_for(3) ? "latch" : "no latch"); });
        at(time, [&] { note(gate.try_pass_for(3) ? "gate" : "no gate"); });
    }
    at(1, [&] {
        CHECK(signal.notify_all() == 1);
        CHECK_FALSE(signal.notify_one());
        latch.fire();
        gate.open();
        gate.close();
    });
    at(6, [&] { gate.open(); });
    watch("open", [&] { return gate.is_open() && latch.fired(); });
    CHECK(run() == "signal 1, latch 1, gate 1, latch 2, no signal 5, no gate 5, open 6");
}

TEST_CASE_FIXTURE(Bench, "a rendezvous gathers by key, by size or by time-out") {
    Rendezvous<char> meeting{sim, "meeting", 3};
    const auto report = [&](const Group& group) {
        std::vector<int> ids;
        for (const Puck puck : group) ids.push_back(static_cast<int>(puck.id()));
        if (!group || group.first() == this_puck()) note(listed(ids));
    };
    for (const int time : {0, 1, 2}) at(time, [&] { report(meeting.meet('a')); });
    at(0, [&] { report(meeting.try_meet_for(1, 'b')); });
    at(0, [&] { report(meeting.meet('b')); });
    at(3, [&] { report(meeting.meet_within(2, 'b')); });
    CHECK(run() == "[] 1, [123] 2, [56] 5");
    CHECK(meeting.waits().served.count() == 5);
    CHECK(meeting.waiting() == 0);
}

TEST_CASE("a source follows its gaps and its options") {
    const auto arrivals = [](const detail::Durations& gaps, const SourceOptions& options) {
        Bench b{{.unit = 1min, .until = 10}};
        const Source source{b.sim, "s", gaps, [&] { b.write(to_string(now())); }, options};
        return b.run();
    };
    CHECK(arrivals(3, {}) == "3, 6, 9");
    CHECK(arrivals(150s, {.first = 0, .until = 5}) == "0, 2.5");
    CHECK(arrivals(Constant{.value = 4}, {.count = 1}) == "4");
    CHECK(arrivals(0, {.count = 2}) == "0, 0");
    CHECK(arrivals(1, {.count = 0}).empty());
    CHECK(arrivals([gap = 0]() mutable { return ++gap; }, {}) == "1, 3, 6");
    CHECK(arrivals(ArrivalTimes{{0, 2, 2, 7.5}}, {}) == "0, 2, 2, 7.5");
    CHECK(arrivals(ArrivalRates{{{0, 0}}, 5}, {}).empty());
}

TEST_CASE("a source can be watched and stopped, and reports the arrivals since the warm-up") {
    Bench b{{.warmup = 1.5}};
    Source source{b.sim, "guest", 1, [] { CHECK(this_puck().priority() == 3); }, {.priority = 3}};
    b.at(0, [&] {
        wait_until([&] { return source.count() == 3; });
        source.stop();
    });
    b.run();
    CHECK(b.result.end_time == 4);
    CHECK(b.result["guest"]["arrivals"] == 3);
}

TEST_CASE("a stream's numbers depend on its name alone, and copies share it") {
    Simulation one;
    Simulation two;
    const Random ahead{one, "service", Exponential{.mean = 2}};
    const Random other{two, "other", Exponential{.mean = 2}};
    const Stream plain{two, "service"};
    const double first_of_entity = ahead.for_entity(7)();
    const auto by_value = [copy = ahead] { return copy(); };
    for (int i = 0; i < 300; ++i) {
        other();
        REQUIRE((i % 2 == 0 ? ahead() : by_value()) == plain(Exponential{.mean = 2}));
    }
    CHECK(ahead.for_entity(7)() == first_of_entity);
    CHECK(ahead.for_entity(8)() != first_of_entity);
}

TEST_CASE("a distribution takes durations, times and whole variables") {
    Simulation sim{{.unit = 1min}};
    const int most = 90;
    const Random in_words{Stream{Generator::gpssh(1)}, Triangular{30s, Time{1h}, most}};
    const Random in_numbers{Stream{Generator::gpssh(1)}, Triangular{0.5, 60, 90}};
    CHECK(in_words() == in_numbers());
    CHECK(Random{sim, "table", Discrete{{2h, 1}}}() == 120);
    CHECK(Random{sim, "seen", Empirical{90s, 1.5}}() == 1.5);
    Tally stays{sim, "stays"};
    stays.record(90s);
    CHECK(stays.mean() == 1.5);
    Uniform range{0.1, 0.15};
    range.high *= 2;
    CHECK(Time{0.2} + range.low == range.high);  // In doubles, 0.2 + 0.1 is not 0.3.
    Generator generator{1, 1, "arrivals"};
    CHECK(ArrivalRates::repeating({{0h, 0}, {8h, 1e9}}, 24h).next_after(0, generator) == Approx(480));
}

TEST_CASE("an element made in place does not name a line of the standard library") {
    Simulation sim;
    CHECK(std::make_unique<Counter>(sim, "counter")->site().text() == "made by emplace or make_unique");
    CHECK(Counter{sim, "counter"}.site().text().starts_with("items_test.cpp:"));
}

TEST_CASE("misuse of items, lists, sources and streams says what is wrong") {
    const auto source = [](const std::string& text, const detail::Durations& gaps, const SourceOptions& options) {
        check_error("needs the model's time unit", [](Simulation&) { static_cast<void>(Exponential{.mean = 10min}); });
        check_error(text, [&](Simulation& sim) { const Source s{sim, "s", gaps, [] {}, options}; });
    };
    source("its count cannot be negative", 1, {.count = -1});
    source("first arrival has passed", 1, {.first = -1});
    source("does not go with a list", ArrivalTimes{{1}}, {.first = 1});
    source("which has passed", ArrivalTimes{{2, -1}}, {});
    source("mean", Exponential{.mean = -1}, {});
    check_error("capacity must be at least 1", [](Simulation& sim) { const Buffer<int> b{sim, "b", 0}; });
    check_error("at least 1 item", [](Simulation& sim) { Buffer<int>{sim, "b"}.get_batch(0); });
    check_error("can never gather", [](Simulation& sim) { Buffer<int>{sim, "b", 2}.get_batch(3); });
    check_error("key is NaN", [](Simulation& sim) {
        Buffer<int>{sim, "b", 2, {.key = [](int) { return std::nan(""); }}}.put(1);
    });
    check_error("negative number of pucks", [](Simulation& sim) { OrderList{sim, "list"}.order(-1); });
    check_error("at least 1, not 0", [](Simulation& sim) { const Rendezvous<> r{sim, "r", 0}; });
    check_error("Use by_key", [](Simulation& sim) {
        const Gate gate{sim, "gate", Discipline::by_choice([](const auto& pucks) { return pucks.front(); })};
    });
}

TEST_SUITE_END();
