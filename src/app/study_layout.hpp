#pragma once

#include <map>

#include "command_line.hpp"

namespace pucksim::detail {

/// What a command says about its study, before that is joined with the model's own.
struct GivenStudy {
    std::map<std::string, Value> values;
    std::vector<Sweep> sweeps;
    std::vector<UncertainInput> inputs;
    std::optional<std::uint64_t> samples;
    std::optional<std::string> only_scenario;
    std::string scenario_encoding = "UTF-8";
    bool has_replications = false;
    bool has_baseline = false;
};

/// Settles the scenarios, the samples and any search of the request.
void lay_out_study(const Model& model, const GivenStudy& given, Request& request);

}  // namespace pucksim::detail
