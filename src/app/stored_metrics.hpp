#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include <pucksim/experiment/results.hpp>

#include "database.hpp"

// The tables `metrics` and `metric_roles` of a store.
namespace pucksim::detail {

/// By id. One whose role is not stored has the role that its name has in the library's own elements.
std::unordered_map<std::int64_t, MetricName> read_metrics(const Database& database);

/// Adds metrics to a store, inside one transaction.
class MetricWriter {
public:
    explicit MetricWriter(const Database& database);
    std::int64_t id_of(const MetricName& metric);

private:
    static const Database& with_roles(const Database& database);

    Database::Statement add_role_;
    Database::Statement find_;
    Database::Statement add_;
    std::map<std::pair<std::string_view, bool>, std::int64_t> ids_;
};

}  // namespace pucksim::detail
