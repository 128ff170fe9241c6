#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

std::string read_bytes(const std::string& path);

struct DecodedText {
    /// UTF-8 with no byte-order mark, and '\n' for every line end.
    std::string text;
    /// Empty, unless the file was taken for UTF-8 and is not. Then only its ASCII is known, every other letter has
    /// become U+FFFD, and this is the cause and the remedy.
    std::string fault{};
};

/// Throws InputError if the bytes are no text, or not in an encoding that was named in place of UTF-8.
DecodedText decode(std::string_view bytes, const std::string& name, const std::string& encoding);

/// Whether this part of a text with a `fault` has lost a letter.
bool has_lost_letters(std::string_view part);

}  // namespace pucksim::detail
