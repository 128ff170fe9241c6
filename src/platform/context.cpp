#include <pucksim/platform/context.hpp>

#include <cxxabi.h>

#include <boost/version.hpp>

#include "valgrind.hpp"

#ifdef _LIBCPPABI_VERSION
namespace __cxxabiv1 {
extern "C" struct __cxa_eh_globals* __cxa_get_globals();  // libc++abi has it, but not in its header.
}
#endif

// These symbols are weak, so that a model built with a sanitizer works with a library built without one.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

/// Tells the gdb extension where a suspended x86-64 context has its registers. Boost 1.81 put a stack canary first.
extern "C" [[gnu::used, gnu::retain]] const int pucksim_saved_registers_offset = BOOST_VERSION >= 108100 ? 0x10 : 0x08;

namespace pucksim::detail {

ExceptionState& ExceptionState::of_this_thread() {
    return *reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals());
}

bool Context::sanitized() { return __sanitizer_start_switch_fiber != nullptr || __tsan_switch_to_fiber != nullptr; }

void Context::create(Stack stack, std::byte* top, void (*entry)(Arrival)) {
    stack_ = stack;
    frame_ = boost::context::detail::make_fcontext(top, static_cast<std::size_t>(top - stack.bottom), entry);
    valgrind_id_ = ask_valgrind(ValgrindRequest::register_stack, stack.bottom, stack.top() - 1);
    if (__tsan_create_fiber) tsan_fiber_ = __tsan_create_fiber(0);
}

Stack Context::destroy() {
    if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(stack_.bottom, stack_.size);
    ask_valgrind(ValgrindRequest::make_undefined, stack_.bottom, stack_.size);
    if (__tsan_destroy_fiber)
        __tsan_destroy_fiber(tsan_fiber_);
    else
        ask_valgrind(ValgrindRequest::deregister_stack, valgrind_id_);
    return stack_;
}

void Context::arrive(Arrival arrival) { announce_arrival(arrival, nullptr); }

void Context::announced_jump(Context& target, bool for_good) {
    void* fake_stack = nullptr;
    const auto frame = target.frame_;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(for_good ? nullptr : &fake_stack, target.stack_.bottom, target.stack_.size);
    if (__tsan_switch_to_fiber) {
        tsan_fiber_ = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(target.tsan_fiber_, 0);
    }
    const Arrival arrival = boost::context::detail::jump_fcontext(frame, this);
    announce_arrival(arrival, fake_stack);
}

void Context::announce_arrival(Arrival arrival, void* fake_stack) {
    Stack& origin = suspended(arrival).stack_;
    // This is also how the bounds of the thread's own stack are learnt.
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, const_cast<const void**>(reinterpret_cast<void**>(&origin.bottom)),
                                        &origin.size);
}

}  // namespace pucksim::detail
