#pragma once

#include <filesystem>
#include <string_view>

namespace pucksim::detail {

/// What a file holds, going by how it begins and never by its name.
enum class OutputKind { nothing, csv, wide_csv, json, page, trace, records, database, foreign };

/// `nothing` if the file is absent or empty, and `foreign` if it cannot be read. It must not be a pipe or a device.
OutputKind kind_of_file(const std::filesystem::path& file);

/// For messages, such as "a trace".
std::string_view description_of(OutputKind kind);

}  // namespace pucksim::detail
