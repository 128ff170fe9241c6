#pragma once

#include <functional>
#include <string>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

/// Describes the puck that makes it, in the model's own words, for as long as it exists. The function is called only
/// when a message or a tool shows the puck, so it may read locals that change. A later one hides an earlier.
class PuckDescription {
public:
    [[nodiscard]] explicit PuckDescription(std::function<std::string()> words, Site site = Site::here());
    [[nodiscard]] explicit PuckDescription(std::string words, Site site = Site::here())
        : PuckDescription([text = std::move(words)] { return text; }, site) {}
    PuckDescription(const PuckDescription&) = delete;
    PuckDescription& operator=(const PuckDescription&) = delete;
    ~PuckDescription();

    /// For the kernel, when a puck finishes before its descriptions do.
    static void disown(PuckDescription* latest) {
        for (; latest != nullptr; latest = latest->hidden_) latest->puck_ = {};
    }

private:
    friend class Puck;

    std::function<std::string()> words_;
    Puck puck_;
    PuckDescription* hidden_;
};

}  // namespace pucksim
