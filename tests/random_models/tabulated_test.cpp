// Records and tabulations put stays together from events, and must come to each element's own figures.
#include <doctest/doctest.h>

#include <deque>

#include <pucksim/model/tabulation.hpp>

#include "random_model.hpp"

namespace pucksim::random_models {

TEST_CASE("the rows of a tabulation add up to the figures of its element") {
    constexpr int until = 40;
    constexpr int period = 4;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        Model model{{.seed = seed, .until = until, .has_units = seed % 2 == 0}};
        std::deque<Tabulation> tables;
        std::vector<std::string> subjects;
        for (Element* element : model.sim.elements()) {
            const auto is_wait = [](const Metric& metric) { return metric.role == Metric::Role::mean_wait; };
            if (element->name().empty() || std::ranges::none_of(element->summary().metrics, is_wait)) continue;
            tables.emplace_back(*element, RowsBy::period(period));
            subjects.push_back(element->name());
        }
        const Result result = model.sim.run();
        for (const std::string& name : subjects) {
            for (const Metric& own : result[name].metrics) {
                const bool is_count = own.name.ends_with("served");
                if (!is_count && own.role != Metric::Role::mean_queue) continue;
                double sum = 0;
                for (const Summary& row : result[name + "_by_period"].rows)
                    if (const auto cell = std::ranges::find(row.metrics, own.name, &Metric::name);
                        cell != row.metrics.end())
                        sum += is_count ? cell->value : cell->value * period / until;
                CHECK_MESSAGE(sum == doctest::Approx(own.value), fmt::format("seed {}: {}.{}", seed, name, own.name));
            }
        }
    }
}

}  // namespace pucksim::random_models
