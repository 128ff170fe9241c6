#pragma once

namespace pucksim::detail {

/// While this object exists, whatever is written to a standard stream, by any means, goes elsewhere.
class Redirect {
public:
    static constexpr int nowhere = -1;

    /// Both arguments are file descriptors, and `to` may be `nowhere`.
    Redirect(int stream, int to);
    Redirect(const Redirect&) = delete;
    Redirect& operator=(const Redirect&) = delete;
    ~Redirect();

    /// Returns a descriptor for the stream's earlier destination.
    int original() const { return original_; }

private:
    int stream_;
    int original_;
};

}  // namespace pucksim::detail
