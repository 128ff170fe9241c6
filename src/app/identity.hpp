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

/// The setting "samples" of a study that has none, which is not written to a store.
inline constexpr const char* no_samples = "none";
/// A setting that a store has only once a search has used it.
inline constexpr const char* searched = "searched";

/// From the text of the setting "samples".
InputSamples samples_in(const std::string& setting);

/// This reads the plan's files again, and the program's own.
StudyIdentity identity_of(const Plan& plan);

}  // namespace pucksim::detail
