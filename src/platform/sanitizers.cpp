#include <pucksim/platform/sanitizers.hpp>

extern "C" {
[[gnu::weak]] void* __asan_get_current_fake_stack();
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* fake_stack, void* address, void** begin, void** end);
}

namespace pucksim::detail {

bool is_local(const void* variable, const Stack& stack) {
    if (variable >= stack.bottom && variable < stack.top()) return true;
    return __asan_addr_is_in_fake_stack != nullptr &&
           __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), const_cast<void*>(variable), nullptr, nullptr);
}

}  // namespace pucksim::detail
