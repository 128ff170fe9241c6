#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace pucksim::detail {

/// A forked copy of this process, which is killed when this object is destroyed or its parent ends. However the child
/// exits, it destroys only the static objects that it constructed itself.
class ChildProcess {
public:
    /// Forks. The constructor returns in both processes, and `id()` is 0 in the child. Throws std::system_error.
    ChildProcess();
    /// Forks a child that calls `work` and then exits.
    explicit ChildProcess(const std::function<void()>& work);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { kill(); }

    bool has_ended() { return reap(false); }
    void wait() { reap(true); }
    void kill();
    /// Says how the child ended, in words such as "it called exit(3)".
    std::string ending() const;
    /// Ends this process too if the child died because the standard output that they share has no reader.
    void share_broken_pipe() const;
    int id() const { return id_; }
    std::chrono::duration<double> processor_time() const;

private:
    bool reap(bool wait);

    int id_;
    std::optional<int> status_;
};

/// Reads a number that another process or thread may be changing. A `process` of 0 means this process.
std::optional<std::int64_t> peek(int process, const std::int64_t* address);

/// Makes standard output line-buffered, so that the lines of several processes do not get mixed up.
void print_whole_lines();

/// Returns the processor time of this process and of its children that have ended.
std::chrono::duration<double> processor_time();

bool is_child_process();
bool is_under_debugger();
bool has_other_threads();

}  // namespace pucksim::detail
