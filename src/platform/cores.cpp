#include <pucksim/platform/cores.hpp>

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace pucksim::detail {
namespace {

bool lists_cpu(const std::string& controllers) { return (',' + controllers + ',').find(",cpu,") != std::string::npos; }

/// Returns the process's cgroup in the hierarchy of version 2, or in the version 1 hierarchy that has the CPU
/// controller.
std::string own_cgroup(const std::string& root, bool version_2) {
    std::ifstream groups{root + "/proc/self/cgroup"};
    for (std::string id, controllers, path;
         std::getline(std::getline(std::getline(groups, id, ':'), controllers, ':'), path);)
        if (version_2 ? controllers.empty() : lists_cpu(controllers)) return path;
    return {};
}

/// Returns 0 or less if there is no quota, which the files give as "max" or -1.
double quota_in(const std::string& folder, bool version_2) {
    double quota = 0;
    double period = 0;
    if (version_2) {
        std::ifstream{folder + "/cpu.max"} >> quota >> period;
    } else {
        std::ifstream{folder + "/cpu.cfs_quota_us"} >> quota;
        std::ifstream{folder + "/cpu.cfs_period_us"} >> period;
    }
    return period > 0 ? quota / period : 0;
}

}  // namespace

std::optional<double> cpu_quota(const std::string& root) {
    std::optional<double> tightest;
    std::ifstream mounts{root + "/proc/self/mountinfo"};
    for (std::string line; std::getline(mounts, line);) {
        const bool version_2 = line.find(" - cgroup2 ") != std::string::npos;
        if (!version_2 &&
            (line.find(" - cgroup ") == std::string::npos || !lists_cpu(line.substr(line.rfind(' ') + 1))))
            continue;
        std::string skipped;
        std::string top;
        std::string mount_point;
        std::istringstream{line} >> skipped >> skipped >> skipped >> top >> mount_point;
        // A container may have only its own part of the hierarchy mounted.
        std::string group = own_cgroup(root, version_2);
        if (top != "/") group.erase(0, group.starts_with(top) ? top.size() : group.size());
        const std::string base = root + mount_point;
        for (std::string folder = base + (group += '/'); folder.size() > base.size();) {
            folder.erase(folder.rfind('/'));
            if (const double quota = quota_in(folder, version_2); quota > 0)
                tightest = std::min(quota, tightest.value_or(quota));
        }
    }
    return tightest;
}

unsigned usable_cores() {
    static const std::optional<double> quota = cpu_quota();
    cpu_set_t set;
    const double cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    return static_cast<unsigned>(std::min(cores, std::ceil(quota.value_or(cores))));
}

}  // namespace pucksim::detail
