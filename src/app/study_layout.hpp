#pragma once

#include <map>

#include "command_line.hpp"

namespace pucksim::detail {

/// What a command line says about its study, before that is combined with the model's default study.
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

/// Combines the command line with the model's default study, into the scenarios, samples and search of the request.
void lay_out_study(const Model& model, const GivenStudy& given, Request& request);

}  // namespace pucksim::detail
