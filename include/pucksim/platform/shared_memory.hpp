#pragma once

#include <semaphore.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <new>

namespace pucksim::detail {

/// Maps memory that later children share. Only the pages that are touched take memory. Throws std::bad_alloc.
std::shared_ptr<void> map_shared_memory(std::size_t size);

/// An object that this process shares with the children that it starts later. Its destructor is never called.
template <class T>
std::shared_ptr<T> make_shared_with_children() {
    const std::shared_ptr<void> memory = map_shared_memory(sizeof(T));
    return {memory, new (memory.get()) T};
}

/// A semaphore that wakes a thread, or another process if it is in shared memory. If nobody is waiting when the bell
/// rings, the next wait returns at once.
class Bell {
public:
    Bell();
    Bell(const Bell&) = delete;
    Bell& operator=(const Bell&) = delete;

    /// Wakes this many waiters.
    void ring(std::size_t sleepers = 1);
    void wait();
    void wait_for(std::chrono::microseconds patience);

private:
    sem_t rings_{};
};

}  // namespace pucksim::detail
