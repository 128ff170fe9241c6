#pragma once

#include <functional>
#include <string>

#include <pucksim/kernel/puck.hpp>

namespace pucksim {

/// Describes the puck that makes it, in the model's own words, for as long as it exists. The function is called only
/// when a message or a tool shows the puck, so it may read locals that change. A later one hides an earlier.
class [[nodiscard]] Description {
public:
    explicit Description(std::function<std::string()> words, Site site = Site::here());
    explicit Description(std::string words, Site site = Site::here())
        : Description([text = std::move(words)] { return text; }, site) {}
    Description(const Description&) = delete;
    Description& operator=(const Description&) = delete;
    ~Description();

private:
    friend class Puck;

    std::function<std::string()> words_;
    Puck puck_;
    Description* hidden_;
};

}  // namespace pucksim
