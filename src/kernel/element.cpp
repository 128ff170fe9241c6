#include <pucksim/kernel/element.hpp>

#include <fmt/format.h>

#include "internals.hpp"

namespace pucksim {
namespace {

/// The word that logs and traces show for each ElementEvent::Kind, in order. Kinds with no word are not shown.
constexpr std::string_view event_words[] = {
    "queue",     "serve", "",      "give up", "leave line", "balk",   "seize",    "release", "hand over", "evict",
    "resume",    "enter", "leave", "put",     "get",        "join",   "capacity", "fail",    "repair",    "unavailable",
    "available", "",      "",      "",        "set",        "insert", "remove",   "start",   "stop",      ""};
static_assert(std::size(event_words) == static_cast<std::size_t>(ElementEvent::Kind::other) + 1);

}  // namespace

Element::Element(Simulation& simulation, const char* kind, std::string name, Site site)
    : simulation_(&simulation),
      attention_(detail::scheduler_of(simulation).attention()),
      kind_(kind),
      name_(std::move(name)),
      site_(site),
      statistics_start_(clock()) {
    detail::scheduler_of(simulation).rare->elements.push_back(*this);
}

Element::~Element() {
    for (ElementListener* listener = listeners_; listener != nullptr; listener = listener->next_)
        listener->subject_ = nullptr;
    if (simulation_ == nullptr) return;
    const detail::DelayList readers{std::move(readers_)};  // Reports any waiters while the name still exists.
    unlink();
    // Any puck or scheduled event may refer to this element.
    if (!ended() && (scheduler().live_count > 0 || !scheduler().future.empty())) report_gone_too_soon("", site_);
}

std::string Element::label() const { return std::string{kind_}.append(" '").append(name_).append("'"); }

Summary Element::summary() const {
    if (simulation_ == nullptr) throw ModelError(label() + " has outlived its Simulation. Keep the Result of run()");
    note_read();
    // The metrics are collected in a reused vector and then copied at their exact size, since a model may have very
    // many elements.
    std::vector<Metric>& room = scheduler().rare->metrics;
    Summary summary{kind_, name_, std::move(room)};
    summary.metrics.clear();
    summary.metrics.reserve(40);
    summarize(summary);
    room = std::exchange(summary.metrics, std::vector{summary.metrics});
    return summary;
}

void Element::tell_observers(ElementEvent event) const {
    event.element = this;
    if (event.kind != Happened::other) event.word = event_words[static_cast<int>(event.kind)];
    for (ElementListener* listener = listeners_; listener != nullptr; listener = listener->next_)
        call_hook([&] { listener->on_event(event); });
    scheduler().tell([&](Observer& observer) { observer.on_element(event); });
}

void Element::tell_listeners(double value, Time since) const {
    for (ElementListener* listener = listeners_; listener != nullptr; listener = listener->next_)
        call_hook([&] { listener->on_record(value, since); });
}

void Element::update_attention() {
    attention_ = scheduler().attention();
    if (attention_ == detail::Attention::none && listeners_ != nullptr) attention_ = detail::Attention::observed;
}

std::vector<TimeRatio> Element::time_ratios() const {
    using enum Metric::Role;
    const double time = clock() - statistics_start_;
    std::vector<TimeRatio> ratios;
    for (const Metric& metric : summary().metrics)
        if (const Metric::Role role = metric.role;
            role == utilisation || role == share || role == broken_share || role == mean_contents || role == mean_level)
            ratios.push_back({{metric.name, role, metric.unit}, time > 0 ? metric.value * time : 0, time});
    return ratios;
}

void Element::announce(std::string_view word, Puck puck, double amount) const {
    if (attention_ != detail::Attention::observed) return;
    // "preempt" is another word for "evict". A word that is not in the table becomes Kind::other.
    const auto* known =
        std::find(std::begin(event_words), std::end(event_words) - 1, word == "preempt" ? "evict" : word);
    tell_observers({.kind = static_cast<Happened>(known - event_words), .puck = puck, .amount = amount, .word = word});
}

void Element::reset_statistics() {
    if (has_simulation()) statistics_start_ = clock();
    for (ElementPart& part : parts_) part.reset();
    for (ElementListener* listener = listeners_; listener != nullptr; listener = listener->next_) listener->on_reset();
}

void Element::refuse_clock_in_condition(std::string_view complaint, Site site) const {
    if (in_condition()) scheduler().read_now_in_test(fmt::format("{}: {}", label(), complaint).c_str(), site);
}

void Element::report_gone_too_soon(std::string_view part, Site site) const {
    if (simulation_ != nullptr) scheduler().report_gone_too_soon(part, *this, site);
}

std::optional<Puck> Element::owner_of(const void* place) const { return scheduler().owner_of(place); }

bool Element::refuse_to_record(Site site) const {
    if (std::uncaught_exceptions() == 0 && (simulation_ == nullptr || scheduler().has_returned))
        reject(
            "the run is over and its Result is made, so this would be lost. Record it before run() returns, or give it "
            "to sim.output. To look at the end first, use step_until() and then finish()",
            site);
    return false;
}

void Element::reject(std::string_view problem, Site site) const {
    throw_model_error(fmt::format("{}: {}", label(), problem), site);
}

void Element::destroyed_in_use(Puck user) const {
    if (!ended()) scheduler().destroyed_in_use(label(), user);
}

ElementListener::ElementListener(Element& subject)
    : subject_(&subject), next_(std::exchange(subject.listeners_, this)) {
    subject.update_attention();
}

ElementListener::~ElementListener() {
    if (subject_ == nullptr) return;
    ElementListener** link = &subject_->listeners_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
    if (subject_->has_simulation()) subject_->update_attention();
}

}  // namespace pucksim
