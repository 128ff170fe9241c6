#include <pucksim/platform/redirect.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <pucksim/platform/descriptors.hpp>

namespace pucksim::detail {
namespace {

void point(int stream, int to) {
    flush_streams();
    dup2(to, stream);
}

}  // namespace

Redirect::Redirect(int stream, int to) : stream_(stream), original_(dup(stream)) {
    const int target = to == nowhere ? open("/dev/null", O_WRONLY) : dup(to);
    point(stream, target);
    close(target);
}

Redirect::~Redirect() {
    point(stream_, original_);
    close(original_);
}

}  // namespace pucksim::detail
