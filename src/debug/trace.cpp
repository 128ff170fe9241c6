#include <pucksim/debug/trace.hpp>

#include <cerrno>
#include <ostream>
#include <system_error>

#include <pucksim/text/spelling.hpp>

#include "trace_format.hpp"
#include "trace_writer.hpp"

namespace pucksim {

Trace::Trace(Simulation& simulation, std::ostream& out, TraceOptions options)
    : Narrator(simulation),
      out_(out),
      options_(std::move(options)),
      writer_(detail::TraceWriter::make(simulation, options_)) {
    unmatched_.insert(options_.pucks.begin(), options_.pucks.end());
    unmatched_.insert(options_.elements.begin(), options_.elements.end());
    out_ << detail::trace_layouts[static_cast<int>(options_.format)].first_line << '\n';
}

Trace::~Trace() {
    if (options_.format == TraceFormat::json) out_ << "]}\n";
    out_.flush();
}

bool Trace::passes(const detail::Happening& happening) {
    const bool is_in_time = clock() >= options_.from && clock() < options_.until;
    if (options_.pucks.empty() && options_.elements.empty()) return is_in_time;
    const auto any_of = [this](const std::vector<std::string>& names, auto matches) {
        bool found = names.empty();
        for (const std::string& name : names) {
            if (!matches(name)) continue;
            unmatched_.erase(name);
            found = true;
        }
        return found;
    };
    const auto stands_for = [this](const std::string& pattern, std::string_view name) {
        const std::string* group = simulation().group_of(name);
        return detail::matches(pattern, name) || (group != nullptr && detail::matches(pattern, *group));
    };
    const bool puck = any_of(options_.pucks, [&](const std::string& name) {
        return detail::is_called(happening.puck, name) || (happening.puck && stands_for(name, happening.puck.name()));
    });
    const bool element = any_of(options_.elements, [&](const std::string& name) {
        return happening.element && stands_for(name, happening.element->name());
    });
    return puck && element && is_in_time;
}

void Trace::on_happening(const detail::Happening& happening) {
    if (passes(happening)) writer_->write(happening, event(), clock(), lines_);
    if (happening.kind == Kind::finish) writer_->forget(happening.puck);
    send_lines();
}

void Trace::on_end() {
    writer_->end_run(clock(), lines_);
    send_lines();
}

void Trace::send_lines() {
    if (lines_.empty()) return;
    out_.write(lines_.data(), std::ssize(lines_));
    lines_.clear();
    if (!out_) throw std::system_error(errno, std::generic_category(), "the trace cannot be written");
}

}  // namespace pucksim
