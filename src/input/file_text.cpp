#include <pucksim/input/file_text.hpp>

#include <fmt/format.h>
#include <iconv.h>
#include <magic.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <pucksim/input/table.hpp>
#include <system_error>
#include <vector>

namespace pucksim::detail {
namespace {

constexpr std::size_t max_mebibytes = 512;
constexpr std::size_t max_bytes = max_mebibytes << 20;

void check_size(std::size_t size, const std::string& name) {
    if (size > max_bytes)
        throw InputError{fmt::format("{}: is larger than the limit of {} MiB; split it", name, max_mebibytes)};
}

[[noreturn]] void fail_to_read(const std::string& path) {
    throw InputError{fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno))};
}

std::string encoding_of(std::string_view bytes, const std::string& name) {
    constexpr int encoding_only =
        MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT | ((MAGIC_NO_CHECK_BUILTIN) & ~MAGIC_NO_CHECK_ENCODING);
    const std::unique_ptr<magic_set, decltype(&magic_close)> magic{magic_open(encoding_only), magic_close};
    // Encodings need no database of file types. The first accent may come anywhere, so all the bytes count.
    const bool ready = magic && magic_load(magic.get(), "/dev/null") == 0 &&
                       magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &max_bytes) == 0;
    const char* encoding = ready ? magic_buffer(magic.get(), bytes.data(), bytes.size()) : nullptr;
    if (!encoding) throw InputError{fmt::format("{}: libmagic could not examine its encoding", name)};
    return encoding;
}

/// libmagic has no name for Windows-1252. It reports it as one of these, by whether a byte is outside Latin-1.
const char* iconv_name(const std::string& encoding) {
    return encoding == "iso-8859-1" || encoding == "unknown-8bit" ? "WINDOWS-1252" : encoding.c_str();
}

std::string to_utf8(std::string_view bytes, const std::string& name) {
    const std::string encoding = encoding_of(bytes, name);
    if (encoding == "binary")
        throw InputError{fmt::format(
            "{}: is not plain text (an .xlsx or other workbook cannot be read); save it as \"CSV UTF-8\"", name)};
    const auto unreadable = [&] {
        return InputError{
            fmt::format("{}: its text encoding ({}) cannot be read; save it as \"CSV UTF-8\"", name, encoding)};
    };

    iconv_t opened = iconv_open("UTF-8", iconv_name(encoding));
    if (reinterpret_cast<std::intptr_t>(opened) == -1) throw unreadable();
    const std::unique_ptr<void, decltype(&iconv_close)> converter{opened, iconv_close};

    std::string text(3 * bytes.size(), '\0');  // The euro sign grows the most.
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    if (unread > 0) throw unreadable();
    text.resize(text.size() - room);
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
    std::vector<char> block(std::size_t{1} << 16);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        check_size(bytes.size() + count, path);
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get())) fail_to_read(path);
    return bytes;
}

std::string decode(std::string_view bytes, const std::string& name) {
    check_size(bytes.size(), name);
    if (bytes.size() < 2) return {};  // too short for a table, and for libmagic
    std::string text = to_utf8(bytes, name);
    constexpr std::string_view byte_order_mark = "\uFEFF";
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    unify_line_ends(text);
    return text;
}

}  // namespace pucksim::detail
