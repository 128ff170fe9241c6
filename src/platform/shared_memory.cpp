#include <pucksim/platform/shared_memory.hpp>

#include <sys/mman.h>

#include <ctime>

namespace pucksim::detail {

std::shared_ptr<void> map_shared_memory(std::size_t size) {
    void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc{};
    return {address, [size](void* mapped) { munmap(mapped, size); }};
}

Bell::Bell() { sem_init(&rings_, 1, 0); }

void Bell::ring(std::size_t sleepers) {
    int unheard = 0;
    sem_getvalue(&rings_, &unheard);
    for (auto rings = static_cast<std::size_t>(unheard); rings < sleepers; ++rings) sem_post(&rings_);
}

void Bell::wait() { sem_wait(&rings_); }

void Bell::wait_for(std::chrono::microseconds patience) {
    timespec end{};
    clock_gettime(CLOCK_MONOTONIC, &end);
    const auto nanoseconds = end.tv_nsec + std::chrono::nanoseconds{patience}.count();
    end = {end.tv_sec + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    sem_clockwait(&rings_, CLOCK_MONOTONIC, &end);
}

}  // namespace pucksim::detail
