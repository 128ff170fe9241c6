#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Starting other programs. Failures are std::system_error, and name the file.

namespace pucksim::detail {

/// The file of this program, whatever link it was started through.
std::filesystem::path own_program();

/// Opens this program's file, even if that has been replaced since it started.
inline constexpr const char* own_program_as_started = "/proc/self/exe";

/// The program of that name on PATH, or else the name as it is.
std::string found_on_path(const std::string& name);

/// Runs a tool to its end, and tells whether it succeeded. It gets no input, and its output goes to standard error.
bool run_tool(std::vector<std::string> command);

/// Whether it is named as a C++ source file is.
bool is_source(const std::filesystem::path& file);

/// Replaces this process with another program. The first of the words is the name that it sees as its own.
[[noreturn]] void become(const std::string& program, std::vector<std::string> words);

/// Waits until no other process has the lock. If this one is killed, the tools that it began keep it until they end.
class FileLock {
public:
    explicit FileLock(const std::filesystem::path& file);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int file_;
};

}  // namespace pucksim::detail
