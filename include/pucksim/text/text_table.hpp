#pragma once

#include <string>
#include <vector>

namespace pucksim::detail {

using TextRow = std::vector<std::string>;

/// Lines of aligned columns: the first `text_columns` to the left, and the rest to the right. Cells are put on one
/// line. A row may have a remark to follow it.
std::string aligned(std::vector<TextRow> rows, std::size_t text_columns = 1,
                    const std::vector<std::string>& remarks = {});

/// A whole number in full, another to about four figures, and "-" for one that is undefined.
std::string readable(double value);

}  // namespace pucksim::detail
