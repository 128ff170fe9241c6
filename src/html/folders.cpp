#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <pucksim/text/spelling.hpp>

#include "data.hpp"

namespace pucksim::detail {
namespace {

constexpr std::string_view separators = " \t\n'\"=,;:()[]{}<>";
constexpr std::string_view file_endings[] = {".csv", ".tsv", ".txt", ".json", ".db", ".sqlite", ".html", ".xlsx"};
constexpr auto none = std::string_view::npos;

class FolderHider {
public:
    /// A folder with no slash in its name looks like any other word. So it counts as a folder only if it exists and
    /// the user gave it as an argument or as a parameter's value. This hides it there, and notes it for `hide_in`.
    void hide_if_bare_folder(std::string& text, std::size_t at, std::size_t length) {
        const std::string word = text.substr(at, length);
        const bool is_name = word.find_first_not_of('.') != none && std::isnan(parse_number(word));
        if (!is_name || word.find('/') != none || !exists(word)) return;
        bare_folders_.insert(word);
        hide(text, at, length);
    }

    void hide_bare_folders_in_command(std::string& command) {
        bool is_quoted = false;
        for (std::size_t at = command.find(' '); at < command.size(); at = command.find_first_of(" '=,", at)) {
            is_quoted = is_quoted != (command[at++] == '\'');
            hide_if_bare_folder(command, at, command.find_first_of(is_quoted ? "'=," : " '=,", at) - at);
        }
    }

    void hide_in(Json& data) {
        if (data.is_structured())
            for (Json& part : data) hide_in(part);
        if (!data.is_string()) return;
        hide_paths_in(data.get_ref<std::string&>());
        hide_bare_folders_in(data.get_ref<std::string&>());
    }

private:
    void hide(std::string& text, std::size_t at, std::size_t length) {
        const auto numbered = numbers_.try_emplace(text.substr(at, length), numbers_.size() + 1).first;
        text.replace(at, length, fmt::format("FOLDER{}", numbered->second));
    }

    /// The name of such a folder comes back in the names of scenarios and outputs, and in messages. A text that is
    /// nothing but the name is left alone, since it may be one of the page's own words, such as the kind "station".
    void hide_bare_folders_in(std::string& text) {
        const auto is_edge = [&](std::size_t at) { return at >= text.size() || separators.find(text[at]) != none; };
        for (const std::string& folder : bare_folders_)
            for (std::size_t at = text.find(folder); at != none && text != folder; at = text.find(folder, at + 1))
                if ((at == 0 || is_edge(at - 1)) && is_edge(at + folder.size())) hide(text, at, folder.size());
    }

    void hide_paths_in(std::string& text) {
        for (std::size_t at = 0; text.find('/', at) != none; ++at) {
            const bool is_quoted = at > 0 && (text[at - 1] == '\'' || text[at - 1] == '"');
            std::string_view rest = std::string_view{text}.substr(at);
            if (is_quoted) rest = rest.substr(0, rest.find(text[at - 1]));
            if (const std::size_t length = length_of_folder(rest, is_quoted); length > 0) hide(text, at, length);
            if (at = text.find_first_of(separators, at); at == none) return;
        }
    }

    /// The length of the folder with which the text begins, or 0. A slash alone makes no path, as "km/h" and "1/2"
    /// show.
    std::size_t length_of_folder(std::string_view text, bool is_quoted) {
        // A folder that exists may have spaces in its name.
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
    std::set<std::string> bare_folders_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

void hide_folders(Json& data) {
    FolderHider hider;
    Json& study = data["study"];
    hider.hide_bare_folders_in_command(study["command"].get_ref<std::string&>());
    if (Json& search = study["findings"]["search"]; !search.is_null())
        hider.hide_bare_folders_in_command(search["command"].get_ref<std::string&>());
    for (Json& scenario : study["scenarios"])
        for (Json& value : scenario["values"]) hider.hide_if_bare_folder(value[1].get_ref<std::string&>(), 0, none);
    hider.hide_in(data);
}

}  // namespace pucksim::detail
