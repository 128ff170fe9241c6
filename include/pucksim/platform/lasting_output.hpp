#pragma once

#include <memory>
#include <streambuf>
#include <string>

namespace pucksim::detail {

/// A buffered file that loses nothing when a child process dies while writing. The buffer is shared with the parent,
/// whose next flush writes the rest. The process that opened the file writes without buffering.
class LastingOutput final : public std::streambuf {
public:
    /// Opens the file, and truncates it if it is a plain file. Throws std::runtime_error.
    explicit LastingOutput(const std::string& path);
    /// Writes to a descriptor that is open already.
    explicit LastingOutput(int stream);
    LastingOutput(const LastingOutput&) = delete;
    LastingOutput& operator=(const LastingOutput&) = delete;
    ~LastingOutput() override;

private:
    struct Buffer;

    std::streamsize xsputn(const char* text, std::streamsize size) override;
    int_type overflow(int_type letter) override;
    int sync() override;

    std::shared_ptr<Buffer> buffer_;
    int file_;
};

}  // namespace pucksim::detail
