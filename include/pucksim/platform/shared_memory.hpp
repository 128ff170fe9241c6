#pragma once

#include <semaphore.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <new>

namespace pucksim::detail {

/// Throws std::bad_alloc. Only the pages that are touched take memory.
std::shared_ptr<void> map_shared_memory(std::size_t size);

/// An object that this process shares with the children that it starts later. Its destructor is never called.
template <class T>
std::shared_ptr<T> make_shared_with_children() {
    const std::shared_ptr<void> memory = map_shared_memory(sizeof(T));
    return {memory, new (memory.get()) T};
}

/// Wakes a thread, or in shared memory another process. A ring that nobody waits for ends a later wait.
class Bell {
public:
    Bell();
    Bell(const Bell&) = delete;
    Bell& operator=(const Bell&) = delete;

    /// Ends this many waits.
    void ring(std::size_t sleepers = 1);
    void wait();
    void wait_for(std::chrono::microseconds patience);

private:
    sem_t rings_{};
};

}  // namespace pucksim::detail
