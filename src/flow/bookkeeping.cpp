#include "bookkeeping.hpp"

#include <fmt/format.h>

namespace pucksim::detail {

void Contents::add(Stay& stay) {
    stay.element = &owner_;
    stay.since = Time::from_ticks(now());
    stays_.push_back(stay);
    history_.set_count(now(), ++count_);
}

void Contents::remove(Stay& stay, bool run_has_ended) {
    stay.element = nullptr;
    stay.unlink();
    if (run_has_ended) return;
    history_.set_count(now(), --count_);
    times_.add(Time::from_ticks(now()) - stay.since);
}

Puck Contents::dismiss() {
    Puck user;
    for (Stay& stay : stays_) {
        if (!user && !stay.at_rest) user = stay.puck;
        remove(stay, true);
    }
    return user;
}

std::vector<Puck> Contents::pucks() const {
    std::vector<Puck> pucks;
    for (const Stay& stay : stays_) pucks.push_back(stay.puck);
    return pucks;
}

void Contents::reset_statistics() {
    history_.reset(now());
    times_ = {};
}

void Contents::summarize(Summary& summary) const {
    summary.add("contents", static_cast<double>(count_));
    summary.add("mean_contents", history_.mean(now()));
    summary.add("max_contents", history_.max());
    summary.add("exits", times_.count());
    summary.add("mean_stay", times_.mean());
}

TimeSplit::TimeSplit(std::vector<const char*> metrics, int units, Time now)
    : metrics_(std::move(metrics)), units_(units) {
    while (states_.size() < metrics_.size()) states_.emplace_back(now.ticks(), states_.empty() ? units : 0);
}

void TimeSplit::move(std::size_t from, std::size_t to, Time now) {
    if (from == to) return;
    states_[from].set_count(now.ticks(), static_cast<std::int64_t>(states_[from].value()) - 1);
    states_[to].set_count(now.ticks(), static_cast<std::int64_t>(states_[to].value()) + 1);
}

void TimeSplit::reset(Time now) {
    for (TimeWeighted& state : states_) state.reset(now.ticks());
}

void TimeSplit::summarize(Summary& summary, Time now) const {
    for (std::size_t state = 0; state < states_.size(); ++state) summary.add_minor(metrics_[state], share(state, now));
}

void reject_as_not_positive(std::string_view owner, std::string_view what, double value, Site site) {
    throw_model_error(fmt::format("{}: {} must be above 0 and finite, not {}", owner, what, value), site);
}

}  // namespace pucksim::detail
