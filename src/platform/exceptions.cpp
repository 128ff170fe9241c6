#include <pucksim/platform/exceptions.hpp>

#include <csetjmp>

namespace pucksim::detail {
namespace {

struct Trial {};

/// Every runtime runs destructors while it unwinds, so this destructor can stop an exception that has missed its
/// handler.
struct SafetyNet {
    ~SafetyNet() {
        if (!was_caught) std::longjmp(way_out, 1);
    }
    std::jmp_buf& way_out;
    bool was_caught = false;
};

[[gnu::noinline]] void throw_trial(void* trial) {
    Unthrown<Trial>::raise(trial, ExceptionState::of_this_thread(), true);
}

[[gnu::noinline]] void catch_trial(void* trial) {
    try {
        throw_trial(trial);
    } catch (const Trial&) {
    }
}

[[gnu::noinline]] void run_trial(void* trial, std::jmp_buf& way_out) {
    SafetyNet net{way_out};
    catch_trial(trial);
    net.was_caught = true;
}

/// This has to be tried at run time, because the runtime may be newer than the compiler.
bool try_one_phase() {
    void* const volatile trial = Unthrown<Trial>::make();
    std::jmp_buf way_out;
    if (setjmp(way_out) == 0) {
        run_trial(trial, way_out);
        return true;
    }
    abi::__cxa_begin_catch(static_cast<_Unwind_Exception*>(trial) - 1);
    end_catch();
    return false;
}

}  // namespace

const bool can_throw_in_one_phase = !Context::sanitized() && try_one_phase();

}  // namespace pucksim::detail
