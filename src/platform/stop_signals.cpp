#include <pucksim/platform/stop_signals.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>

namespace pucksim::detail {
namespace {

constexpr int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
std::atomic<int> arrived_signal = 0;

void note_signal(int number) {
    arrived_signal = number;
    if (is_child_process()) std::raise(number);
}

}  // namespace

StopSignals::StopSignals() {
    for (const int number : stop_signals) {
        struct sigaction handler {};
        sigaction(number, nullptr, &handler);
        if (handler.sa_handler != SIG_DFL) continue;
        handler.sa_handler = note_signal;
        handler.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND | SA_ONSTACK);
        sigaction(number, &handler, nullptr);
        handled_ |= 1U << number;
    }
}

StopSignals::~StopSignals() {
    for (const int number : stop_signals)
        if ((handled_ >> number & 1U) != 0) std::signal(number, SIG_DFL);
}

bool StopSignals::arrived() { return arrived_signal != 0; }

void StopSignals::obey() {
    flush_streams();
    std::raise(arrived_signal);
    std::_Exit(128 + arrived_signal);  // The first process of a container does not die of its own signals.
}

}  // namespace pucksim::detail
