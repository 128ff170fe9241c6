#include "crash_notice.hpp"

#include <fmt/format.h>

#include <mutex>

#include <pucksim/platform/crashes.hpp>
#include <pucksim/platform/debugging.hpp>
#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/exceptions.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/text/one_line.hpp>

#include "../experiment/worker.hpp"

namespace pucksim::detail {
namespace {

/// The text is prepared before the run, since a signal handler cannot allocate.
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

void write_notice(const CrashNotice& notice, const SimulationOptions& options) {
    const fmt::format_int digits{options.replication};
    const std::string_view number{digits.data(), digits.size()};
    const std::string_view ending = options.shuffle_ties != 0 ? " --check-ties\n" : "\n";
    for (const std::string_view part :
         std::initializer_list<std::string_view>{notice.before_number, number, notice.after_number,
                                                 notice.command.before, number, notice.command.after, ending})
        write_from_signal_handler(part);
}

/// The death of a worker process is reported by its parent.
bool is_in_a_run_of_the_program() { return run_in_progress.notice != nullptr && !is_child_process(); }

void watch_for_crashes() {
    // Memory can run out where no exception may be thrown, as in a destructor. This names the cause.
    static const std::terminate_handler earlier = std::set_terminate([] {
        if (const std::type_info* type = type_of_caught_exception();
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
        std::_Exit(1);  // The model has called exit() in a run, and that must not look like success.
    });
    call_on_crash([] {
        if (run_in_progress.notice != nullptr) name_crashed_puck();
        if (is_in_a_run_of_the_program()) write_notice(*run_in_progress.notice, *run_in_progress.options);
    });
}

class NoticeScope {
public:
    explicit NoticeScope(RunInProgress run) { run_in_progress = run; }
    NoticeScope(const NoticeScope&) = delete;
    NoticeScope& operator=(const NoticeScope&) = delete;
    ~NoticeScope() { run_in_progress = {}; }
};

}  // namespace

std::function<void(Simulation&)> with_crash_notice(const std::string& model, const std::string& scenario,
                                                   const RepeatCommand& command,
                                                   std::function<void(Simulation&)> function) {
    static std::once_flag watching;
    std::call_once(watching, watch_for_crashes);
    const CrashNotice notice{model + ": replication ",
                             fmt::format(" of scenario '{}' crashed.\n  To repeat it: ", one_line(scenario)), command};
    return [notice, run = std::move(function)](Simulation& simulation) {
        const NoticeScope scope{{&notice, &simulation.options()}};
        run(simulation);
    };
}

}  // namespace pucksim::detail
