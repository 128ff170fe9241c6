#include <pucksim/platform/redirect.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

namespace pucksim::detail {
namespace {

void point(int stream, int to) {
    std::cout.flush();
    std::clog.flush();
    std::fflush(nullptr);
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
