#pragma once

#include <functional>
#include <string>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

/// Describes the puck that makes it, in the model's own words, for as long as it exists. The function is called only
/// when a message or a tool shows the puck, so it may read locals that change. A later one hides an earlier.
class Description {
public:
    [[nodiscard]] explicit Description(std::function<std::string()> words, Site site = Site::here());
    [[nodiscard]] explicit Description(std::string words, Site site = Site::here())
        : Description([text = std::move(words)] { return text; }, site) {}
    Description(const Description&) = delete;
    Description& operator=(const Description&) = delete;
    ~Description();

    /// For the kernel, when a puck finishes before its descriptions do.
    static void disown(Description* latest) {
        for (; latest != nullptr; latest = latest->hidden_) latest->puck_ = {};
    }

private:
    friend class Puck;

    std::function<std::string()> words_;
    Puck puck_;
    Description* hidden_;
};

}  // namespace pucksim
