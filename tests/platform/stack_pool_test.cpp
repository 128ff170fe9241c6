// Tests how a pool leaves its stacks to the later pools of its thread.

#include <sys/mman.h>

#include <algorithm>
#include <set>
#include <thread>

#include "support/kernel.hpp"

using namespace pucksim;
using detail::Stack;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// A new thread has no stacks left over from earlier pools.
void on_a_new_thread(const std::function<void()>& action) { std::thread{action}.join(); }

/// Takes stacks from a pool of their own, marks each with a 1, and destroys the pool.
std::vector<Stack> use_stacks(std::size_t count, std::size_t size, StackGuard guard = StackGuard::automatic) {
    StackPool pool{guard};
    std::vector<Stack> stacks(count);
    for (Stack& stack : stacks) stack = pool.take(size);
    for (const Stack& stack : stacks) {
        stack.top()[-1] = std::byte{1};
        pool.give_back(stack);
    }
    return stacks;
}

bool was_used(const Stack& stack) { return stack.top()[-1] == std::byte{1}; }

bool is_mapped(const Stack& stack) { return msync(stack.bottom, stack.size, MS_ASYNC) == 0; }

std::size_t count_mapped(const std::vector<Stack>& stacks) {
    return static_cast<std::size_t>(std::count_if(stacks.begin(), stacks.end(), is_mapped));
}

}  // namespace

TEST_CASE("a later pool gets the stacks of an earlier one, if their size and guard are what it wants") {
    on_a_new_thread([] {
        use_stacks(20, mebibyte);
        CHECK_FALSE(was_used(StackPool{}.take(2 * mebibyte)));
        CHECK_FALSE(was_used(StackPool{StackGuard::mprotect}.take(mebibyte)));
        on_a_new_thread([] { CHECK_FALSE(was_used(StackPool{}.take(mebibyte))); });
        StackPool later;
        for (int i = 0; i < 20; ++i) CHECK(was_used(later.take(mebibyte)));
        CHECK_FALSE(was_used(later.take(mebibyte)));
    });
}

TEST_CASE("pools that are alive together share no stack") {
    use_stacks(5, mebibyte);
    StackPool first;
    StackPool second;
    std::set<std::byte*> bottoms;
    for (int i = 0; i < 10; ++i) bottoms.insert({first.take(mebibyte).bottom, second.take(mebibyte).bottom});
    CHECK(bottoms.size() == 20);
}

TEST_CASE("a thread keeps at most 256 MiB of stacks, and prefers the latest") {
    on_a_new_thread([] {
        const std::vector<Stack> many = use_stacks(1000, mebibyte);
        const std::size_t kept = count_mapped(many);
        CHECK(kept <= 256);
        CHECK(kept >= 128);

        const std::vector<Stack> again = use_stacks(300, mebibyte);
        CHECK(count_mapped(again) == kept);

        CHECK(count_mapped(use_stacks(1, 256 * mebibyte)) == 1);
        CHECK_FALSE(was_used(StackPool{}.take(mebibyte)));
    });
}

TEST_CASE("the end of a thread frees its stacks, even those of a simulation that outlives what the thread keeps") {
    static std::vector<Stack> stacks;
    static int runs = 0;
    struct Last {
        StackPool pool;

        ~Last() {
            Simulation sim{{.stacks = &pool}};
            sim.spawn("late", [] { ++runs; });
            sim.run();
            stacks.push_back(use_stacks(1, 3 * mebibyte).front());
        }
    };
    on_a_new_thread([] {
        thread_local Last last;  // Made first, so destroyed last.
        Simulation sim;
        sim.spawn("early", [] { ++runs; });
        sim.run();
        stacks = use_stacks(3, mebibyte);
        stacks.push_back(last.pool.take(2 * mebibyte));
        CHECK(count_mapped(stacks) == 4);
    });
    CHECK(runs == 2);
    CHECK(stacks.size() == 5);
    CHECK(count_mapped(stacks) == 0);
}

TEST_CASE("a wiped stack tells how deeply its new user went") {
    StackPool pool;
    Stack stack = pool.take(mebibyte);
    std::fill(stack.bottom, stack.top(), std::byte{1});
    stack.wipe_below(stack.top() - 70'001);
    CHECK(stack.deepest_use() == 70'001);

    pool.give_back(stack);
    pool.wipe_when_taken();
    stack = pool.take(mebibyte);
    stack.top()[-500] = std::byte{1};
    CHECK(stack.deepest_use() == 500);
}
