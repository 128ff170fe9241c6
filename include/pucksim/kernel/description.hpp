#pragma once

#include <functional>
#include <string>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

/// While this object exists, messages and tools show its text beside the puck that made it. The function is called only
/// when the puck is shown, so it may read local variables that change. A later description hides an earlier one.
class PuckDescription {
public:
    [[nodiscard]] explicit PuckDescription(std::function<std::string()> words, Site site = Site::here());
    [[nodiscard]] explicit PuckDescription(std::string words, Site site = Site::here())
        : PuckDescription([text = std::move(words)] { return text; }, site) {}
    PuckDescription(const PuckDescription&) = delete;
    PuckDescription& operator=(const PuckDescription&) = delete;
    ~PuckDescription();

    /// The kernel calls this when a puck finishes before its descriptions have been destroyed.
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
