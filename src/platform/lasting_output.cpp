#include <pucksim/platform/lasting_output.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <system_error>

#include <pucksim/platform/process.hpp>
#include <pucksim/platform/shared_memory.hpp>

namespace pucksim::detail {
namespace {

bool write_whole(int file, std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(file, text.data(), text.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

/// These paths must not be truncated, even if the shell has redirected them to a plain file such as a log.
bool names_a_stream(const std::string& path) { return path.starts_with("/dev/std") || path.starts_with("/dev/fd/"); }

}  // namespace

struct LastingOutput::Buffer {
    std::atomic<std::size_t> size;
    std::array<char, 1 << 16> text;
};

LastingOutput::LastingOutput(const std::string& path)
    : buffer_(make_shared_with_children<Buffer>()),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (names_a_stream(path) ? O_APPEND : O_TRUNC), 0666)) {
    if (file_ < 0) throw std::system_error(errno, std::generic_category(), path + " cannot be written");
}

LastingOutput::LastingOutput(int stream) : buffer_(make_shared_with_children<Buffer>()), file_(dup(stream)) {}

LastingOutput::~LastingOutput() {
    sync();
    close(file_);
}

std::streamsize LastingOutput::xsputn(const char* text, std::streamsize size) {
    const auto length = static_cast<std::size_t>(size);
    const std::size_t used = buffer_->size.load(std::memory_order_relaxed);
    if (!is_child_process() || used + length > buffer_->text.size())
        return sync() == 0 && write_whole(file_, {text, length}) ? size : 0;
    std::memcpy(buffer_->text.data() + used, text, length);
    buffer_->size.store(used + length, std::memory_order_release);
    return size;
}

LastingOutput::int_type LastingOutput::overflow(int_type letter) {
    const char text = traits_type::to_char_type(letter);
    return xsputn(&text, 1) == 1 ? letter : traits_type::eof();
}

int LastingOutput::sync() {
    if (!write_whole(file_, {buffer_->text.data(), buffer_->size})) return -1;
    buffer_->size = 0;
    return 0;
}

}  // namespace pucksim::detail
