#include <pucksim/kernel/accumulators.hpp>

namespace pucksim {

std::optional<Histogram> detail::make_histogram(const std::optional<Bins>& bins, const Element& owner) {
    try {
        return bins ? std::optional{Histogram{*bins}} : std::nullopt;
    } catch (const std::invalid_argument& problem) {
        throw_model_error(owner.label() + ": " + problem.what(), owner.site());
    }
}

SampleAccumulator::SampleAccumulator(Element& owner, const std::optional<Bins>& bins) : ElementPart(owner) {
    if (!bins) return;
    reserve();
    samples_->histogram = detail::make_histogram(bins, owner);
}

void SampleAccumulator::reserve() const {
    if (!samples_) samples_ = std::make_unique_for_overwrite<Samples>();
}

void SampleAccumulator::add_with_checks(double value, double weight) const {
    if (ended()) return;
    reserve();
    samples_->statistics.add(value, weight);
    if (samples_->histogram)
        samples_->histogram->add(value, weight);
    else
        plain_ = &samples_->statistics;
}

void SampleAccumulator::add_after_batch(Time length) {
    if (ended()) return;
    reserve();
    catch_up();
    samples_->batch_end = room_ = samples_->batch.size();
    add_soon(length);
}

void SampleAccumulator::catch_up() const {
    if (zeros_ > 0) add_with_checks(0, static_cast<double>(std::exchange(zeros_, 0)));
    if (!samples_ || samples_->batch_end == 0) return;
    std::array<double, std::tuple_size_v<decltype(Samples::batch)>> room;
    const std::span values{room.data(), samples_->batch_end - room_};
    for (double& value : values)
        value = static_cast<double>(samples_->batch[--samples_->batch_end]) / Time::ticks_per_unit;
    samples_->batch_end = room_ = 0;
    samples_->statistics.add_all(values);
    if (samples_->histogram)
        for (const double value : values) samples_->histogram->add(value);
}

const Statistics& SampleAccumulator::statistics() const {
    static const Statistics none;
    catch_up();
    return samples_ ? samples_->statistics : none;
}

std::vector<Bin> SampleAccumulator::exact_histogram() const {
    catch_up();
    return samples_ && samples_->histogram ? samples_->histogram->bins() : std::vector<Bin>{};
}

std::vector<Bin> SampleAccumulator::histogram() const {
    return samples_ && samples_->histogram ? exact_histogram() : statistics().histogram();
}

void SampleAccumulator::reset() {
    zeros_ = 0;
    if (!samples_) return;
    samples_->batch_end = room_ = 0;
    samples_->statistics = {};
    if (samples_->histogram) samples_->histogram->clear();
}

void SampleAccumulator::freeze() {
    catch_up();
    plain_ = nullptr;
}

LevelAccumulator::LevelAccumulator(Element& owner, double value, std::optional<Time> since)
    : ElementPart(owner),
      clock_(&detail::scheduler_of(owner.simulation()).now),
      history_(since ? since->ticks() : *clock_, value) {}

void LevelAccumulator::set(double value) {
    if (!ended()) history_.set(*clock_, value);
}

}  // namespace pucksim
