#include <pucksim/platform/launch.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <system_error>

namespace pucksim::detail {
namespace {

std::vector<char*> argv_of(std::vector<std::string>& command) {
    std::vector<char*> argv(command.size() + 1);
    std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
    return argv;
}

[[noreturn]] void fail_to_launch(const std::string& program, int cause) {
    throw std::system_error(cause, std::generic_category(), program + " cannot be started");
}

}  // namespace

std::filesystem::path own_program() { return std::filesystem::read_symlink(own_program_as_started); }

bool is_source(const std::filesystem::path& file) {
    const std::filesystem::path ending = file.extension();
    return ending == ".cpp" || ending == ".cc" || ending == ".cxx" || ending == ".C";
}

std::string found_on_path(const std::string& name) {
    const char* path = std::getenv("PATH");
    std::istringstream folders{path != nullptr && name.find('/') == std::string::npos ? path : ""};
    for (std::string folder; std::getline(folders, folder, ':');) {
        const auto file = std::filesystem::path{folder.empty() ? "." : folder} / name;
        if (access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file)) return file;
    }
    return name;
}

bool run_tool(std::vector<std::string> command) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int cause =
        posix_spawnp(&child, command.front().c_str(), &streams, nullptr, argv_of(command).data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (cause != 0) fail_to_launch(command.front(), cause);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

void become(const std::string& program, std::vector<std::string> words) {
    execv(program.c_str(), argv_of(words).data());
    fail_to_launch(program, errno);
}

FileLock::FileLock(const std::filesystem::path& file) : file_(open(file.c_str(), O_RDWR | O_CREAT, 0666)) {
    if (file_ >= 0 && flock(file_, LOCK_EX) == 0) return;
    const int cause = errno;
    close(file_);
    throw std::system_error(cause, std::generic_category(), file.string() + " cannot be locked");
}

FileLock::~FileLock() {
    flock(file_, LOCK_UN);  // A compiler cache may have left a server running that shares the descriptor.
    close(file_);
}

}  // namespace pucksim::detail
