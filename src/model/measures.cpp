#include <pucksim/model/measures.hpp>

namespace pucksim {
namespace {

void add_spread(Summary& summary, const Statistics& statistics) {
    summary.add("mean", statistics.mean());
    summary.add("deviation", statistics.deviation());
    summary.add("min", statistics.min());
    summary.add("median", statistics.quantile(0.5));
    summary.add("p95", statistics.quantile(0.95));
    summary.add("max", statistics.max());
}

}  // namespace

std::optional<Histogram> detail::make_histogram(const std::optional<Bins>& bins, const Element& owner) {
    try {
        return bins ? std::optional{Histogram{*bins}} : std::nullopt;
    } catch (const std::invalid_argument& problem) {
        throw_model_error(owner.label() + ": " + problem.what(), owner.site());
    }
}

void Counter::reset_statistics() {
    count_ = 0;
    start_ = clock();
}

void Counter::summarize(Summary& summary) const {
    summary.add("count", static_cast<double>(count_));
    summary.add("rate", rate());
}

Tally::Tally(Simulation& simulation, std::string name, std::optional<Bins> bins, Site site)
    : Element(simulation, "tally", std::move(name), site), histogram_(detail::make_histogram(bins, *this)) {}

void Tally::reset_statistics() {
    statistics_ = {};
    if (histogram_) histogram_->clear();
}

void Tally::summarize(Summary& summary) const {
    summary.add("count", statistics_.count());
    add_spread(summary, statistics_);
    if (histogram_) summary.histogram = histogram_->bins();
}

Level::Level(Simulation& simulation, std::string name, double value, std::optional<Bins> bins, Site site)
    : Element(simulation, "level", std::move(name), site),
      history_(clock().ticks(), value),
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
    history_.set(clock().ticks(), value);
    announce("set", value);
}

std::vector<Bin> Level::histogram() const {
    if (!histogram_) return statistics().histogram();
    Histogram so_far = *histogram_;
    so_far.add(value(), clock() - since_);
    return so_far.bins();
}

void Level::reset_statistics() {
    history_.reset(clock().ticks());
    since_ = clock();
    if (histogram_) histogram_->clear();
}

void Level::summarize(Summary& summary) const {
    summary.add("value", value());
    add_spread(summary, statistics());
    if (histogram_) summary.histogram = histogram();
}

}  // namespace pucksim
