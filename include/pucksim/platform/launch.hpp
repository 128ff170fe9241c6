#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Helpers for starting other programs. A failure throws a std::system_error that names the file.

namespace pucksim::detail {

/// Returns the path of this program's file, with symbolic links resolved.
std::filesystem::path own_program();

/// This path opens the running program's file, even if that has been replaced since the program started.
inline constexpr const char* own_program_as_started = "/proc/self/exe";

/// Returns the path of the program with that name on PATH, or the name unchanged if there is none.
std::string found_on_path(const std::string& name);

/// Runs a tool to its end, and returns whether it succeeded. The tool gets no input, and writes to standard error.
bool run_tool(std::vector<std::string> command);

/// Returns whether the file has the extension of a C++ source file.
bool is_source(const std::filesystem::path& file);

/// Replaces this process with another program. `words` becomes its argv, including argv[0].
[[noreturn]] void become(const std::string& program, std::vector<std::string> words);

/// An exclusive lock on a file, for which the constructor waits. If this process is killed, the tools that it started
/// keep the lock until they end.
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
