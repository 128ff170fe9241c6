#include "trace_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/text/csv_cell.hpp>
#include <pucksim/text/one_line.hpp>
#include "json_text.hpp"

#include "memo.hpp"

namespace pucksim::detail {
namespace {

using Kind = Happening::Kind;

/// Returns whether the text is printable ASCII without a format's special characters, and so needs no escaping. Nearly
/// all text is plain.
template <char... specials>
bool is_plain(std::string_view text) {
    static constexpr auto is_special = [] {
        std::array<bool, 256> table{};
        for (std::size_t byte = 0; byte < table.size(); ++byte)
            table[byte] = byte < ' ' || byte > '~' || ((byte == specials) || ...);
        return table;
    }();
    return std::none_of(text.begin(), text.end(), [](unsigned char byte) { return is_special[byte]; });
}

void append_number(std::string& text, std::uint64_t number) {
    const fmt::format_int digits{number};
    text.append(digits.data(), digits.size());
}

/// Caches the formatted "content" of a happening, which is everything except its puck, its time and its source line.
class MemoByContent {
public:
    /// Appends the content to `lines`. If it is not cached, `append_new` is called to append it to a string.
    template <class Append>
    void append(std::string& lines, const Happening& happening, const Append& append_new) {
        if (happening.kind == Kind::wait || !happening.text.empty()) return append_new(lines, happening);
        const Element* element = happening.element;
        // The element's address is not part of the key, since a later element may get the same address.
        const std::tuple key{happening.what, element != nullptr ? element->kind() : nullptr,
                             element != nullptr ? element->name() : std::string_view{},
                             std::bit_cast<std::uint64_t>(happening.amount.value_or(NAN))};
        lines += memo_.get(31 * hash_of(element) + hash_of(happening.what.data()), key, [&](std::string& content) {
            content.clear();
            append_new(content, happening);
        });
    }

private:
    Memo<std::string, std::string, const char*, std::string, std::uint64_t> memo_;
};

/// Writes text or CSV. A line has three parts: its start, the happening's content and the source line. The start is
/// formatted again only when the event, the time or the puck changes.
template <class Format>
class RowWriter final : public TraceWriter {
    void write(const Happening& happening, std::uint64_t event, Time now, std::string& lines) override {
        const Puck puck = happening.puck;
        const std::tuple who{puck.id(), puck.finished()};  // A label changes when its puck finishes.
        if (now != time_ || event != event_ || who != who_) {
            if (now != time_) time_text_ = Format::time(now);
            std::tie(time_, event_, who_) = std::tie(now, event, who);
            Format::make_stamp(start_, event, time_text_);
            start_ += pucks_.get(puck.id(), who, [&](std::string& cell) { Format::make_puck(cell, puck); });
        }
        lines += start_;
        contents_.append(lines, happening, Format::append_content);
        lines += sites_.get(happening.site, [&](std::string& cell) { cell = Format::site(happening.site); });
    }

    Time time_ = Time::never();
    std::uint64_t event_ = 0;
    std::tuple<std::uint64_t, bool> who_;
    std::string time_text_;
    std::string start_;
    Memo<std::string, std::uint64_t, bool> pucks_;
    MemoByContent contents_;
    MemoBySite<std::string> sites_;
};

struct TextFormat {
    static std::string time(Time now) { return time_and_date(this_simulation(), now); }
    static void make_stamp(std::string& line, std::uint64_t event, std::string_view time) {
        const fmt::format_int digits{event};
        const std::size_t event_end = std::max<std::size_t>(digits.size(), 8);
        const std::size_t time_end = event_end + 2 + std::max<std::size_t>(time.size(), 12);
        line.assign(time_end + 2, ' ');
        std::copy_n(digits.data(), digits.size(), &line[event_end - digits.size()]);
        time.copy(&line[time_end - time.size()], time.size());
    }
    static void make_puck(std::string& cell, Puck puck) {
        constexpr std::size_t width = 16;
        cell = puck ? puck.label() : "-";
        if (is_plain(cell))
            cell.resize(std::max(cell.size(), width) + 2, ' ');
        else
            cell = fmt::format("{:<{}}  ", one_line(cell), width);
    }
    static void append_content(std::string& line, const Happening& happening) {
        const bool is_wait = happening.kind == Kind::wait;
        const std::string words = is_wait ? happening.detail() : happening.sentence();
        if (is_wait) line += Happening::waits_for;
        is_plain(words) ? line += words : line += one_line(words);
    }
    static std::string site(Site site) { return "  @ " + (site.file != nullptr ? site.text() : "-") + '\n'; }
};

struct CsvFormat {
    static std::string time(Time now) { return to_string(now); }
    static std::string& append_cell(std::string& line, std::string_view text) {
        return is_plain<',', ';', '"', '=', '+', '-', '@'>(text) ? line += text : line += csv_cell(one_line(text));
    }

    static void make_stamp(std::string& line, std::uint64_t event, std::string_view time) {
        line.clear();
        append_number(line, event);
        line += ',';
        line += time;
        line += ',';
    }
    static void make_puck(std::string& cells, Puck puck) {
        cells.clear();
        append_cell(cells, puck.name()) += ',';
        if (puck) append_number(cells, puck.id());
        cells += ',';
    }
    static void append_content(std::string& line, const Happening& happening) {
        append_cell(line, happening.what) += ',';
        if (happening.element != nullptr) append_cell(line, happening.element->name());
        line += ',';
        if (happening.amount) line += fmt::format(FMT_COMPILE("{}"), *happening.amount);
        line += ',';
        append_cell(line, happening.detail());
    }
    static std::string site(Site site) { return ',' + csv_cell(one_line(site.text())) + '\n'; }
};

/// Writes Chrome's trace format. Each puck has a track, on which a wait is a slice and anything else is a mark. A named
/// Control also gets a counter.
class JsonWriter final : public TraceWriter {
public:
    /// The format counts microseconds. A model with no unit is shown as if it were seconds.
    JsonWriter(std::chrono::duration<double, std::micro> unit, Time until)
        : microseconds_(unit.count() > 0 ? unit.count() : 1e6), until_(until) {}

private:
    struct Track {
        /// The text with which each record of this track begins. Only the phase has to be filled in.
        std::string start;
        bool is_named = false;
        bool is_in_a_slice = false;
    };

    static std::string& append_text(std::string& line, std::string_view text) {
        return is_plain<'"', '\\'>(text) ? ((line += '"') += text) += '"' : line += json_text(text);
    }
    static void append_content(std::string& line, const Happening& happening) {
        append_text(line += R"(,"name":)", happening.sentence()) += R"(,"args":{"event":)";
    }

    void write(const Happening& happening, std::uint64_t event, Time now, std::string& lines) override {
        const std::uint64_t id = happening.puck.id();
        Track& track = tracks_[id];
        if (!std::exchange(track.is_named, true)) {
            track.start = start_of_track(id);
            begin_record('M', track.start, now, lines);
            lines += R"(,"name":"thread_name","args":{"name":)";
            append_text(lines, happening.puck ? happening.puck.label() : "events") += "}}\n";
        }
        if (happening.kind == Kind::run) return end_slice(track, now, lines);
        if (happening.is(ElementEvent::Kind::set) && happening.amount) {
            begin_record('C', start_of_track(0), now, lines);
            append_text(lines += R"(,"name":)", happening.element->name()) += R"(,"args":{"value":)";
            lines.append(json_number(*happening.amount)).append("}}\n");
        }
        const bool is_wait = happening.kind == Kind::wait;
        track.is_in_a_slice = track.is_in_a_slice || is_wait;
        begin_record(is_wait ? 'B' : 'i', track.start, now, lines);
        contents_.append(lines, happening, append_content);
        append_number(lines, event);
        lines += sites_.get(happening.site,
                            [&](std::string& end) { end = R"(,"site":)" + json_text(happening.site.text()) + "}}\n"; });
    }

    void forget(Puck puck) override {
        const auto track = tracks_.find(puck.id());
        if (track == tracks_.end()) return;
        track->second.is_named = false;
        if (!track->second.is_in_a_slice) tracks_.erase(track);
    }

    void end_run(Time now, std::string& lines) override {
        for (auto& [id, track] : tracks_) end_slice(track, now, lines);
    }

    void end_slice(Track& track, Time now, std::string& lines) {
        if (!std::exchange(track.is_in_a_slice, false)) return;
        begin_record('E', track.start, now, lines);
        lines += "}\n";
    }

    static std::string start_of_track(std::uint64_t id) {
        return fmt::format(FMT_COMPILE(R"(,{{"ph":"?","pid":1,"tid":{},"ts":)"), id);
    }

    void begin_record(char phase, std::string_view start, Time now, std::string& lines) {
        if (std::exchange(time_, now) != now) {
            std::array<char, 48> digits{};  // Enough for the longest run in the longest unit.
            const double time = double{std::min(now, until_)} * microseconds_;
            time_text_.assign(digits.begin(),
                              std::to_chars(digits.begin(), digits.end(), time, std::chars_format::fixed, 3).ptr);
        }
        constexpr std::size_t place_of_phase = 8;
        lines += start;
        lines[lines.size() - start.size() + place_of_phase] = phase;
        lines += time_text_;
    }

    double microseconds_;
    Time until_;
    Time time_ = Time::never();
    std::string time_text_;
    std::map<std::uint64_t, Track> tracks_;
    MemoByContent contents_;
    MemoBySite<std::string> sites_;
};

}  // namespace

std::unique_ptr<TraceWriter> TraceWriter::make(const Simulation& simulation, const TraceOptions& options) {
    if (options.format == TraceFormat::text) return std::make_unique<RowWriter<TextFormat>>();
    if (options.format == TraceFormat::csv) return std::make_unique<RowWriter<CsvFormat>>();
    return std::make_unique<JsonWriter>(simulation.options().unit, options.until);
}

}  // namespace pucksim::detail
