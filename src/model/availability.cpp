#include <pucksim/model/detail/availability.hpp>

namespace pucksim {

void detail::Availability::summarize(Summary& summary, const Totals& so_far) const {
    const Totals unavailable = while_unavailable(so_far);
    const auto shown = periods_ > 0 ? Metric::Shown::always : Metric::Shown::never;
    summary.add("available", available_ ? 1.0 : 0.0, shown);
    summary.add("available_share", 1 - unavailable.time / so_far.time, shown);
    summary.add({"utilisation_while_available", Metric::Unit::share}, while_available(so_far).utilisation(), shown);
    summary.add({"utilisation_while_unavailable", Metric::Unit::share}, unavailable.utilisation(), shown);
    summary.add({"unavailable_periods", Metric::Unit::count}, static_cast<double>(periods_), shown);
    summary.add({"unavailable_time", Metric::Unit::time}, unavailable.time, shown);
}

}  // namespace pucksim
