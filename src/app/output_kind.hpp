#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pucksim::detail {

/// What a file holds. `foreign` is anything that pucksim did not write.
enum class OutputKind { nothing, csv, wide_csv, json, fit_json, page, trace, records, database, foreign };

/// How the JSON of `pucksim fit` begins.
inline constexpr std::string_view fit_json_mark = R"({"format": 1, "fitted": )";

/// Judges a file by its first bytes, and never by its name. An absent or empty file is `nothing`, and an unreadable one
/// is `foreign`. The file must not be a pipe or a device.
OutputKind kind_of_file(const std::filesystem::path& file);

/// Words for a message, such as "a trace".
std::string_view description_of(OutputKind kind);

/// Throws StudyError if the path has the extension of another format, such as ".xlsx" for CSV. The program that opens
/// such files could not read it.
void check_extension(const std::string& path, OutputKind kind);

/// Whether the path has one of the usual extensions of an SQLite file.
bool has_database_extension(const std::string& path);

}  // namespace pucksim::detail
