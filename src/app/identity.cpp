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

/// A program with debug information has tens of megabytes, and only it need repeat this, so a faster hash will do.
std::string digest_of_program() {
    std::size_t hash = 0;
    read_blocks(own_program_as_started,
                [&](std::string_view block) { boost::hash_combine(hash, std::hash<std::string_view>{}(block)); });
    return fmt::format("{:016x}", hash);
}

}  // namespace

StudyIdentity identity_of(const Plan& plan) {
    static const std::string build = digest_of_program();
    StudyIdentity identity{{{"model", plan.model.name()},
                            {"build", build},
                            {"seed", std::to_string(plan.study.seed)},
                            {"warmup", to_string(plan.study.warmup_time())},
                            {"until", to_string(plan.study.until_time())},
                            {"unit_nanoseconds", std::to_string(plan.study.unit.count())}},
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
