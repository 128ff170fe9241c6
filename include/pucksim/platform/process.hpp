#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace pucksim::detail {

/// A copy of this process that ends with this object, or with its parent. However it exits, it destroys only the
/// static objects that it made itself.
class ChildProcess {
public:
    /// Returns in the child too, where `id` is 0. Throws std::system_error.
    ChildProcess();
    /// The child calls this and exits.
    explicit ChildProcess(const std::function<void()>& work);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { kill(); }

    bool has_ended() { return reap(false); }
    void wait() { reap(true); }
    void kill();
    /// How it ended, in words such as "it called exit(3)".
    std::string ending() const;
    /// Ends this process too if the child died because nobody reads their standard output.
    void share_broken_pipe() const;
    int id() const { return id_; }
    std::chrono::duration<double> processor_time() const;

private:
    bool reap(bool wait);

    int id_;
    std::optional<int> status_;
};

/// Reads a number that another process or thread may be changing. The process 0 is this one.
std::optional<std::int64_t> peek(int process, const std::int64_t* address);

/// Has standard output written in whole lines, which those of other processes cannot cut up.
void print_whole_lines();

/// Of this process, and of its children that have ended.
std::chrono::duration<double> processor_time();

bool is_child_process();
bool is_under_debugger();
bool has_other_threads();

}  // namespace pucksim::detail
