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

constexpr const char* no_threshold = "it has no threshold. Give it one, as in {.threshold = 240}";

}  // namespace

double detail::Threshold::value_for(const std::optional<Threshold>& threshold, const Element& owner) {
    if (!threshold) return std::numeric_limits<double>::infinity();
    if (threshold->length_) return time_of(*threshold->length_, owner.simulation().options().unit, owner.site());
    if (!std::isfinite(threshold->value_))
        throw_model_error(owner.label() + ": its threshold cannot be NaN or infinite", owner.site());
    return threshold->value_;
}

void Counter::summarize(Summary& summary) const {
    summary.add("count", static_cast<double>(count()));
    summary.add("rate", rate());
}

Tally::Tally(Simulation& simulation, std::string name, MeasureOptions options, Site site)
    : Element(simulation, "tally", std::move(name), site),
      samples_(*this, options.bins),
      threshold_(detail::Threshold::value_for(options.threshold, *this)) {
    samples_.reserve();
}

double Tally::share_above(Site site) const {
    if (std::isinf(threshold_)) reject(no_threshold, site);
    return static_cast<double>(above_.value()) / statistics().count();
}

void Tally::summarize(Summary& summary) const {
    summary.add("count", statistics().count());
    add_spread(summary, "mean", statistics());
    if (!std::isinf(threshold_)) summary.add({"share_above", Metric::Role::mean, Metric::Unit::share}, share_above());
    summary.histogram = samples_.exact_histogram();
}

Level::Level(Simulation& simulation, std::string name, double value, MeasureOptions options, Site site)
    : Element(simulation, "level", std::move(name), site),
      history_(*this, value),
      histogram_(detail::make_histogram(options.bins, *this)),
      since_(clock()),
      threshold_(detail::Threshold::value_for(options.threshold, *this)) {
    if (!std::isfinite(value)) reject("its value cannot be NaN or infinite", site);
}

void Level::set(double value, Site site) {
    if (value == history_.value() || !may_record(site)) return;
    if (!std::isfinite(value)) reject("its value cannot be NaN or infinite", site);
    note_change();
    if (histogram_) histogram_->add(history_.value(), clock() - since_);
    if (history_.value() > threshold_) time_above_ += clock() - since_;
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

double Level::share_above(Site site) const {
    if (std::isinf(threshold_)) reject(no_threshold, site);
    const Time above = value() > threshold_ ? time_above_ + (clock() - since_) : time_above_;
    return double{above} / double{clock() - history_.start()};
}

void Level::reset_statistics() {
    Element::reset_statistics();
    time_above_ = {};
    since_ = clock();
    if (histogram_) histogram_->clear();
}

void Level::summarize(Summary& summary) const {
    summary.add("value", value());
    add_spread(summary, {"mean", Metric::Role::mean_level}, statistics());
    if (!std::isinf(threshold_)) summary.add({"share_above", Metric::Role::mean, Metric::Unit::share}, share_above());
    if (histogram_) summary.histogram = histogram();
}

}  // namespace pucksim
