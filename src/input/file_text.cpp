#include <pucksim/input/file_text.hpp>

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include <pucksim/input/table.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t max_mebibytes = 512;
constexpr std::size_t max_bytes = max_mebibytes << 20;
constexpr std::size_t block_size = 1 << 16;

void check_size(std::size_t size, const std::string& name) {
    if (size > max_bytes)
        throw InputError{fmt::format("{}: is larger than the limit of {} MiB; split it", name, max_mebibytes)};
}

[[noreturn]] void fail_to_read(const std::string& path) {
    throw InputError{fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno))};
}

/// Converts up to the first byte that is not of this encoding, and leaves the rest in `bytes`.
std::string take_as_utf8(std::string_view& bytes, const std::string& name, const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
        throw InputError{fmt::format("{}: there is no encoding \"{}\"; iconv -l lists them", name, encoding)};
    const std::unique_ptr<void, decltype(&iconv_close)> converter{opened, iconv_close};

    std::string text;
    text.reserve(bytes.size());
    std::vector<char> block(block_size);
    char* from = const_cast<char*>(bytes.data());
    std::size_t unread = bytes.size();
    for (bool block_is_full = true; block_is_full;) {
        char* to = block.data();
        std::size_t room = block.size();
        block_is_full = iconv(converter.get(), &from, &unread, &to, &room) == SIZE_MAX && errno == E2BIG;
        text.append(block.data(), to);
    }
    bytes.remove_prefix(bytes.size() - unread);
    return text;
}

void unify_line_ends(std::string& text) {
    std::size_t kept = 0;
    char previous = '\0';
    for (const char c : text) {
        if (c != '\n' || previous != '\r') text[kept++] = c == '\r' ? '\n' : c;
        previous = c;
    }
    text.resize(kept);
}

}  // namespace

std::string read_bytes(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
    if (!file) fail_to_read(path);
    // In blocks, because a pipe does not know its size.
    std::string bytes;
    std::vector<char> block(block_size);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        check_size(bytes.size() + count, path);
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get())) fail_to_read(path);
    return bytes;
}

std::string decode(std::string_view bytes, const std::string& name, const std::string& encoding) {
    check_size(bytes.size(), name);
    std::string text = take_as_utf8(bytes, name, encoding);
    constexpr std::string_view byte_order_mark = "\uFEFF";
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    unify_line_ends(text);

    const std::string_view good = std::string_view{text}.substr(0, text.find('\0'));
    if (!bytes.empty() || good.size() < text.size())
        throw InputError{
            fmt::format("{}, line {}: is not plain text in {}; save the file in that encoding{}", name,
                        std::ranges::count(good, '\n') + 1, encoding,
                        encoding == "UTF-8" ? ", which for an .xlsx or other spreadsheet is \"CSV UTF-8\"" : "")};
    return text;
}

}  // namespace pucksim::detail
