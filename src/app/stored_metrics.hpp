#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include <pucksim/experiment/results.hpp>

#include "database.hpp"

// The tables `metrics`, `metric_meanings` and `outputs` of a store.
namespace pucksim::detail {

class StoredMetrics {
public:
    /// A metric whose role is not stored, as in format 1, gets the role that its name has in the library's own
    /// elements.
    StoredMetrics(const Database& database, bool is_format_1);

    bool has(std::int64_t id) const { return names_.contains(id); }
    MetricName get(std::int64_t id, std::int64_t scenario) const;
    /// Scenarios for which this gives the same number have the same labels, units and targets for their outputs, so
    /// their runs can share one list of names.
    std::int64_t first_with_same_outputs(std::int64_t scenario) const {
        return alike_.contains(scenario) ? alike_.at(scenario) : -1;
    }

private:
    std::unordered_map<std::int64_t, MetricName> names_;
    std::map<std::int64_t, std::map<std::int64_t, OutputOptions>> outputs_;
    std::unordered_map<std::int64_t, std::int64_t> alike_;
};

/// Adds metrics to a store, inside one transaction.
class MetricWriter {
public:
    explicit MetricWriter(const Database& database);
    std::int64_t id_of(const MetricName& metric);
    /// Stores the label, unit and target of an output, which may differ between scenarios.
    void describe(std::size_t scenario, std::int64_t id, const MetricName& output);

private:
    Database::Statement add_role_;
    Database::Statement add_output_;
    Database::Statement find_;
    Database::Statement add_;
    std::map<std::pair<std::string_view, bool>, std::int64_t> ids_;
};

}  // namespace pucksim::detail
