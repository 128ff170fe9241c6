#include <pucksim/platform/overflow.hpp>

#include <csignal>
#include <cstdlib>
#include <memory>
#include <mutex>

namespace pucksim::detail {
namespace {

// A signal handler belongs to the process, so these cannot live in a simulation.
bool (*explain_fault)(const void*) = nullptr;
struct sigaction earlier_handler;
std::mutex installing;

void on_fault(int number, siginfo_t* info, void* context) {
    if (explain_fault(info->si_addr)) std::abort();
    if (earlier_handler.sa_flags & SA_SIGINFO) return earlier_handler.sa_sigaction(number, info, context);
    sigaction(number, &earlier_handler, nullptr);
    if (info->si_code <= 0) std::raise(number);  // A real fault repeats itself on return; one that was sent does not.
}

class SignalStack {
public:
    SignalStack() = default;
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

}  // namespace

void watch_for_overflow(bool (*explain)(const void*)) {
    thread_local SignalStack signal_stack;
    signal_stack.install_if_missing();

    const std::lock_guard lock{installing};
    struct sigaction handler {};
    sigaction(SIGSEGV, nullptr, &handler);
    if (handler.sa_sigaction == on_fault) return;
    earlier_handler = handler;
    explain_fault = explain;
    handler.sa_sigaction = on_fault;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &handler, nullptr);
}

}  // namespace pucksim::detail
