#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/search/search.hpp>
#include <pucksim/search/sensitivity.hpp>

namespace pucksim {

/// What has been concluded from a StudyResult beyond its estimates, for the JSON and the page. Any part may be absent.
struct Findings {
    struct Ranking : BestScenarios {
        std::string metric;
        Best goal;
    };

    /// If there was one, the result is its `finalists`.
    const SearchResult* search = nullptr;
    /// If a metric is to be lowest or highest, in a search or among the scenarios of a study.
    std::optional<Ranking> ranking{};
    /// The command that runs the best of a search.
    std::string command{};
    /// For each scenario, if the study requires anything.
    std::vector<LimitVerdict> verdicts{};
    /// For each scenario, if the study has samples.
    std::vector<ScenarioSensitivity> sensitivity{};
};

}  // namespace pucksim
