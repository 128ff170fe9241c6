#include <pucksim/platform/draft.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace pucksim::detail {

bool is_reachable(const std::filesystem::path& path) { return access(path.c_str(), F_OK) == 0; }
bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }
void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

// A name with only the thread's id may be taken, by another draft of this thread or by another machine that shares the
// folder.
Draft::Draft(const std::filesystem::path& folder) {
    for (int attempt = 0; attempt == 0 || (file_ < 0 && errno == EEXIST); ++attempt) {
        path_ = folder / fmt::format(".pucksim-{}-{}.tmp", gettid(), attempt);
        file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
}

Draft::~Draft() {
    if (!exists()) return;
    close(file_);
    if (!is_kept_) unlink(path_.c_str());
}

bool Draft::keep_as(const std::filesystem::path& name) {
    return is_kept_ = fsync(file_) == 0 && std::rename(path_.c_str(), name.c_str()) == 0;
}

}  // namespace pucksim::detail
