#include <pucksim/text/one_line.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pucksim::detail {

std::string one_line(std::string_view text) {
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
    if (std::none_of(text.begin(), text.end(), is_control)) return std::string{text};
    std::string line;
    for (const char letter : text) {
        if (!is_control(static_cast<unsigned char>(letter)))
            line += letter;
        else
            line += letter == '\n' ? "\\n" : fmt::format("\\x{:02x}", letter);
    }
    return line;
}

std::string_view start_of(std::string_view text, std::size_t size) {
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    return text.substr(0, size);
}

}  // namespace pucksim::detail
