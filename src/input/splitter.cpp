#include "splitter.hpp"

#include <new>

#include "notation.hpp"

namespace pucksim::detail {
namespace {

// Unless it is strict, libcsv lets an unclosed quote swallow all the rows up to the next quote.
constexpr unsigned char strict = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI;
constexpr unsigned char lenient = CSV_REPALL_NL;

}  // namespace

std::string_view take_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    const std::string_view line = end == std::string_view::npos ? text : text.substr(0, end + 1);
    text.remove_prefix(line.size());
    return line;
}

Splitter::Splitter(std::string_view text, char separator) : rest_{text} {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // libcsv grows its buffer by a fixed step. A step in proportion to the text keeps the time for a huge cell linear.
    csv_set_blk_size(&parser_, 128 + text.size() / 16);
}

bool Splitter::append_row(Cells& cells) {
    cells_ = &cells;
    row_ended_ = false;
    while (!row_ended_ && !done())
        if (!feed(take_line(rest_))) return false;
    return row_ended_ || csv_fini(&parser_, on_cell, on_row_end, this) == 0;
}

bool Splitter::feed(std::string_view line) {
    for (;;) {
        line.remove_prefix(parse(line, strict));
        if (line.empty()) return true;
        if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc{};
        if (parser_.quoted) return false;
        // A quote inside an unquoted cell, as in 12" pipe, is ordinary text.
        line.remove_prefix(parse(line.substr(0, 1), lenient));
    }
}

std::size_t Splitter::parse(std::string_view text, unsigned char options) {
    csv_set_opts(&parser_, options);
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_row_end, this);
}

void Splitter::on_cell(void* text, std::size_t size, void* self) {
    static_cast<Splitter*>(self)->cells_->push_back(trim({static_cast<const char*>(text), size}));
}

void Splitter::on_row_end(int, void* self) { static_cast<Splitter*>(self)->row_ended_ = true; }

}  // namespace pucksim::detail
