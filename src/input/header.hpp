#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/input/file_text.hpp>

#include "splitter.hpp"

namespace pucksim::detail {

struct Header {
    Cells names;
    char separator = ',';
    std::size_t row = 0;     // counted from 1
    std::size_t offset = 0;  // where that row starts in the text
};

/// The first row that holds every required column, under whichever separator splits it best.
Header find_header(const DecodedText& decoded, const std::string& file, const std::vector<std::string>& required);

/// Called for a column that was not found. Throws if it may be one of the columns whose names could not be decoded.
void refuse_if_undecoded(const std::string& file, const Header& header, std::string_view column,
                         const std::string& decoding_fault);

[[noreturn]] void fail_missing_column(const std::string& file, const Header& header, std::string_view column);

}  // namespace pucksim::detail
