#pragma once

#include <map>
#include <string>
#include <vector>

#include <pucksim/experiment/plan.hpp>

namespace pucksim::detail {

struct StoredValue {
    std::string text;
    /// Of the contents, if the value is a file's path.
    std::string digest;
};

struct StoredScenario {
    std::string name;
    std::map<std::string, StoredValue> values{};
    std::uint64_t planned = 0;
};

/// What makes two sets of runs part of one study.
struct StudyIdentity {
    std::map<std::string, std::string> settings;
    std::vector<StoredScenario> scenarios;
};

/// This reads the plan's files again, and the program's own.
StudyIdentity identity_of(const Plan& plan);

}  // namespace pucksim::detail
