#pragma once

#include <array>
#include <optional>
#include <string>

namespace pucksim::detail {

/// Carries messages both ways between a parent process and a child that it starts later.
class Channel {
public:
    Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    /// Each process calls this once, after the child has started. Returns the descriptor of the caller's end.
    int take_end(bool as_child);
    void send(std::string_view message) const;
    /// Waits for a message. Returns nothing if the other process has ended.
    std::optional<std::string> receive() const;

private:
    std::array<int, 2> ends_{};
};

}  // namespace pucksim::detail
