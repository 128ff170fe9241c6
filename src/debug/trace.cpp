#include <pucksim/debug/trace.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>

#include <ostream>

#include <pucksim/json/text.hpp>
#include <pucksim/text/csv_cell.hpp>
#include <pucksim/text/one_line.hpp>

#include "trace_format.hpp"

namespace pucksim {

using detail::json_text;
using detail::one_line;

Trace::Trace(Simulation& simulation, std::ostream& out, TraceOptions options)
    : Narrator(simulation), out_(out), options_(std::move(options)) {
    unmatched_.insert(options_.pucks.begin(), options_.pucks.end());
    unmatched_.insert(options_.elements.begin(), options_.elements.end());
    out_ << detail::trace_layouts[static_cast<int>(options_.format)].first_line << '\n';
}

Trace::~Trace() {
    if (options_.format == TraceFormat::json) out_ << "]}\n";
    out_.flush();
}

bool Trace::passes(const Happening& happening) {
    const auto any_of = [this](const std::vector<std::string>& names, auto matches) {
        bool found = names.empty();
        for (const std::string& name : names) {
            if (!matches(name)) continue;
            unmatched_.erase(name);
            found = true;
        }
        return found;
    };
    const bool puck =
        any_of(options_.pucks, [&](const std::string& name) { return detail::is_called(happening.puck, name); });
    const bool element = any_of(options_.elements, [&](const std::string& name) {
        return happening.element && happening.element->name() == name;
    });
    return puck && element && clock() >= options_.from && clock() < options_.until;
}

void Trace::on_happening(const Happening& happening) {
    line_.clear();
    if (passes(happening)) {
        if (options_.format == TraceFormat::text) write_text(happening);
        if (options_.format == TraceFormat::csv) write_csv(happening);
        if (options_.format == TraceFormat::json) write_json(happening);
    }
    if (happening.what == "finish") named_.erase(happening.puck.id());  // Even if it is filtered out.
    if (line_.empty()) return;
    if (!(out_ << line_)) throw std::system_error(errno, std::generic_category(), "the trace cannot be written");
}

void Trace::write_text(const Happening& happening) {
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE("{:>8}  {:>12}  {:<16}  {}  @ {}\n"), event(),
                   to_string(clock()), happening.puck ? one_line(happening.puck.label()) : "-",
                   one_line(happening.sentence()), happening.site.file != nullptr ? happening.site.text() : "-");
}

void Trace::write_csv(const Happening& happening) {
    const auto cell = [](std::string_view text) { return detail::csv_cell(one_line(text)); };
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE("{},{},{},{},{},{},{},{},{}\n"), event(), to_string(clock()),
                   cell(happening.puck.name()), happening.puck ? fmt::to_string(happening.puck.id()) : "",
                   cell(happening.what), happening.element != nullptr ? cell(happening.element->name()) : "",
                   happening.amount ? fmt::format(FMT_COMPILE("{}"), *happening.amount) : "", cell(happening.detail()),
                   cell(happening.site.text()));
}

void Trace::begin_json_record(char phase, std::uint64_t track) {
    // The format counts microseconds. A model with no unit is shown as if it were seconds.
    const std::chrono::duration<double, std::micro> unit = simulation().options().unit;
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE(R"(,{{"ph":"{}","pid":1,"tid":{},"ts":{:.3f})"), phase, track,
                   double{std::min(clock(), options_.until)} * (unit.count() > 0 ? unit.count() : 1e6));
}

/// Each puck has a track, on which a wait is a slice and anything else a mark. A named control is a counter as well.
void Trace::write_json(const Happening& happening) {
    const std::uint64_t track = happening.puck.id();
    if (named_.insert(track).second) {
        begin_json_record('M', track);
        line_ += fmt::format(R"(,"name":"thread_name","args":{{"name":{}}}}})"
                             "\n",
                             json_text(happening.puck ? happening.puck.label() : "events"));
    }
    if (happening.what == "run" && waiting_.erase(track) > 0) {
        begin_json_record('E', track);
        line_ += "}\n";
    }
    if (happening.what == "run") return;
    if (happening.what == "set" && happening.amount) {
        begin_json_record('C', 0);
        line_ += fmt::format(R"(,"name":{},"args":{{"value":{}}}}})"
                             "\n",
                             json_text(happening.element->name()), detail::json_number(*happening.amount));
    }
    const bool is_wait = happening.what == "wait";
    if (is_wait) waiting_.insert(track);
    begin_json_record(is_wait ? 'B' : 'i', track);
    fmt::format_to(std::back_inserter(line_),
                   FMT_COMPILE(R"(,"name":{},"args":{{"event":{},"site":{}}}}})"
                               "\n"),
                   json_text(happening.sentence()), event(), json_text(happening.site.text()));
}

void Trace::on_end() {
    for (const std::uint64_t track : std::exchange(waiting_, {})) {
        line_.clear();
        begin_json_record('E', track);
        out_ << line_ << "}\n";
    }
}

}  // namespace pucksim
