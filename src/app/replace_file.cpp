#include "replace_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include <pucksim/experiment/parameter.hpp>
#include <pucksim/platform/draft.hpp>

namespace pucksim::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int cause) {
    throw std::runtime_error(fmt::format("{} cannot be written: {}", path, std::generic_category().message(cause)));
}

void write_to(const fs::path& file, const std::string& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream out{file, std::ios::binary | std::ios::app};
    if (out) write(out);
    out.close();
    if (!out) fail(path, errno);
}

void check_writable(const std::string& path) {
    if (path.empty()) throw std::runtime_error("the path of an output file is empty");
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status)) fail(path, EISDIR);
    if (fs::is_block_file(status)) fail(path, EPERM);
    if (fs::exists(status) && !is_writable(path)) fail(path, errno);
    if (is_stream(path)) return;
    // The path as written is checked too: destination_of simplifies "none/../a.csv", but the system cannot open it.
    if (!is_reachable(fs::absolute(path).parent_path() / ".") || !is_writable(destination_of(path).parent_path() / "."))
        fail(path, errno);
}

/// Why the file must not be replaced, or an empty text if it may be.
std::string objection_to_replacing(const std::string& path, OutputKind kind) {
    const OutputKind found = kind_of_file(destination_of(path));
    if (found == OutputKind::nothing || found == kind) return {};
    return fmt::format("{} holds {}, so it is not replaced with {}", path, description_of(found), description_of(kind));
}

}  // namespace

bool is_stream(const std::string& path) {
    // These are streams even if the shell has opened a plain file for them, which may hold a log.
    return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           fs::is_other(fs::status(path));
}

bool has_contents(const std::string& path) {
    return !is_stream(path) && fs::is_regular_file(path) && !fs::is_empty(path);
}

fs::path destination_of(const std::string& path) {
    fs::path place = fs::weakly_canonical(fs::current_path() / path);
    constexpr int most_links = 40;
    for (int link = 0; link < most_links && fs::is_symlink(place); ++link)
        place = fs::weakly_canonical(place.parent_path() / fs::read_symlink(place));
    return place;
}

void check_replaceable(const std::string& path, OutputKind kind) {
    check_writable(path);
    if (is_stream(path)) return;
    if (const std::string objection = objection_to_replacing(path, kind); !objection.empty())
        throw StudyError(objection + ". Choose another name, or remove the file");
    check_extension(path, kind);
}

void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
    check_writable(path);
    if (is_stream(path)) return write_to(path, path, write);
    const fs::path target = destination_of(path);
    Draft draft{target.parent_path()};
    if (!draft.exists()) fail(path, errno);
    if (fs::exists(target)) fs::permissions(draft.path(), fs::status(target).permissions());
    write_to(draft.path(), path, write);
    // The model, or anyone else, may have made the file since the study began.
    const std::string objection = objection_to_replacing(path, kind_of_file(draft.path()));
    if (!draft.keep_as(objection.empty() ? target : draft.path())) fail(path, errno);
    if (!objection.empty())
        throw std::runtime_error(fmt::format("{}. That is in {}", objection, draft.path().string()));
}

}  // namespace pucksim::detail
