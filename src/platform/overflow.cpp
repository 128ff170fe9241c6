#include <pucksim/platform/overflow.hpp>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

#include "per_thread.hpp"

namespace pucksim::detail {
namespace {

// A signal handler belongs to the process, so these cannot live in a simulation.
std::atomic<bool (*)(const void*)> explain_fault = nullptr;
struct sigaction earlier_handler;

void on_fault(int number, siginfo_t* info, void* context) {
    if (explain_fault.load()(info->si_addr)) std::abort();
    if (earlier_handler.sa_flags & SA_SIGINFO) return earlier_handler.sa_sigaction(number, info, context);
    sigaction(number, &earlier_handler, nullptr);
    if (info->si_code <= 0) std::raise(number);  // A real fault repeats itself on return; one that was sent does not.
}

class SignalStack {
public:
    SignalStack() { install_if_missing(); }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;

    ~SignalStack() {
        stack_t installed{};
        sigaltstack(nullptr, &installed);
        if (installed.ss_sp != memory_.get()) return;
        installed.ss_flags = SS_DISABLE;
        sigaltstack(&installed, nullptr);
    }

    void install_if_missing() {
        stack_t installed{};
        sigaltstack(nullptr, &installed);
        if (!(installed.ss_flags & SS_DISABLE)) return;
        const stack_t ours{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = size};
        sigaltstack(&ours, nullptr);
    }

private:
    static constexpr std::size_t size = std::size_t{128} << 10;
    std::unique_ptr<char[]> memory_ = std::make_unique_for_overwrite<char[]>(size);
};

/// Test frameworks replace the signal handler and its stack for each test case, so every simulation should check them.
/// But the check is a system call, which a long loop of short simulations makes only once in 100 times.
bool is_called_in_a_long_loop(const void* frame) {
    static constinit thread_local const void* last_frame = nullptr;
    static constinit thread_local std::uint64_t repeats = 0;
    if (std::exchange(last_frame, frame) != frame) repeats = 0;
    return ++repeats > 100 && repeats % 100 != 0;
}

}  // namespace

void watch_for_overflow(bool (*explain)(const void*)) {
    if (is_called_in_a_long_loop(__builtin_frame_address(0))) return;
    auto* signal_stack = of_this_thread<SignalStack>();
    struct sigaction handler {};
    if (sigaction(SIGSEGV, nullptr, &handler) == 0 && handler.sa_sigaction == on_fault) return;
    if (signal_stack != nullptr) signal_stack->install_if_missing();

    // There is no lock here, since a fork could copy one while it is held. If threads race, only one of them replaces a
    // handler that is not ours.
    explain_fault = explain;
    handler.sa_sigaction = on_fault;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    struct sigaction replaced {};
    if (sigaction(SIGSEGV, &handler, &replaced) == 0 && replaced.sa_sigaction != on_fault) earlier_handler = replaced;
}

}  // namespace pucksim::detail
