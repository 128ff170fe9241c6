#include "replace_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace pucksim::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int cause) {
    throw std::runtime_error(fmt::format("{} cannot be written: {}", path, std::generic_category().message(cause)));
}

/// Such as /dev/null or a pipe, which must be written to and not replaced.
bool is_special(const std::string& path) {
    // These are streams even if the shell has opened a plain file for them, which may hold a log.
    return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           fs::is_other(fs::status(path));
}

/// Opens a new file. A thread's id alone may be in use: by an outer call, or on another machine that shares the folder.
int create_draft(const fs::path& folder, fs::path& draft) {
    for (int attempt = 0;; ++attempt) {
        draft = folder / fmt::format(".pucksim-{}-{}.tmp", gettid(), attempt);
        const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) return file;
    }
}

void write_to(const fs::path& file, const std::string& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream out{file, std::ios::binary | std::ios::app};
    if (out) write(out);
    out.close();
    if (!out) fail(path, errno);
}

}  // namespace

void check_writable(const std::string& path) {
    if (path.empty()) throw std::runtime_error("the path of an output file is empty");
    if (fs::is_directory(path)) fail(path, EISDIR);
    if (fs::exists(path) && access(path.c_str(), W_OK) != 0) fail(path, errno);
    if (!is_special(path) && access((fs::weakly_canonical(fs::absolute(path)).parent_path() / ".").c_str(), W_OK) != 0)
        fail(path, errno);
}

void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
    check_writable(path);
    if (is_special(path)) return write_to(path, path, write);
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    fs::path draft;
    const int file = create_draft(target.parent_path(), draft);
    if (file < 0) fail(path, errno);
    try {
        if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
        write_to(draft, path, write);
        if (fsync(file) != 0 || rename(draft.c_str(), target.c_str()) != 0) fail(path, errno);
    } catch (...) {
        close(file);
        unlink(draft.c_str());
        throw;
    }
    close(file);
}

}  // namespace pucksim::detail
