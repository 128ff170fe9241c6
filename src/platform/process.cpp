#include <pucksim/platform/process.hpp>

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include <pucksim/platform/crashes.hpp>
#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/sandbox.hpp>

namespace pucksim::detail {
namespace {

/// A child dies of this signal after a stack overflow, so that its parent can tell that from another abort. Like
/// SIGABRT it leaves a core file.
constexpr int overflow_signal = SIGXFSZ;

bool is_child = false;

/// A stack overflow is recognised by its handler calling abort while SIGSEGV is still blocked.
void tell_overflow_from_abort() {
    struct sigaction handler {};
    handler.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    handler.sa_sigaction = [](int number, siginfo_t*, void* context) {
        if (sigismember(&static_cast<ucontext_t*>(context)->uc_sigmask, SIGSEGV) == 1) number = overflow_signal;
        give_crash_notice();
        std::signal(number, SIG_DFL);
        std::raise(number);
    };
    sigaction(SIGABRT, &handler, nullptr);
}

/// `exit` calls the latest handlers first, so this handler runs after the child's own and before those of its parent.
void spare_parents_statics(int status, void* inherited) {
    flush_streams();
    const auto& earlier = *static_cast<const std::vector<Descriptor>*>(inherited);
    const std::vector<int> own_files = opened_for_writing_since(earlier, true);
    if (own_files.empty()) _exit(status);
    // A global stream that the child opened is flushed only by its destructor. So the destructors run, but in a sandbox
    // that lets them write to no other file.
    sandbox::enter(own_files);
}

void begin_as_child(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    is_child = true;
    static std::vector<Descriptor> inherited;
    inherited = open_descriptors();
    for (const Descriptor& file : inherited)
        if (file.is_plain_file && !file.writes) reopen_for_reading(file);
    on_exit(spare_parents_statics, &inherited);
    tell_overflow_from_abort();
}

long status_of_process(const std::string& field) {
    std::ifstream status{"/proc/self/status"};
    for (std::string line; std::getline(status, line);)
        if (line.starts_with(field)) return std::atol(line.c_str() + field.size());
    return 0;
}

}  // namespace

ChildProcess::ChildProcess() {
    flush_streams();  // Otherwise both processes would write what the buffers hold.
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) throw std::system_error(errno, std::generic_category());
    if (id_ > 0) return;
    status_ = 0;  // The child's copy of this object has no process to wait for.
    begin_as_child(parent);
}

ChildProcess::ChildProcess(const std::function<void()>& work) : ChildProcess() {
    if (id_ > 0) return;
    [&]() noexcept { work(); }();
    std::exit(0);
}

bool ChildProcess::reap(bool wait) {
    while (!status_) {
        int status = W_EXITCODE(0, SIGKILL);  // A program that ignores SIGCHLD gets no status.
        const pid_t ended = waitpid(id_, &status, wait ? 0 : WNOHANG);
        if (ended == 0) return false;
        if (ended > 0 || errno != EINTR) status_ = status;
    }
    return true;
}

std::chrono::duration<double> ChildProcess::processor_time() const {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(id_, &clock) == 0) clock_gettime(clock, &time);
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

void ChildProcess::kill() {
    if (!has_ended()) ::kill(id_, SIGKILL);
    wait();
}

std::string ChildProcess::ending() const {
    const int status = status_.value_or(0);
    if (WIFEXITED(status)) return fmt::format("it called exit({})", WEXITSTATUS(status));
    const int number = WTERMSIG(status);
    if (number == overflow_signal) return "it crashed with a stack overflow";
    if (number == SIGKILL) return "it was killed, as happens when the machine runs out of memory";
    return fmt::format("it crashed with signal {} ({})", number, strsignal(number));
}

void ChildProcess::share_broken_pipe() const {
    const int status = status_.value_or(0);
    pollfd output{STDOUT_FILENO, 0, 0};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE && poll(&output, 1, 0) > 0) std::raise(SIGPIPE);
}

std::optional<std::int64_t> peek(int process, const std::int64_t* address) {
    std::int64_t value = 0;
    const iovec here{&value, sizeof value};
    const iovec there{const_cast<std::int64_t*>(address), sizeof value};
    if (process_vm_readv(process != 0 ? process : getpid(), &here, 1, &there, 1, 0) != sizeof value) return {};
    return value;
}

void print_whole_lines() {
    static char buffer[1 << 16];
    std::setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

std::chrono::duration<double> processor_time() {
    std::chrono::microseconds total{};
    for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(whose, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime})
            total += std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
    }
    return total;
}

bool is_child_process() { return is_child; }

bool is_under_debugger() {
    const long tracer = status_of_process("TracerPid:");
    if (tracer == 0) return false;
    std::string name;
    std::ifstream{fmt::format("/proc/{}/comm", tracer)} >> name;
    return !name.ends_with("trace");  // strace and ltrace have no breakpoints.
}

bool has_other_threads() { return status_of_process("Threads:") > 1; }

}  // namespace pucksim::detail
