#pragma once

namespace pucksim::detail {

/// This thread's T, or null once the end of the thread has destroyed it. Static objects are destroyed later than that.
template <class T>
T* of_this_thread() {
    static constinit thread_local bool is_gone = false;
    struct Owner {
        T object;
        ~Owner() { is_gone = true; }
    };
    if (is_gone) return nullptr;
    thread_local Owner owner;
    return &owner.object;
}

}  // namespace pucksim::detail
