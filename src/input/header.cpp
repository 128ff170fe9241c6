#include "header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <utility>

#include <pucksim/input/table.hpp>

#include "notation.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t max_header_row = 1000;
constexpr std::size_t max_names_listed = 20;

struct Candidate {
    Header header;
    std::vector<std::string_view> missing;
    bool broken_quote = false;
};

Candidate read_candidate(std::string_view text, Header place, const std::vector<std::string>& required) {
    Candidate candidate{std::move(place), {}};
    Header& header = candidate.header;
    candidate.broken_quote = !Splitter{text.substr(header.offset), header.separator}.append_row(header.names);

    std::unordered_set<std::string> keys;
    for (std::size_t i = 0; i < header.names.size(); ++i) keys.insert(column_key(header.names[i]));
    for (const std::string& column : required)
        if (!keys.contains(column_key(column))) candidate.missing.emplace_back(column);
    return candidate;
}

bool is_better(const Candidate& a, const Candidate& b) {
    if (a.missing.size() != b.missing.size()) return a.missing.size() < b.missing.size();
    // An open quote hides the names after it, so it is a likelier cause than any later row.
    if (b.broken_quote && b.header.row < a.header.row) return false;
    return a.header.names.size() > b.header.names.size();
}

std::string list(const Cells& names) {
    std::string listed;
    for (std::size_t i = 0; i < std::min(names.size(), max_names_listed); ++i)
        listed.append(i > 0 ? ", " : "").append(quote(names[i]));
    if (names.size() > max_names_listed) listed += ", ...";
    return listed;
}

}  // namespace

Header find_header(const DecodedText& decoded, const std::string& file, const std::vector<std::string>& required) {
    const std::string_view text = decoded.text;
    std::optional<Candidate> best;
    std::string_view rest = text;
    // Each line is tried afresh, so a title need not be valid CSV.
    for (std::size_t row = 1; row <= max_header_row && !rest.empty(); ++row) {
        const std::size_t offset = text.size() - rest.size();
        if (take_line(rest).find_first_not_of(",;\t\n\" ") == std::string_view::npos) continue;
        // The semicolon wins a tie, so that a lone column may hold decimal commas.
        for (const char separator : {';', ',', '\t'}) {
            Candidate candidate = read_candidate(text, {{}, separator, row, offset}, required);
            if (!best || is_better(candidate, *best)) best = std::move(candidate);
        }
        if (best->missing.empty()) break;
    }

    if (!best && rest.empty())
        throw InputError{fmt::format("{}: is empty; a table needs a header that names its columns", file)};
    if (!best) throw InputError{fmt::format("{}: has no header in its first {} rows", file, max_header_row)};
    if (best->broken_quote)
        throw InputError{
            fmt::format("{}, row {}: a quote is not closed at the end of its cell", file, best->header.row)};
    for (const std::string_view column : best->missing) refuse_if_undecoded(file, best->header, column, decoded.fault);
    if (!best->missing.empty() && best->missing.size() == required.size() && !rest.empty())
        throw InputError{fmt::format("{}: has no column {} in its first {} rows; row {} has {}", file,
                                     quote(required.front()), max_header_row, best->header.row,
                                     list(best->header.names))};
    if (!best->missing.empty()) fail_missing_column(file, best->header, best->missing.front());
    return std::move(best->header);
}

void refuse_if_undecoded(const std::string& file, const Header& header, std::string_view column,
                         const std::string& decoding_fault) {
    if (decoding_fault.empty()) return;
    // The lost characters may be letters of this name or no-break spaces, so only the ASCII letters are compared.
    const auto ascii_key = [](std::string_view name) {
        std::string key = column_key(name);
        std::erase_if(key, [](unsigned char byte) { return byte >= 0x80; });
        return key;
    };
    for (std::size_t i = 0; i < header.names.size(); ++i)
        if (has_lost_letters(header.names[i]) && ascii_key(header.names[i]) == ascii_key(column))
            throw InputError{fmt::format("{}, row {}: {} may be the column {}, but cannot be decoded, since {}", file,
                                         header.row, quote(header.names[i]), quote(column), decoding_fault)};
}

void fail_missing_column(const std::string& file, const Header& header, std::string_view column) {
    throw InputError{
        fmt::format("{}: has no column {}; row {} has {}", file, quote(column), header.row, list(header.names))};
}

}  // namespace pucksim::detail
