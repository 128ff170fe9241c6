#include "crash_notice.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/text/one_line.hpp>

#include "../experiment/worker.hpp"
#include "repeat_command.hpp"

namespace pucksim::detail {
namespace {

/// Written beforehand, since a signal handler cannot allocate.
struct CrashNotice {
    std::string before_number;
    std::string after_number;
    RepeatCommand command;
};

struct RunInProgress {
    const CrashNotice* notice = nullptr;
    const SimulationOptions* options = nullptr;
};

thread_local RunInProgress run_in_progress;
thread_local bool has_crashed = false;
std::array<struct sigaction, NSIG> earlier_crash_handlers;

void write_notice(const CrashNotice& notice, const SimulationOptions& options) {
    const fmt::format_int digits{options.replication};
    const std::string_view number{digits.data(), digits.size()};
    const std::string_view ending = options.shuffle_ties != 0 ? " --check-ties\n" : "\n";
    for (const std::string_view part :
         std::initializer_list<std::string_view>{notice.before_number, number, notice.after_number,
                                                 notice.command.before, number, notice.command.after, ending})
        if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
}

/// The death of a worker process is reported by its parent.
bool is_in_a_run_of_the_program() { return run_in_progress.notice != nullptr && !is_child_process(); }

void on_crash(int number, siginfo_t* info, void*) {
    sigaction(number, &earlier_crash_handlers[static_cast<std::size_t>(number)], nullptr);
    if (std::exchange(has_crashed, true))
        std::signal(number, SIG_DFL);  // The earlier handler may be the kernel's, which passes faults on to this one.
    else if (is_in_a_run_of_the_program())
        write_notice(*run_in_progress.notice, *run_in_progress.options);
    if (info->si_code <= 0) std::raise(number);  // A real fault repeats itself on return; one that was sent does not.
}

void watch_for_crashes() {
    // Memory can run out where nothing may throw, as in a destructor.
    static const std::terminate_handler earlier = std::set_terminate([] {
        if (const std::type_info* type = abi::__cxa_current_exception_type();
            type != nullptr && *type == typeid(std::bad_alloc)) {
            std::fprintf(stderr, "The run must end: %s\n", cause_of(std::bad_alloc{}));
            std::abort();
        }
        earlier();
    });
    std::atexit([] {
        if (!is_in_a_run_of_the_program()) return;
        flush_streams();
        write_notice(*run_in_progress.notice, *run_in_progress.options);
        std::_Exit(1);  // A study that was cut short must not pass for a success.
    });
    struct sigaction handler {};
    handler.sa_sigaction = on_crash;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        sigaction(number, &handler, &earlier_crash_handlers[static_cast<std::size_t>(number)]);
}

class NoticeScope {
public:
    explicit NoticeScope(RunInProgress run) { run_in_progress = run; }
    NoticeScope(const NoticeScope&) = delete;
    NoticeScope& operator=(const NoticeScope&) = delete;
    ~NoticeScope() { run_in_progress = {}; }
};

}  // namespace

Model with_crash_notices(const Model& model, const Request& request) {
    static std::once_flag watching;
    std::call_once(watching, watch_for_crashes);
    Model noticed = model;
    noticed.wrap([&model, program = request.program, study = request.study](const Scenario& scenario,
                                                                            std::function<void(Simulation&)> function) {
        const CrashNotice notice{model.name() + ": replication ",
                                 fmt::format(" of scenario '{}' crashed.\n  To repeat it: ", one_line(scenario.name)),
                                 {model, program, study, scenario}};
        return [notice, run = std::move(function)](Simulation& simulation) {
            const NoticeScope scope{{&notice, &simulation.options()}};
            run(simulation);
        };
    });
    return noticed;
}

}  // namespace pucksim::detail
