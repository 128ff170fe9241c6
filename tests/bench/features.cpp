// The cost of one operation of each feature of the modelling layer, with a line of a given length.
//
//   pucksim_feature_bench                           a table, with 10 and with 100,000 waiters
//   pucksim_feature_bench NAME WAITERS OPERATIONS   one figure

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <pucksim/pucksim.hpp>
#include <string>
#include <vector>

using namespace pucksim;

namespace {

/// A closed model whose line keeps its length. The model calls `count` once for each operation.
class Trial {
public:
    /// The first `untimed` operations put the stacks and indexes in place.
    Trial(int waiting, std::int64_t operations, std::int64_t untimed)
        : waiters(waiting), operations_(operations), done_(-untimed) {}

    /// Spawns pucks that repeat `cycle` for ever, each with its index.
    template <class Cycle>
    std::vector<Puck> crowd(int size, Cycle cycle, int priorities = 1) {
        std::vector<Puck> pucks;
        pucks.reserve(static_cast<std::size_t>(size));
        for (int index = 0; index < size; ++index)
            pucks.push_back(sim.spawn({.priority = below(priorities)}, [cycle, index] {
                for (;;) cycle(index);
            }));
        return pucks;
    }
    /// Spawns a puck that makes one operation in each unit of time.
    template <class Operation>
    void drive(Operation operation) {
        crowd(1, [this, operation](int) {
            wait_for(1);
            operation();
            count();
        });
    }
    int below(int limit) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<int>((state_ >> 33) % static_cast<std::uint64_t>(limit));
    }

    void count() {
        if (++done_ == 0) start_ = Clock::now();
        if (done_ != operations_) return;
        end_ = Clock::now();
        sim.stop();
    }
    double nanoseconds() const {
        if (done_ < operations_) throw std::logic_error("the model stalled");
        return std::chrono::duration<double, std::nano>(end_ - start_).count() / static_cast<double>(operations_);
    }

    const int waiters;
    Simulation sim{{.stack_size = std::size_t{32} << 10}};

private:
    using Clock = std::chrono::steady_clock;

    std::int64_t operations_;
    std::int64_t done_;
    std::uint64_t state_ = 1;
    Clock::time_point start_;
    Clock::time_point end_;
};

constexpr int many_priorities = 1 << 20;

/// The waiters take turns at something that `acquire` holds.
template <class Acquire>
void take_turns(Trial& t, Acquire acquire) {
    t.crowd(t.waiters + 1, [&t, acquire](int index) {
        const auto held = acquire(index);
        wait_for(1);
        t.count();
    });
    t.sim.run();
}

void one_server(Trial& t, const ResourceOptions& options) {
    Resource r{t.sim, "r", 1, options};
    take_turns(t, [&](int) { return r.seize(); });
}

/// Each puck comes back with a rank that puts it at a random place in the line.
void priorities(Trial& t) {
    Resource r{t.sim, "r"};
    take_turns(t, [&](int) {
        this_puck().set_priority(-static_cast<int>(now()) - t.below(t.waiters));
        return r.seize();
    });
}

void keys(Trial& t) {
    one_server(t, {.discipline = Discipline::by_key([&](Puck) { return now() + t.below(t.waiters); })});
}

/// Requests of two sizes, so that the head of the line often does not fit.
void preset(Trial& t, Rules rules) {
    Resource r{t.sim, "r", 3, {.rules = rules}};
    take_turns(t, [&](int index) {
        yield();  // Or under some rules the releaser would just take its units back.
        return r.seize(1 + index % 2);
    });
}

void reneging(Trial& t) {
    Resource r{t.sim, "r", 0};
    t.crowd(
        t.waiters,
        [&](int) {
            if (const Hold hold = r.try_seize_for(1 + t.below(1 << 20) / 1024.0); !hold) t.count();
        },
        many_priorities);
    t.sim.run();
}

void priority_change(Trial& t) {
    Resource r{t.sim, "r", 0};
    const std::vector<Puck> pucks = t.crowd(
        t.waiters, [&](int) { r.seize().release(); }, many_priorities);
    t.drive([&] { pucks[static_cast<std::size_t>(t.below(t.waiters))].set_priority(t.below(many_priorities)); });
    t.sim.run();
}

/// As many hold the resource as wait for it, and `disturb` evicts one of them for a while.
template <class Disturb>
void evictions(Trial& t, const ResourceOptions& options, Disturb disturb) {
    Resource r{t.sim, "r", t.waiters, options};
    t.crowd(2 * t.waiters, [&](int) {
        const Hold hold = r.seize();
        wait_for(1e9);
    });
    disturb(r);
}

void preemption(Trial& t) {
    evictions(t, {}, [&](Resource& r) {
        t.drive([&] {
            this_puck().set_priority(1);
            r.preempt().release();
        });
        t.sim.run();
    });
}

void shifts(Trial& t) {
    const Shifts timetable{.changes = {{0, t.waiters}, {1, t.waiters - 1}}, .cycle = 2, .cut = Cut::evict};
    evictions(t, {.shifts = timetable, .on_shift_change = [&](int) { t.count(); }}, [&](Resource&) { t.sim.run(); });
}

void breakdowns(Trial& t) {
    evictions(t, {.on_repair = [&] { t.count(); }}, [&](Resource& r) {
        const Breakdowns wear{r, t.waiters, 1, {.wear = Wear::busy, .units = 1}};
        t.sim.run();
    });
}

void all_of_two(Trial& t) {
    Resource a{t.sim, "a"};
    Resource b{t.sim, "b"};
    take_turns(t, [&](int) { return seize_all({a, b}); });
}

void any_of_two(Trial& t) {
    Resource a{t.sim, "a"};
    Resource b{t.sim, "b"};
    take_turns(t, [&](int) { return seize_any({a, b}); });
}

/// The waiters repeat `wait`, and one of them is let go by each `serve`.
template <class Waiting, class Serve>
void serve_one_by_one(Trial& t, Waiting wait, Serve serve) {
    t.crowd(t.waiters, wait);
    t.drive(serve);
    t.sim.run();
}

void storage(Trial& t) {
    Storage s{t.sim, "s", 1};
    serve_one_by_one(
        t, [&](int) { s.enter(); }, [&] { s.leave(); });
}

void buffer(Trial& t) {
    Buffer<int> b{t.sim, "b"};
    serve_one_by_one(
        t, [&](int) { b.get(); }, [&] { b.put(1); });
}

void keyed_buffer(Trial& t) {
    KeyedBuffer<int, int> b{t.sim, "b"};
    serve_one_by_one(
        t, [&](int index) { b.get(index); }, [&] { b.put(t.below(t.waiters), 1); });
}

void batches(Trial& t) {
    Buffer<int> b{t.sim, "b"};
    serve_one_by_one(
        t, [&](int) { b.get_batch(4); }, [&] { b.put(1); });
}

void order_list(Trial& t) {
    OrderList list{t.sim, "list"};
    serve_one_by_one(
        t, [&](int) { list.wait(); }, [&] { list.order(1); });
}

void rendezvous(Trial& t) {
    Rendezvous<int> r{t.sim, "r"};
    serve_one_by_one(
        t, [&](int index) { r.meet(index); }, [&] { r.meet(t.below(t.waiters)); });
}

struct Feature {
    std::string_view name;
    void (*run)(Trial&);
};

constexpr Feature features[] = {
    {"priority", priorities},
    {"fifo", [](Trial& t) { one_server(t, {.discipline = Discipline::fifo()}); }},
    {"lifo", [](Trial& t) { one_server(t, {.discipline = Discipline::lifo()}); }},
    {"by_key", keys},
    {"by_choice",
     [](Trial& t) {
         one_server(t, {.discipline = Discipline::by_choice([](const auto& all) { return all.front(); })});
     }},
    {"arena", [](Trial& t) { preset(t, Rules::arena()); }},
    {"simio", [](Trial& t) { preset(t, Rules::simio()); }},
    {"extendsim", [](Trial& t) { preset(t, Rules::extendsim()); }},
    {"promodel", [](Trial& t) { preset(t, Rules::promodel()); }},
    {"slx", [](Trial& t) { preset(t, Rules::slx()); }},
    {"gpssh", [](Trial& t) { preset(t, Rules::gpssh()); }},
    {"automod", [](Trial& t) { preset(t, Rules::automod()); }},
    {"reneging", reneging},
    {"priority_change", priority_change},
    {"preemption", preemption},
    {"seize_all", all_of_two},
    {"seize_any", any_of_two},
    {"shifts", shifts},
    {"breakdowns", breakdowns},
    {"storage", storage},
    {"buffer", buffer},
    {"keyed_buffer", keyed_buffer},
    {"batches", batches},
    {"order_list", order_list},
    {"rendezvous", rendezvous},
};

double measure(const Feature& feature, int waiters, std::int64_t operations) {
    // A chooser is shown the whole line, so a full round of a long one would take minutes.
    Trial trial{waiters, operations, feature.name == "by_choice" ? 1 : waiters};
    feature.run(trial);
    return trial.nanoseconds();
}

void print_table() {
    fmt::print("{:<16}{:>14}{:>18}\n", "ns/operation", "10 waiters", "100,000 waiters");
    for (const Feature& feature : features)
        fmt::print("{:<16}{:>14.0f}{:>18.0f}\n", feature.name, measure(feature, 10, 500'000),
                   measure(feature, 100'000, feature.name == "by_choice" ? 100 : 500'000));
}

void print_one(const std::vector<std::string>& arguments) {
    std::string names;
    for (const Feature& feature : features) {
        names += fmt::format(" {}", feature.name);
        if (arguments.size() != 3 || feature.name != arguments[0]) continue;
        const int waiters = std::atoi(arguments[1].c_str());
        const std::int64_t operations = std::atoll(arguments[2].c_str());
        if (waiters > 0 && operations > 0)
            return fmt::print("{:.1f} ns per operation\n", measure(feature, waiters, operations));
    }
    throw std::invalid_argument("usage: pucksim_feature_bench [NAME WAITERS OPERATIONS]\nnames:" + names);
}

}  // namespace

int main(int count, char** words) {
    try {
        count == 1 ? print_table() : print_one({words + 1, words + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
