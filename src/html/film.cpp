#include "film.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>

#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_film_bytes = 4'000'000;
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

bool Film::is_full() const {
    const std::size_t bytes = texts_.bytes() + tuples_.bytes() + traffic_.filmed_bytes() + 64 * frames_.size() +
                              32 * spans_.size() + 16 * pucks_.size();
    return bytes > most_film_bytes || work_ > most_work || traffic_.is_out_of_film();
}

std::size_t Film::text(const std::string& words) {
    const std::string_view start = start_of(words, most_letters);
    return start.size() == words.size() ? texts_.number_of(words) : texts_.number_of(std::string{start} + "…");
}

std::size_t Film::site(Site where) {
    const auto [known, is_new] = site_numbers_.try_emplace({where.file, where.line});
    if (is_new) known->second = tuples_.number_of({text(where.text()), text(with_source_ ? source_line(where) : "")});
    return known->second;
}

std::size_t Film::row(const TextRow& cells) {
    std::vector<std::size_t> numbers(cells.size());
    std::transform(cells.begin(), cells.end(), numbers.begin(), [&](const std::string& cell) { return text(cell); });
    return tuples_.number_of(numbers);
}

std::size_t Film::row(const SimulationView::Pending& event) {
    if (!event.puck) return row(event_row(event));
    const auto [known, is_new] = event_rows_.try_emplace(
        {event.puck.id(), event.time.ticks(), event.is_retest, event.priority, event.site.file, event.site.line});
    if (is_new) known->second = row(event_row(event));
    return known->second;
}

std::size_t Film::list(std::size_t total, const std::vector<TextRow>& rows) {
    std::vector<std::size_t> numbers{total};
    for (const TextRow& cells : rows) numbers.push_back(row(cells));
    return tuples_.number_of(numbers);
}

std::size_t Film::event_list(const std::vector<SimulationView::Pending>& events) {
    std::vector<std::size_t> numbers{events.size()};
    for (std::size_t i = 0; i < std::min(events.size(), most_rows_in_a_list); ++i) numbers.push_back(row(events[i]));
    work_ += events.size();
    return tuples_.number_of(numbers);
}

std::size_t Film::variable_list() {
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

void Film::note_earlier(const Happening& happening) {
    if (happening.kind == Happening::Kind::wait)
        earlier_waits_[happening.puck.id()] = SimulationView{simulation_}.now();
    if (happening.kind == Happening::Kind::finish) earlier_waits_.erase(happening.puck.id());
}

void Film::narrate(const Happening& happening) {
    states_.follow(happening);
    if (happening.element != nullptr ? !focus_.has(*happening.element)
                                     : focus_.is_narrow() && !traffic_.has(happening.puck))
        return;
    if (happening.kind == Happening::Kind::run)
        if (const auto actor = actors_.find(happening.puck.id()); actor != actors_.end()) actor->second.has_run = true;
    if (said_count_++ < most_rows_in_a_list)
        said_.push_back({happening.puck ? happening.puck.label() : "", happening.sentence()});
}

Film::Doing Film::doing(Puck puck) const {
    using Role = Traffic::Role;
    const PuckState state = puck.state();
    if (state == PuckState::ready || state == PuckState::active) return Doing::ready;
    if (traffic_.is(puck, Role::preempted)) return Doing::preempted;
    if (traffic_.is(puck, Role::blocked)) return Doing::blocked;
    if (traffic_.is(puck, Role::setting_up)) return Doing::setting_up;
    if (state == PuckState::time_delayed) return traffic_.is(puck, Role::served) ? Doing::served : Doing::delayed;
    if (traffic_.is(puck, Role::waiting) || traffic_.is(puck, Role::counted)) return Doing::in_line;
    return state == PuckState::dormant ? Doing::dormant : Doing::on_condition;
}

void Film::shoot_pucks() {
    const std::size_t frame = frames_.size();
    std::vector<Puck> pucks = focus_.is_narrow() ? traffic_.visitors() : simulation_.pucks();
    work_ += pucks.size();
    left_out_pucks_ = left_out_pucks_ || pucks.size() > most_pucks_at_once;
    pucks.resize(std::min(pucks.size(), most_pucks_at_once));
    for (const Puck puck : pucks) {
        const auto [place, is_new] = actors_.try_emplace(puck.id());
        if (is_new) {
            const std::string* group = simulation_.group_of(puck.name());
            pucks_.push_back({puck.id(), text(std::string{puck.name()}), group != nullptr && group->empty() ? 1 : 0});
        }
        Actor& actor = place->second;
        const Doing now = doing(puck);
        if (std::exchange(actor.has_run, false) || now != spans_[actor.span].doing || spans_[actor.span].to < frame) {
            actor.span = spans_.size();
            const std::string words = puck.description();
            const std::string reason = puck.waiting_for() + (words.empty() ? "" : " (" + words + ")");
            spans_.push_back({puck.id(), now, text(reason), site(puck.site()), frame, frame});
            if (const auto wait = earlier_waits_.find(puck.id()); wait != earlier_waits_.end())
                spans_.back().began = wait->second;
        }
        spans_[actor.span].to = frame + 1;
    }
}

void Film::shoot(Time time) {
    shoot_pucks();
    if (frames_.empty()) earlier_waits_ = {};
    const SimulationView view{simulation_};
    Json& frame =
        frames_.emplace_back(Json{double{time}, view.activations(),
                                  list(std::exchange(said_count_, 0), std::exchange(said_, {})), variable_list()});
    // These take most of the room, and are of the whole model.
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

void Film::write(Json& replay) {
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
