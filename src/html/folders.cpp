#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "data.hpp"

namespace pucksim::detail {
namespace {

constexpr std::string_view separators = " \t\n'\"=,;:()[]{}<>";
constexpr std::string_view file_endings[] = {".csv", ".tsv", ".txt", ".json", ".db", ".sqlite", ".html", ".xlsx"};
constexpr auto none = std::string_view::npos;

class FolderHider {
public:
    void hide_in(Json& data) {
        if (data.is_structured())
            for (Json& part : data) hide_in(part);
        if (!data.is_string()) return;
        auto& text = data.get_ref<std::string&>();
        for (std::size_t at = 0; text.find('/', at) != none; ++at) {
            const bool is_quoted = at > 0 && (text[at - 1] == '\'' || text[at - 1] == '"');
            std::string_view rest = std::string_view{text}.substr(at);
            if (is_quoted) rest = rest.substr(0, rest.find(text[at - 1]));
            if (const std::size_t length = length_of_folder(rest, is_quoted); length > 0) {
                const auto numbered = numbers_.try_emplace(text.substr(at, length), numbers_.size() + 1).first;
                text.replace(at, length, fmt::format("FOLDER{}", numbered->second));
            }
            if (at = text.find_first_of(separators, at); at == none) return;
        }
    }

private:
    /// Of the folder with which the text begins, or 0. A slash alone makes no path, as "km/h" and "1/2" show.
    std::size_t length_of_folder(std::string_view text, bool is_quoted) {
        // One that exists may have spaces in its name.
        std::size_t found = 0;
        for (std::size_t slash = text.find('/', 1); slash != none && exists(text.substr(0, slash));
             slash = text.find('/', slash + 1))
            found = slash;
        const bool is_rooted = text.starts_with('/') || text.starts_with("~/") || text.starts_with("../");
        const std::string_view path =
            is_quoted && is_rooted ? text : text.substr(0, text.find_first_of(separators, found));
        const std::size_t last_slash = path.rfind('/');
        const bool is_file = std::ranges::any_of(file_endings, [&](auto ending) { return path.ends_with(ending); });
        if (last_slash == none || last_slash == 0 || (found == 0 && !is_rooted && !is_file)) return 0;
        return exists(path) ? path.size() : last_slash;
    }

    bool exists(std::string_view folder) {
        const auto [known, is_new] = folders_.try_emplace(std::string{folder});
        std::error_code unreadable;
        if (is_new) known->second = std::filesystem::is_directory(known->first, unreadable);
        return known->second;
    }

    std::map<std::string, bool> folders_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

void hide_folders(Json& data) { FolderHider{}.hide_in(data); }

}  // namespace pucksim::detail
