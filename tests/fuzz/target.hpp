#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

/// Runs `attempt`, which may refuse its input with a `Refusal`. Any other exception is a finding.
template <class Refusal>
void allowing(const auto& attempt) {
    try {
        attempt();
    } catch (const Refusal&) {
    }
}

inline void require(bool holds) {
    if (!holds) std::abort();
}

/// Defines libFuzzer's entry point, which gives each input to `function` as a std::string.
#define FUZZ_TARGET(function)                                                            \
    extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) { \
        function(std::string(bytes, bytes + size));                                      \
        return 0;                                                                        \
    }
