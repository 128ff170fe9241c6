#pragma once

#include <filesystem>

// Helpers for writing files safely. A failure leaves its cause in errno.

namespace pucksim::detail {

bool is_reachable(const std::filesystem::path& path);
bool is_writable(const std::filesystem::path& path);
/// Makes exceeding the limit on file size (ulimit -f) an ordinary write error. By default it would end the process.
void survive_file_size_limit();

/// A new, empty file with a unique name. The destructor removes the file unless `keep_as` has succeeded.
class Draft {
public:
    explicit Draft(const std::filesystem::path& folder);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    bool exists() const { return file_ >= 0; }
    const std::filesystem::path& path() const { return path_; }
    /// Flushes the file to disk and then renames it. `name` may be the draft's own path.
    bool keep_as(const std::filesystem::path& name);

private:
    std::filesystem::path path_;
    int file_ = -1;
    bool is_kept_ = false;
};

}  // namespace pucksim::detail
