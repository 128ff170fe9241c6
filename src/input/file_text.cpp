#include <pucksim/input/file_text.hpp>

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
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
constexpr std::string_view byte_order_mark = "\uFEFF";
constexpr std::string_view lost_letter = "\uFFFD";

void check_size(std::size_t size, const std::string& name) {
    if (size > max_bytes)
        throw InputError{fmt::format("{}: is larger than the limit of {} MiB; split it", name, max_mebibytes)};
}

[[noreturn]] void fail_to_read(const std::string& path) {
    throw InputError{fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno))};
}

/// Converts as much as is valid, and returns whether that was all of the bytes.
bool to_utf8(std::string_view bytes, const std::string& name, const std::string& encoding, std::string& text) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
        throw InputError{
            fmt::format("{}: there is no encoding \"{}\"; `iconv --list` has their names", name, encoding)};
    const std::unique_ptr<void, decltype(&iconv_close)> converter{opened, iconv_close};

    text.assign(3 * bytes.size(), '\0');  // No byte grows to more than three, as the euro sign does.
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    // Some converters hold back the last letter, in case an accent follows. This flushes it.
    iconv(converter.get(), nullptr, nullptr, &to, &room);
    text.resize(text.size() - room);
    return unread == 0;
}

/// Keeps the ASCII bytes, on which all 8-bit code pages agree, and marks every other byte as lost. That includes bytes
/// that happen to form valid UTF-8, since they stand for other letters in the file's real encoding.
std::string ascii_of(std::string_view bytes) {
    const auto is_digit = [&](std::size_t i) { return i < bytes.size() && bytes[i] >= '0' && bytes[i] <= '9'; };
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (static_cast<unsigned char>(bytes[i]) < 0x80)
            text += bytes[i];
        else  // Spreadsheets group thousands with a no-break space.
            text += bytes[i] == '\xA0' && is_digit(i - 1) && is_digit(i + 1) ? "\u00A0" : lost_letter;
    }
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
    // The file is read in blocks, because the size of a pipe is not known beforehand.
    std::string bytes;
    std::vector<char> block(std::size_t{1} << 16);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        check_size(bytes.size() + count, path);
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get())) fail_to_read(path);
    return bytes;
}

DecodedText decode(std::string_view bytes, const std::string& name, const std::string& encoding) {
    check_size(bytes.size(), name);
    const bool is_utf8 = encoding.empty() || boost::iequals(encoding, "UTF-8") || boost::iequals(encoding, "UTF8");
    if (!is_utf8 && bytes.starts_with(byte_order_mark))
        throw InputError{fmt::format("{}: is marked as UTF-8, but is read as {}; name no encoding", name, encoding)};
    DecodedText decoded;
    std::string& text = decoded.text;
    if (!to_utf8(bytes, name, is_utf8 ? "UTF-8" : encoding, text)) {
        unify_line_ends(text);
        decoded.fault =
            fmt::format("line {} is not in {}; {}", std::ranges::count(text, '\n') + 1, is_utf8 ? "UTF-8" : encoding,
                        is_utf8 ? "save the file as UTF-8, or name its encoding, such as windows-1252"
                                : "name the encoding that the file has, or none for UTF-8");
        if (!is_utf8) throw InputError{fmt::format("{}: {}", name, decoded.fault)};
        text = ascii_of(bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    }
    if (text.find('\0') != std::string::npos)
        throw InputError{fmt::format(
            "{}: has zero bytes, so it is UTF-16 or no plain text (an .xlsx or other workbook cannot be read); save it "
            "as UTF-8 (\"CSV UTF-8\" in a spreadsheet), or name its encoding",
            name)};
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    unify_line_ends(text);
    return decoded;
}

bool has_lost_letters(std::string_view part) { return part.find(lost_letter) != std::string_view::npos; }

}  // namespace pucksim::detail
