#pragma once

#include <array>
#include <optional>
#include <string>

namespace pucksim::detail {

/// Carries messages both ways between a parent and a child that it starts later.
class Channel {
public:
    Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    /// Each calls this once, after the child has started. It returns the descriptor of its own end.
    int take_end(bool as_child);
    void send(std::string_view message) const;
    /// Nothing if the other has ended.
    std::optional<std::string> receive() const;

private:
    std::array<int, 2> ends_{};
};

}  // namespace pucksim::detail
