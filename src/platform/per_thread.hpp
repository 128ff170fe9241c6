#pragma once

namespace pucksim::detail {

/// Returns this thread's T, or null once the end of the thread has destroyed it. The destructors of static objects run
/// later than that, and may still call this.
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
