#include "build_inputs.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iomanip>
#include <sstream>

namespace pucksim::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view absent = "absent";

std::string signature_of(const std::string& file, bool is_source) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) return std::string{absent};
    if (!is_source)
        return fmt::format("{}@{}", size, static_cast<long long>(fs::last_write_time(file).time_since_epoch().count()));
    std::string contents(size, '\0');
    std::ifstream{file, std::ios::binary}.read(contents.data(), std::ssize(contents));
    return fmt::format("{}#{:x}", size, std::hash<std::string>{}(contents));
}

/// Undoes Make's escapes, which are a backslash before a space or a #, and a doubled $.
std::string unescaped(std::string_view name) {
    std::string plain;
    for (; !name.empty(); name.remove_prefix(1)) {
        for (const std::string_view escape : {"\\ ", "\\\t", "\\#", "$$"})
            if (name.starts_with(escape)) {
                name.remove_prefix(1);
                break;
            }
        plain += name.front();
    }
    return plain;
}

}  // namespace

void BuildInputs::record(const fs::path& file, fs::file_time_type start) const {
    std::ostringstream lines;
    for (const bool is_source : {true, false}) {
        for (const std::string& name : is_source ? sources : binaries) {
            const std::string mark = signature_of(name, is_source);
            if (mark == absent && is_source) return;
            // A time in the future comes from another machine's clock, and is no sign of a change.
            std::error_code error;
            const fs::file_time_type changed = fs::last_write_time(name, error);
            if (changed > start && changed <= fs::file_time_type::clock::now()) return;
            lines << is_source << ' ' << mark << ' ' << std::quoted(name) << '\n';
        }
    }
    std::ofstream{file} << lines.str() << "end\n";
}

bool is_as_recorded(const fs::path& file) {
    std::ifstream lines{file};
    std::string kind;
    for (std::string mark, name; lines >> kind >> mark >> std::quoted(name);)
        if (mark != signature_of(name, kind == "1")) return false;
    return kind == "end";  // Otherwise the file is still being written, or the disk was full.
}

Words dependencies_in(const fs::path& file) {
    std::ifstream lines{file};
    Words names;
    std::string line;
    std::getline(lines, line);  // The rule for the output, which may end in a colon too.
    while (std::getline(lines, line)) {
        if (!line.ends_with(':')) continue;
        line.pop_back();
        names.push_back(fs::exists(line) ? line : unescaped(line));  // GNU ld escapes nothing.
    }
    return names;
}

}  // namespace pucksim::detail
