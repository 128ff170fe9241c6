#pragma once

#include <pucksim/platform/stack_pool.hpp>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PUCKSIM_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define PUCKSIM_SANITIZED
#endif
#endif

namespace pucksim::detail {

/// This describes the source file that includes the header, which may belong to a model or to the library.
#ifdef PUCKSIM_SANITIZED
constexpr bool is_built_with_sanitizer = true;
#else
constexpr bool is_built_with_sanitizer = false;
#endif

/// Returns whether a variable is a local of the code that runs on this stack. ASan keeps some locals elsewhere.
bool is_local(const void* variable, const Stack& stack);

}  // namespace pucksim::detail
