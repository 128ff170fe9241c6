#include <pucksim/platform/crashes.hpp>

#include <array>
#include <csignal>
#include <utility>

namespace pucksim::detail {
namespace {

void (*crash_notice)() = nullptr;
thread_local bool has_crashed = false;
std::array<struct sigaction, NSIG> earlier_crash_handlers;

void on_crash(int number, siginfo_t* info, void*) {
    sigaction(number, &earlier_crash_handlers[static_cast<std::size_t>(number)], nullptr);
    if (std::exchange(has_crashed, true))
        std::signal(number, SIG_DFL);  // The earlier handler may be overflow.cpp's, which passes faults back here.
    else
        crash_notice();
    if (info->si_code <= 0) std::raise(number);  // A real fault repeats itself on return; one that was sent does not.
}

}  // namespace

void give_crash_notice() {
    if (crash_notice != nullptr && !std::exchange(has_crashed, true)) crash_notice();
}

void call_on_crash(void (*notice)()) {
    crash_notice = notice;
    struct sigaction handler {};
    handler.sa_sigaction = on_crash;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        sigaction(number, &handler, &earlier_crash_handlers[static_cast<std::size_t>(number)]);
}

}  // namespace pucksim::detail
