#include "identity.hpp"

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <boost/crc.hpp>
#include <filesystem>
#include <fstream>

#include <pucksim/platform/launch.hpp>

namespace pucksim::detail {
namespace {

void read_blocks(const std::string& path, const std::function<void(std::string_view)>& take) {
    if (!std::filesystem::is_regular_file(path))
        throw StudyError(
            fmt::format("{} is not a plain file, so there is no telling whether it changes. Save it as one", path));
    std::ifstream file{path, std::ios::binary};
    for (std::vector<char> block(1 << 16); file.read(block.data(), std::ssize(block)).gcount() > 0;)
        take({block.data(), static_cast<std::size_t>(file.gcount())});
    if (!file.eof()) throw StudyError(fmt::format("{} cannot be read", path));
}

std::string digest_of(const std::string& path) {
    boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~0ULL, ~0ULL, true, true> crc;
    read_blocks(path, [&](std::string_view block) { crc.process_bytes(block.data(), block.size()); });
    return fmt::format("{:016x}", crc.checksum());
}

/// An executable with debug information has tens of megabytes, so this uses a faster hash than the CRC. The hash need
/// not be portable, since only the same executable has to reproduce it.
std::string digest_of_program() {
    std::size_t hash = 0;
    read_blocks(own_program_as_started,
                [&](std::string_view block) { boost::hash_combine(hash, std::hash<std::string_view>{}(block)); });
    return fmt::format("{:016x}", hash);
}

/// Such as "200, 1, demand=Uniform(0.95, 1.1)": the count, the runs of each, and the inputs.
std::string text_of_samples(const InputSamples& samples) {
    if (samples.inputs.empty()) return no_samples;
    std::string text = fmt::format("{}, {}", samples.count, samples.runs_each);
    for (const UncertainInput& input : samples.inputs) text += ", " + input.text();
    return text;
}

}  // namespace

InputSamples samples_in(const std::string& setting) {
    if (setting == no_samples) return {};
    const std::vector<std::string> parts = split_outside_brackets(setting);
    InputSamples samples{
        {}, parse_unsigned(parts.front()).value_or(0), parts.size() > 2 ? parse_unsigned(parts[1]).value_or(0) : 0};
    if (samples.count < 2 || samples.count > Study::most_scenarios || samples.runs_each < 1)
        throw StudyError(fmt::format("a store is damaged: its samples are '{}'", setting));
    for (const std::string& part : std::span{parts}.subspan(2))
        samples.inputs.push_back(parse_uncertain_input(part, {}));
    return samples;
}

StudyIdentity identity_of(const Plan& plan) {
    static const std::string build = digest_of_program();
    StudyIdentity identity{{{"model", plan.model.name()},
                            {"build", build},
                            {"seed", std::to_string(plan.study.seed)},
                            {"warmup", to_string(plan.study.warmup_time())},
                            {"until", to_string(plan.study.until_time())},
                            {"unit_nanoseconds", std::to_string(plan.study.unit.count())},
                            {"samples", text_of_samples(plan.study.samples)}},
                           {}};
    std::map<std::string, std::string> digests;
    for (const Scenario& scenario : plan.scenarios) {
        StoredScenario& stored = identity.scenarios.emplace_back(StoredScenario{scenario.name});
        for (const ParameterInfo& parameter : plan.model.parameters()) {
            const std::string& text = scenario.values.at(parameter.name).text;
            const bool is_file = parameter.kind == ParameterInfo::Kind::file && !text.empty();
            if (is_file && !digests.contains(text)) digests[text] = digest_of(text);
            stored.values[parameter.name] = {text, is_file ? digests[text] : ""};
        }
    }
    return identity;
}

}  // namespace pucksim::detail
