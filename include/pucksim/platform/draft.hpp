#pragma once

#include <filesystem>

// Writing files safely. A failure leaves its cause in errno.

namespace pucksim::detail {

bool is_reachable(const std::filesystem::path& path);
bool is_writable(const std::filesystem::path& path);
/// Makes a limit on the size of files an error like a full disk, where it would end the process.
void survive_file_size_limit();

/// A new, empty file under a name of its own, which is removed with this object unless it is kept.
class Draft {
public:
    explicit Draft(const std::filesystem::path& folder);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    bool exists() const { return file_ >= 0; }
    const std::filesystem::path& path() const { return path_; }
    /// Waits until it is on the disk, and then gives it that name, which may be its own.
    bool keep_as(const std::filesystem::path& name);

private:
    std::filesystem::path path_;
    int file_ = -1;
    bool is_kept_ = false;
};

}  // namespace pucksim::detail
