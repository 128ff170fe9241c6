#pragma once

#include <map>
#include <string>
#include <vector>

#include <pucksim/experiment/plan.hpp>

namespace pucksim::detail {

struct StoredValue {
    std::string text;
    /// A checksum of the file's contents, if the value is a file's path.
    std::string digest;
};

struct StoredScenario {
    std::string name;
    std::map<std::string, StoredValue> values{};
    std::uint64_t planned = 0;
};

/// The settings and scenarios that must agree for two sets of runs to belong to one study.
struct StudyIdentity {
    std::map<std::string, std::string> settings;
    std::vector<StoredScenario> scenarios;
};

/// The value of the setting "samples" in a study that has none. It is not written to a store.
inline constexpr const char* no_samples = "none";
/// A setting that a store has only once a search has used it.
inline constexpr const char* searched = "searched";

/// Reads the value of the setting "samples".
InputSamples samples_in(const std::string& setting);

/// This reads the plan's input files and the program's own executable, for their checksums.
StudyIdentity identity_of(const Plan& plan);

}  // namespace pucksim::detail
