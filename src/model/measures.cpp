#include <pucksim/model/measures.hpp>

namespace pucksim {
namespace {

void add_spread(Summary& summary, Metric::Kind mean, const Statistics& statistics) {
    summary.add(mean, statistics.mean());
    summary.add("deviation", statistics.deviation());
    summary.add("min", statistics.min());
    summary.add("median", statistics.quantile(0.5));
    summary.add("p95", statistics.quantile(0.95));
    summary.add("max", statistics.max());
}

}  // namespace

void Counter::reset_statistics() {
    Element::reset_statistics();
    start_ = clock();
}

void Counter::summarize(Summary& summary) const {
    summary.add("count", static_cast<double>(count()));
    summary.add("rate", rate());
}

Tally::Tally(Simulation& simulation, std::string name, std::optional<Bins> bins, Site site)
    : Element(simulation, "tally", std::move(name), site), samples_(*this, bins) {
    samples_.reserve();
}

void Tally::summarize(Summary& summary) const {
    summary.add("count", statistics().count());
    add_spread(summary, "mean", statistics());
    summary.histogram = samples_.exact_histogram();
}

Level::Level(Simulation& simulation, std::string name, double value, std::optional<Bins> bins, Site site)
    : Element(simulation, "level", std::move(name), site),
      history_(*this, value),
      histogram_(detail::make_histogram(bins, *this)),
      since_(clock()) {
    if (!std::isfinite(value)) reject("its value cannot be NaN or infinite", site);
}

void Level::set(double value, Site site) {
    if (value == history_.value() || !may_record(site)) return;
    if (!std::isfinite(value)) reject("its value cannot be NaN or infinite", site);
    note_change();
    if (histogram_) histogram_->add(history_.value(), clock() - since_);
    since_ = clock();
    history_.set(value);
    announce(Happened::set, value);
}

std::vector<Bin> Level::histogram() const {
    if (!histogram_) return statistics().histogram();
    Histogram so_far = *histogram_;
    so_far.add(value(), clock() - since_);
    return so_far.bins();
}

void Level::reset_statistics() {
    Element::reset_statistics();
    since_ = clock();
    if (histogram_) histogram_->clear();
}

void Level::summarize(Summary& summary) const {
    summary.add("value", value());
    add_spread(summary, {"mean", Metric::Role::mean_level}, statistics());
    if (histogram_) summary.histogram = histogram();
}

}  // namespace pucksim
