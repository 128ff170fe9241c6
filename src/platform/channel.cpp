#include <pucksim/platform/channel.hpp>

#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include <pucksim/platform/packing.hpp>

namespace pucksim::detail {
namespace {

bool receive_whole(int socket, void* bytes, std::size_t size) {
    for (auto* rest = static_cast<char*>(bytes); size > 0;) {
        const ssize_t count = recv(socket, rest, size, 0);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        rest += count;
        size -= static_cast<std::size_t>(count);
    }
    return true;
}

}  // namespace

Channel::Channel() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) != 0)
        throw std::system_error(errno, std::generic_category());
}

Channel::~Channel() {
    for (const int end : ends_) close(end);
}

int Channel::take_end(bool as_child) {
    if (as_child) std::swap(ends_[0], ends_[1]);
    close(std::exchange(ends_[1], -1));
    return ends_[0];
}

void Channel::send(std::string_view message) const {
    std::string bytes;
    pack_all(bytes, message);
    ::send(ends_[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<std::string> Channel::receive() const {
    std::size_t size = 0;
    if (!receive_whole(ends_[0], &size, sizeof size)) return std::nullopt;
    std::string message(size, ' ');
    return receive_whole(ends_[0], message.data(), size) ? std::optional{message} : std::nullopt;
}

}  // namespace pucksim::detail
