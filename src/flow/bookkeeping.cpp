#include "bookkeeping.hpp"

#include <fmt/format.h>

namespace pucksim::detail {

Puck Stays::dismiss() {
    Puck user;
    for (Stay& stay : *this) {
        if (!user && !stay.at_rest) user = stay.puck;
        remove(stay);
    }
    return user;
}

std::vector<Puck> Stays::pucks() const {
    std::vector<Puck> pucks;
    for (const Stay& stay : *this) pucks.push_back(stay.puck);
    return pucks;
}

void Contents::add(Stay& stay) {
    stay.since = Time::from_ticks(now());
    stays_.add(stay, owner_);
    history_.set_count(now(), ++count_);
}

void Contents::remove(Stay& stay, bool run_has_ended) {
    Stays::remove(stay);
    if (run_has_ended) return;
    history_.set_count(now(), --count_);
    times_.add(Time::from_ticks(now() - stay.since.ticks()));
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
    : metrics_(std::move(metrics)), units_(units), states_(metrics_.size(), Gauge{now}) {
    states_.front().add(units, now);
}

void TimeSplit::reset(Time now) {
    for (Gauge& state : states_) state.reset(now);
}

void TimeSplit::summarize(Summary& summary, Time now) const {
    for (std::size_t state = 0; state < states_.size(); ++state) summary.add_minor(metrics_[state], share(state, now));
}

void reject_as_not_positive(std::string_view owner, std::string_view what, double value, Site site) {
    throw_model_error(fmt::format("{}: {} must be above 0 and finite, not {}", owner, what, value), site);
}

}  // namespace pucksim::detail
