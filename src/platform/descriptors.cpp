#include <pucksim/platform/descriptors.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <iostream>
#include <memory>

namespace pucksim::detail {
namespace {

/// This list is made before the program's own globals are constructed, since those may open files.
[[gnu::init_priority(101)]] const std::vector<Descriptor> inherited_descriptors = open_descriptors();

std::string link_to(int number) { return "/proc/self/fd/" + std::to_string(number); }

void replace_descriptor(const Descriptor& file, int other) {
    if (other < 0) return;
    dup3(other, file.number, (fcntl(file.number, F_GETFD) & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0);
    close(other);
}

}  // namespace

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

std::vector<Descriptor> open_descriptors() {
    std::vector<Descriptor> files;
    files.reserve(64);  // A fixed size leaves the heap the same in each of the debugger's replays.
    const std::unique_ptr<DIR, int (*)(DIR*)> folder{opendir("/proc/self/fd"), closedir};
    while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
        const int number = std::atoi(entry->d_name);
        struct stat status {};
        if (entry->d_name[0] == '.' || fstat(number, &status) != 0 || S_ISDIR(status.st_mode)) continue;
        const int access = fcntl(number, F_GETFL) & O_ACCMODE;
        files.push_back({number, access != O_WRONLY, access != O_RDONLY, S_ISREG(status.st_mode)});
    }
    return files;
}

std::vector<int> opened_for_writing_since(const std::vector<Descriptor>& earlier, bool plain_files_only) {
    std::vector<int> numbers;
    for (const Descriptor& file : open_descriptors())
        if (file.writes && (file.is_plain_file || !plain_files_only)) numbers.push_back(file.number);
    for (const Descriptor& file : earlier) std::erase(numbers, file.number);
    return numbers;
}

std::optional<std::string> file_being_written() {
    for (const int number : opened_for_writing_since(inherited_descriptors, true))
        // A file that has been unlinked is not an output of the model. MPI keeps such files open.
        if (struct stat status{}; fstat(number, &status) == 0 && status.st_nlink > 0)
            return std::filesystem::read_symlink(link_to(number));
    return std::nullopt;
}

void reopen_for_reading(const Descriptor& file) {
    const int own = open(link_to(file.number).c_str(), O_RDONLY);
    lseek(own, lseek(file.number, 0, SEEK_CUR), SEEK_SET);
    replace_descriptor(file, own);
}

void disconnect(const Descriptor& file) { replace_descriptor(file, open("/dev/null", O_RDWR)); }

void flush_streams() {
    std::cout.flush();
    std::clog.flush();
    std::fflush(nullptr);
}

}  // namespace pucksim::detail
