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

    /// The search, if there was one. The StudyResult is then its `finalists`.
    const SearchResult* search = nullptr;
    /// The best scenarios, if a search or a study was asked for the lowest or the highest value of a metric.
    std::optional<Ranking> ranking{};
    /// The command that runs the best scenario of a search.
    std::string command{};
    /// Whether each scenario meets the study's requirements. It is empty if there are none.
    std::vector<LimitVerdict> verdicts{};
    /// The sensitivity analysis of each scenario. It is empty unless the study samples uncertain inputs.
    std::vector<ScenarioSensitivity> sensitivity{};
};

}  // namespace pucksim
