#pragma once

#include <csv.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pucksim::detail {

/// Strings stored end to end, so that a cell costs four bytes more than its text.
class Cells {
public:
    std::size_t size() const { return bounds_.size() - 1; }
    std::string_view operator[](std::size_t index) const {
        return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
    }
    bool blank_from(std::size_t index) const { return index >= size() || bounds_[index] == text_.size(); }

    void push_back(std::string_view cell) {
        text_ += cell;
        bounds_.push_back(static_cast<std::uint32_t>(text_.size()));
    }
    void truncate(std::size_t count) {
        bounds_.resize(count + 1);
        text_.resize(bounds_.back());
    }

private:
    std::string text_;
    std::vector<std::uint32_t> bounds_{0};
};

/// Removes and returns the first line of `text`, with its line end.
std::string_view take_line(std::string_view& text);

/// Splits text into rows of trimmed cells, one row a call.
class Splitter {
public:
    Splitter(std::string_view text, char separator);
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;
    ~Splitter() { csv_free(&parser_); }

    bool done() const { return rest_.empty(); }
    /// False if a quoted cell is not closed properly; the cells before it have been appended.
    [[nodiscard]] bool append_row(Cells& cells);

private:
    bool feed(std::string_view line);
    std::size_t parse(std::string_view text, unsigned char options);
    static void on_cell(void* text, std::size_t size, void* self);
    static void on_row_end(int, void* self);

    csv_parser parser_{};
    std::string_view rest_;
    Cells* cells_ = nullptr;
    bool row_ended_ = false;
};

}  // namespace pucksim::detail
