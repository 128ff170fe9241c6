#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>

namespace pucksim::detail {

/// On standard error, only if that is a terminal, and only once a study has lasted long enough to need one.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (drawn_ != started_) std::fputs("\r\033[K", stderr);
    }

    void show(std::uint64_t done, std::uint64_t total) {
        const auto now = Clock::now();
        if (!on_terminal_ || now - drawn_ < std::chrono::milliseconds{250}) return;
        drawn_ = now;
        const std::chrono::duration<double> elapsed = now - started_;
        const auto left =
            done == 0 ? 0
                      : std::llround(elapsed.count() * static_cast<double>(total - done) / static_cast<double>(done));
        fmt::print(stderr, "\r[{:<30}] {}/{} runs{}\033[K", std::string(30 * done / total, '#'), done, total,
                   done == 0 ? "" : fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60));
    }

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    Clock::time_point started_ = Clock::now();
    Clock::time_point drawn_ = started_;
};

}  // namespace pucksim::detail
