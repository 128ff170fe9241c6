#include "frame_recorder.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>

#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_recorded_bytes = 4'000'000;
constexpr std::size_t most_work = 20'000'000;
constexpr std::size_t most_rows_in_a_list = 12;
constexpr std::size_t most_variables = 24;
constexpr std::size_t most_pucks_at_once = 5000;
constexpr std::size_t most_letters = 240;

std::string source_line(Site site) {
    std::ifstream source{site.file != nullptr ? site.file : ""};
    std::string line;
    for (long number = 1; number <= site.line; ++number)
        if (!std::getline(source, line)) return {};
    return boost::trim_copy(line);
}

}  // namespace

bool FrameRecorder::is_full() const {
    const std::size_t bytes = texts_.bytes() + tuples_.bytes() + visits_.bytes() + 64 * frames_.size() +
                              32 * spans_.size() + 16 * pucks_.size();
    return bytes > most_recorded_bytes || work_ > most_work || visits_.is_full();
}

std::size_t FrameRecorder::text(const std::string& words) {
    const std::string_view start = start_of(words, most_letters);
    return start.size() == words.size() ? texts_.number_of(words) : texts_.number_of(std::string{start} + "…");
}

std::size_t FrameRecorder::site(Site where) {
    const auto [known, is_new] = site_numbers_.try_emplace({where.file, where.line});
    if (is_new) known->second = tuples_.number_of({text(where.text()), text(with_source_ ? source_line(where) : "")});
    return known->second;
}

std::size_t FrameRecorder::row(const TextRow& cells) {
    std::vector<std::size_t> numbers(cells.size());
    std::transform(cells.begin(), cells.end(), numbers.begin(), [&](const std::string& cell) { return text(cell); });
    return tuples_.number_of(numbers);
}

std::size_t FrameRecorder::row(const SimulationView::Pending& event) {
    if (!event.puck) return row(event_row(event));
    const auto [known, is_new] = event_rows_.try_emplace(
        {event.puck.id(), event.time.ticks(), event.is_retest, event.priority, event.site.file, event.site.line});
    if (is_new) known->second = row(event_row(event));
    return known->second;
}

std::size_t FrameRecorder::list(std::size_t total, const std::vector<TextRow>& rows) {
    std::vector<std::size_t> numbers{total};
    for (const TextRow& cells : rows) numbers.push_back(row(cells));
    return tuples_.number_of(numbers);
}

std::size_t FrameRecorder::event_list(const std::vector<SimulationView::Pending>& events) {
    std::vector<std::size_t> numbers{events.size()};
    for (std::size_t i = 0; i < std::min(events.size(), most_rows_in_a_list); ++i) numbers.push_back(row(events[i]));
    work_ += events.size();
    return tuples_.number_of(numbers);
}

std::size_t FrameRecorder::variable_list() {
    std::vector<Element*> elements = simulation_.elements();
    work_ += elements.size();
    std::erase_if(elements, [&](const Element* element) { return !focus_.has(*element); });
    std::stable_partition(elements.begin(), elements.end(),
                          [](const Element* element) { return !element->value_text().empty(); });
    std::vector<TextRow> rows;
    auto element = elements.begin();
    for (; element != elements.end() && rows.size() < most_variables; ++element)
        if (std::string state = states_.of(**element); !state.empty())
            rows.push_back({(*element)->name(), std::move(state)});
    return list(rows.size() + static_cast<std::size_t>(elements.end() - element), rows);
}

void FrameRecorder::narrate(const Happening& happening) {
    states_.follow(happening);
    const bool is_at_followed_element = happening.element != nullptr
                                            ? focus_.has(*happening.element)
                                            : !focus_.is_narrow() || visits_.is_visitor(happening.puck);
    if (!is_at_followed_element && !focus_.has(happening.puck)) return;
    if (happening.kind == Happening::Kind::run)
        if (const auto lane = lanes_.find(happening.puck.id()); lane != lanes_.end()) lane->second.has_run = true;
    if (sentence_count_++ < most_rows_in_a_list)
        sentences_.push_back({happening.puck ? happening.puck.label() : "", happening.sentence()});
}

FrameRecorder::Doing FrameRecorder::doing(Puck puck) const {
    using Role = FlowVisit::Role;
    const PuckState state = puck.state();
    if (state == PuckState::ready || state == PuckState::active) return Doing::ready;
    const bool is_in_line = visits_.is(puck, Role::waiting);
    const bool is_delayed = state == PuckState::time_delayed;
    if (visits_.is(puck, Role::preempted) && (is_delayed || !is_in_line)) return Doing::preempted;
    if (visits_.is(puck, Role::blocked)) return Doing::blocked;
    if (visits_.is(puck, Role::setting_up)) return Doing::setting_up;
    if (is_delayed) return visits_.is(puck, Role::served) ? Doing::served : Doing::delayed;
    if (is_in_line) return Doing::in_line;
    if (visits_.is_carried(puck)) return Doing::served;
    return state == PuckState::dormant ? Doing::dormant : Doing::on_condition;
}

std::vector<Puck> FrameRecorder::followed_pucks() {
    std::vector<Puck> pucks = focus_.is_narrow() && !focus_.names_pucks() ? visits_.visitors() : simulation_.pucks();
    work_ += pucks.size();
    if (focus_.names_pucks())
        std::erase_if(pucks, [&](Puck puck) { return !visits_.shows(puck) && !focus_.has(puck); });
    return pucks;
}

void FrameRecorder::record_pucks() {
    const std::size_t frame = frames_.size();
    std::vector<Puck> pucks = followed_pucks();
    left_out_pucks_ = left_out_pucks_ || pucks.size() > most_pucks_at_once;
    pucks.resize(std::min(pucks.size(), most_pucks_at_once));
    for (const Puck puck : pucks) {
        const auto [place, is_new] = lanes_.try_emplace(puck.id());
        if (is_new) {
            const std::string* group = simulation_.group_of(puck.name());
            pucks_.push_back({puck.id(), text(std::string{puck.name()}), group != nullptr && group->empty() ? 1 : 0});
        }
        Lane& lane = place->second;
        const Doing now = doing(puck);
        if (std::exchange(lane.has_run, false) || now != spans_[lane.span].doing || spans_[lane.span].to < frame) {
            lane.span = spans_.size();
            const std::string words = puck.description();
            const std::string reason = puck.waiting_for() + (words.empty() ? "" : " (" + words + ")");
            spans_.push_back({puck.id(), now, text(reason), site(puck.site()), frame, frame});
            if (const auto wait = earlier_waits_.find(puck.id()); wait != earlier_waits_.end())
                spans_.back().began = wait->second;
        }
        spans_[lane.span].to = frame + 1;
    }
}

void FrameRecorder::record(Time time) {
    record_pucks();
    if (frames_.empty()) earlier_waits_ = {};
    const SimulationView view{simulation_};
    Json& frame = frames_.emplace_back(Json{double{time}, view.activations(),
                                            list(std::exchange(sentence_count_, 0), std::exchange(sentences_, {})),
                                            variable_list()});
    // The scheduler's lists take most of the room, so a replay that follows a part of the model leaves them out.
    if (!focus_.is_narrow()) {
        std::vector<TextRow> delays =
            delay_rows(simulation_, "", [this](const Element& element) { return states_.of(element); });
        const std::size_t delay_count = delays.size();
        work_ += 20 * delay_count;
        delays.resize(std::min(delay_count, most_rows_in_a_list));
        frame.insert(frame.end(),
                     {event_list(view.current_events()), event_list(view.future_events()), list(delay_count, delays)});
    }
    states_.next_frame();
}

void FrameRecorder::write(Json& replay) {
    replay["frames"] = std::move(frames_);
    replay["pucks"] = std::move(pucks_);
    replay["leftOutPucks"] = left_out_pucks_;
    replay["texts"] = texts_.take_values();
    replay["tuples"] = tuples_.take_values();
    Json& spans = replay["spans"] = Json::array();
    for (const Span& span : spans_) {
        spans.push_back({span.puck, span.doing, span.reason, span.site, span.from, span.to});
        if (span.began) spans.back().push_back(double{*span.began});
    }
}

}  // namespace pucksim::detail
