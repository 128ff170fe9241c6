// The memory of pucks: guarded stacks, stacks that cannot be unwound, and the absence of allocation.

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <pucksim/model/resource.hpp>
#include <pucksim/platform/sanitizers.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {
thread_local std::size_t allocations = 0;
}

// A sanitizer replaces operator new itself, so its hook counts the allocations instead.
#ifdef PUCKSIM_SANITIZED
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
#else
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace {

struct Death {
    int signal = 0;
    /// Standard error, and the message of any ModelError.
    std::string output;
};

Death in_child_process(const std::function<void()>& action) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        for (const int number : {SIGSEGV, SIGABRT}) std::signal(number, SIG_DFL);  // Removes doctest's handlers.
        std::fputs(error_of(action).c_str(), stderr);
        _exit(0);
    }
    close(ends[1]);
    Death death;
    for (char letter = 0; read(ends[0], &letter, 1) == 1;) death.output += letter;
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    death.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return death;
}

template <std::size_t frame_size>
[[gnu::noinline]] char recurse(long depth) {
    volatile char frame[frame_size];
    volatile char* volatile lowest = frame;  // Keeps the whole frame, of which only the far end is touched.
    *lowest = 1;
    if (depth > 1) *lowest = recurse<frame_size>(depth - 1);
    return *lowest;
}

void overflow() { recurse<100>(100'000'000); }

void run_between_neighbours(StackGuard guard, const std::function<void()>& body) {
    Simulation sim{{.stack_guard = guard}};
    for (int i = 0; i < 3; ++i) sim.spawn("neighbour", [] { suspend(); });
    sim.spawn("diver", [&] {
        wait_for(2);
        body();
    });
    sim.run();
}

std::vector<StackGuard> guards_of_this_system() {
    try {
        StackPool{StackGuard::madvise}.take(4096);
        return {StackGuard::mprotect, StackGuard::automatic, StackGuard::madvise};
    } catch (const std::runtime_error& error) {
        check_contains(error.what(), "needs Linux 6.13");
        return {StackGuard::mprotect, StackGuard::automatic};
    }
}

std::size_t mapping_limit() {
    std::size_t limit = 0;
    std::ifstream{"/proc/sys/vm/max_map_count"} >> limit;
    return limit;
}

/// Uses up all but about 200 of this process's mappings.
void crowd_the_address_space() {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* next = static_cast<char*>(
        mmap(nullptr, (mapping_limit() + 2) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    while (mprotect(next, page, PROT_READ) == 0) next += 2 * page;
    munmap(next - 200 * page, 200 * page);
}

}  // namespace

TEST_CASE("an overflow names its puck, under each kind of guard") {
    for (const StackGuard guard : guards_of_this_system()) {
        const std::function<void()> ways[] = {
            [=] { run_between_neighbours(guard, overflow); },
            [=] { run_between_neighbours(guard, [] { recurse<200'000>(1); }); },
            [=] {
                std::thread{run_between_neighbours, guard, overflow}.join();
            },
            [=] {
                run_between_neighbours(guard, [] {
                    Simulation nested;
                    nested.schedule(1, overflow);
                    nested.run();
                });
            },
        };
        for (const auto& way : ways) {
            const Death death = in_child_process(way);
            CHECK(death.signal == SIGABRT);
            check_contains(death.output, "diver#4 at time 2");
            check_contains(death.output, "memory_test.cpp:");
            check_contains(death.output, "stack overflow. Its stack has 128 KiB");
        }
    }
}

// GCC for aarch64 does not touch the pages of a frame below 64 KiB, and trusts the guard to be that wide.
TEST_CASE("no size of frame steps over the guard") {
    for (const StackGuard guard : guards_of_this_system()) {
        for (const auto dig : {recurse<6'000>, recurse<20'000>, recurse<45'000>, recurse<63'000>, recurse<70'000>}) {
            const Death death = in_child_process([=] { run_between_neighbours(guard, [=] { dig(1000); }); });
            check_contains(death.output, "diver#4 at time 2");
        }
    }
}

TEST_CASE("an overflow is explained on a stack that was handed on, and after the handler was replaced") {
    const Death death = in_child_process([] {
        for (int day = 0; day < 250; ++day) run_between_neighbours(StackGuard::automatic, [] {});
        std::signal(SIGSEGV, SIG_DFL);
        const auto from_elsewhere = [] { run_between_neighbours(StackGuard::automatic, overflow); };
        error_of(from_elsewhere);
    });
    check_contains(death.output, "stack overflow");
}

TEST_CASE("another fault is not taken for an overflow") {
    const Death death = in_child_process([] {
        void* forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        run_between_neighbours(StackGuard::automatic, [=] { *static_cast<volatile char*>(forbidden) = 1; });
    });
    CHECK(death.signal == SIGSEGV);
    CHECK(death.output.find("pucksim") == std::string::npos);  // qemu has its own words for a fault.
}

TEST_CASE("a puck can use the stack that it was given") {
    Simulation sim;
    int sum = 0;
    sim.spawn("usual", [&] { sum += recurse<100'000>(1); });
    sim.spawn({.name = "deep", .stack_size = 1 << 20}, [&] { sum += recurse<100'000>(9); });
    sim.run();
    CHECK(sum == 2);
}

TEST_CASE("past the budget of mprotect, spawn gives the remedy" * doctest::skip(mapping_limit() > 2'000'000)) {
    const Death death = in_child_process([] {
        Simulation sim{{.stack_guard = StackGuard::mprotect}};
        // A sanitizer needs mappings for its first error too.
        error_of([&] { sim.spawn({.stack_size = 1}, [] {}); });
        crowd_the_address_space();
        const auto fill = [&] {
            for (int i = 0; i < 1000; ++i) sim.spawn("crowd", [] {});
        };
        std::fputs(error_of(fill).c_str(), stderr);
        _exit(0);  // Unwinding the pucks would need still more mappings under a sanitizer.
    });
    check_contains(death.output, "pucks alive");
    check_contains(death.output, "vm.max_map_count");
}

TEST_CASE("a pool lends the same stacks to one simulation after another") {
    StackPool pool;
    std::array<void*, 2> frames{};
    for (void*& frame : frames) {
        Simulation sim{{.stacks = &pool}};
        sim.spawn("borrower", [&] {
            frame = __builtin_frame_address(0);
            suspend();
        });
        sim.run();
    }
    CHECK(frames[0] == frames[1]);
}

// This runs in a child process, because whatever such a puck owns is leaked.
TEST_CASE("a puck that cannot be unwound is an error, not a crash") {
    const auto error_with = [](const std::function<void()>& body) {
        return in_child_process([&] { run_between_neighbours(StackGuard::automatic, body); }).output;
    };
    const std::string in_noexcept = error_with([]() noexcept { suspend(); });
    check_contains(in_noexcept, "diver#4 at time 2");
    check_contains(in_noexcept, "Declare that noexcept(false)");
    const auto stubborn = [] {
        for (;;) {
            try {
                suspend();
            } catch (...) {
            }
        }
    };
    check_contains(error_with(stubborn), "Rethrow from catch (...)");
}

TEST_CASE("once warm, spawning, waiting, seizing and releasing allocate nothing") {
    Simulation sim;
    Resource desks{sim, "desks", 30};
    Control served{0};
    const std::size_t when_cold = allocations;
    const auto customer = [&](int turn) {
        if (turn % 2 == 0) static_cast<void>(desks.try_seize_for(1));
        const auto desk = desks.seize();
        wait_for(1 + turn % 3);
        ++served;
        yield();
    };
    sim.spawn("door", [&] {
        for (int round = 1;; ++round) {
            Scope wave;
            for (int turn = 0; turn < 50; ++turn) wave.spawn("customer", customer, turn);
            wait_until([&] { return served == 50 * round; });
            wave.join();
        }
    });
    sim.step_until(500);
    const std::size_t when_warm = allocations;
    const int served_when_warm = served;
    sim.step_until(1000);
    CHECK(allocations == when_warm);
    CHECK(when_warm > when_cold);
    CHECK(served > served_when_warm + 1000);
    sim.finish();
}
