#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

std::string read_bytes(const std::string& path);

struct DecodedText {
    /// UTF-8 with no byte-order mark, and '\n' for every line end.
    std::string text;
    /// This is empty unless the file was read as UTF-8 and is not valid UTF-8. It then gives the cause and the remedy,
    /// and every character of `text` outside ASCII has become U+FFFD.
    std::string fault{};
};

/// Converts a file's bytes to UTF-8. Throws InputError if they are not text, or if an encoding other than UTF-8 is
/// named and they are not valid in it.
DecodedText decode(std::string_view bytes, const std::string& name, const std::string& encoding);

/// Whether this part of a text with a `fault` has a character that could not be decoded.
bool has_lost_letters(std::string_view part);

}  // namespace pucksim::detail
