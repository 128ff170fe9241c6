#pragma once

namespace pucksim::detail {

/// While it exists, whatever is written to a standard stream, by any means, goes elsewhere.
class Redirect {
public:
    static constexpr int nowhere = -1;

    /// Both are file descriptors.
    Redirect(int stream, int to);
    Redirect(const Redirect&) = delete;
    Redirect& operator=(const Redirect&) = delete;
    ~Redirect();

    /// Where the stream went before.
    int original() const { return original_; }

private:
    int stream_;
    int original_;
};

}  // namespace pucksim::detail
