#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include <pucksim/platform/cores.hpp>

namespace {

/// On a system that has just these files.
double quota_with(const std::map<std::string, std::string>& files) {
    namespace fs = std::filesystem;
    const fs::path root = fs::temp_directory_path() / ("pucksim-cgroup-" + std::to_string(getpid()));
    for (const auto& [path, text] : files) {
        fs::create_directories((root / path).parent_path());
        std::ofstream{root / path} << text << '\n';
    }
    const double quota = pucksim::detail::cpu_quota(root).value_or(-1);
    fs::remove_all(root);
    return quota;
}

}  // namespace

TEST_CASE("the CPU quota is the tightest of a cgroup and those above it") {
    std::map<std::string, std::string> files{
        {"proc/self/mountinfo", "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate"},
        {"proc/self/cgroup", "0::/jobs/mine"},
        {"sys/fs/cgroup/jobs/mine/cpu.max", "max 100000"}};
    CHECK(quota_with(files) == -1);
    files["sys/fs/cgroup/jobs/cpu.max"] = "250000 100000";
    CHECK(quota_with(files) == 2.5);
    files["sys/fs/cgroup/jobs/mine/cpu.max"] = "50000 100000";
    CHECK(quota_with(files) == 0.5);
}

TEST_CASE("the CPU quota of version 1 is found in a container") {
    std::map<std::string, std::string> files{
        {"proc/self/mountinfo",
         "39 36 0:35 /docker/a /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
         "37 36 0:33 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct"},
        {"proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/a"},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1"}};
    CHECK(quota_with(files) == -1);
    files["sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "300000";
    CHECK(quota_with(files) == 3);
}
