#pragma once

#include <string>
#include <vector>

namespace pucksim::detail {

using TextRow = std::vector<std::string>;

/// Formats a table. The first `text_columns` columns are aligned to the left, and the rest to the right. Control
/// characters in cells are escaped. Each row is followed by its remark, if it has one.
std::string aligned(std::vector<TextRow> rows, std::size_t text_columns = 1,
                    const std::vector<std::string>& remarks = {});

/// Formats a whole number in full, any other number to about four figures, and NaN as "-".
std::string readable(double value);

}  // namespace pucksim::detail
