#include <pucksim/model/source.hpp>

#include <fmt/format.h>

namespace pucksim {
namespace {

constexpr std::int64_t most_gaps_of_zero = 100'000;

}  // namespace

Source::Source(Simulation& simulation, std::string name, const detail::Durations& gaps, const SourceOptions& options,
               Site site)
    : Element(simulation, "source", std::move(name), site),
      Action(simulation),
      next_gap_(gaps.start(simulation, this->name() + " arrivals", site)),
      order_(gaps.order(simulation, site)),
      spawning_{
          {std::true_type{}, simulation.keep_text(this->name()).first, site}, options.priority, options.stack_size},
      until_(options.until),
      most_(options.count),
      is_bounded_(gaps.is_a_list() || options.count != SourceOptions{}.count) {
    priority = options.priority;
    if (options.count < 0) reject(fmt::format("its count cannot be negative ({})", options.count), site);
    if (options.first && gaps.is_a_list()) reject("the option first does not go with a list of times", site);
    if (options.first && *options.first < clock()) reject("the time of its first arrival has passed", site);
    if (most_ > 0) schedule_arrival(options.first ? *options.first - clock() : next_gap_());
}

Source::~Source() {
    if (pending()) report_gone_too_soon("", Element::site());
}

[[gnu::always_inline]] inline void Source::schedule_arrival(Time gap) {
    if (gap.ticks() != 0)
        gaps_of_zero_ = 0;
    else if (++gaps_of_zero_ > most_gaps_of_zero && !is_bounded_)
        reject("its gaps are all 0, so the clock cannot move. Give it a gap above 0, or the option count",
               Element::site());
    if (gap.ticks() < until_.ticks() - clock().ticks() || (until_ == Time::never() && gap != Time::never()))
        schedule_in({gap, Element::site()});
}

void Source::fire() {
    note_change();
    spawner_->spawn(simulation(), spawning_, order_.empty() ? count_ : order_[static_cast<std::size_t>(count_)]);
    ++count_;
    if (count_ < most_) schedule_arrival(next_gap_());
}

void Source::summarize(Summary& summary) const { summary.add("arrivals", static_cast<double>(count())); }

}  // namespace pucksim
