#include <pucksim/platform/ctrl_c.hpp>

#include <atomic>

#include <pucksim/platform/shared_memory.hpp>

namespace pucksim::detail {
namespace {

std::atomic<bool>& ctrl_c_flag() {
    static const auto flag = make_shared_with_children<std::atomic<bool>>();
    return *flag;
}

void on_ctrl_c(int number) {
    // If the flag is still set from the last Ctrl-C, the program is in a loop that will never look at it.
    if (!ctrl_c_flag().exchange(true)) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
}

}  // namespace

CtrlC::CtrlC() {
    ctrl_c_flag() = false;
    sigaction(SIGINT, nullptr, &earlier_);
    break_off_reads(false);
}

CtrlC::~CtrlC() { sigaction(SIGINT, &earlier_, nullptr); }

bool CtrlC::is_pressed() { return ctrl_c_flag(); }
bool CtrlC::take() { return is_pressed() && ctrl_c_flag().exchange(false); }
void CtrlC::ignore() { std::signal(SIGINT, SIG_IGN); }

void CtrlC::break_off_reads(bool breaks) {
    struct sigaction handler {};
    handler.sa_handler = on_ctrl_c;
    handler.sa_flags = breaks ? 0 : SA_RESTART;
    sigaction(SIGINT, &handler, nullptr);
}

}  // namespace pucksim::detail
