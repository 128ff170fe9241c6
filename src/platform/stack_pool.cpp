#include <pucksim/platform/stack_pool.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "per_thread.hpp"
#include "valgrind.hpp"

namespace pucksim {
namespace {

// These constants are missing from the headers of some systems whose kernels support them.
constexpr int madvise_populate_read = 22;
constexpr int madvise_guard_install = 102;

constexpr std::size_t most_bytes_a_mapping = std::size_t{256} << 20;
constexpr std::size_t most_bytes_left_to_a_thread = std::size_t{256} << 20;

constexpr const char* out_of_memory =
    "there is no memory for another stack. Keep fewer pucks alive at once, choose a smaller stack_size, or raise the "
    "limit on memory (ulimit -v)";

std::size_t page_size() {
    static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return size;
}

/// The guard is as wide as -fstack-clash-protection assumes, since a frame may step over anything narrower.
std::size_t guard_size() {
#if defined(__aarch64__)
    return std::max(page_size(), std::size_t{64} << 10);
#else
    return page_size();
#endif
}

std::span<std::byte> map_for_stacks(std::size_t size) {
    void* address =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (address == MAP_FAILED) throw std::runtime_error(out_of_memory);
    madvise(address, size, MADV_NOHUGEPAGE);  // A huge page would commit whole stacks that use 4 kB each.
    return {static_cast<std::byte*>(address), size};
}

/// An emulator may report success without guarding anything. So the kernel is asked to read a guard, which must fail.
bool madvise_really_guards() {
    const std::span<std::byte> page = map_for_stacks(page_size());
    const bool guards = madvise(page.data(), page.size(), madvise_guard_install) == 0 &&
                        madvise(page.data(), page.size(), madvise_populate_read) != 0 && errno == EFAULT;
    munmap(page.data(), page.size());
    return guards;
}

/// This setting is for gdb's gcore, which loses the stacks that madvise guards.
bool environment_wants_mprotect() {
    const char* wanted = std::getenv("PUCKSIM_STACK_GUARD");
    return wanted != nullptr && wanted == std::string_view{"mprotect"};
}

void install_guard(std::byte* guard, StackGuard kind) {
    static const bool madvise_works = madvise_really_guards();
    static const bool avoid_madvise = environment_wants_mprotect();
    if (madvise_works && (kind == StackGuard::madvise || (kind == StackGuard::automatic && !avoid_madvise))) {
        if (madvise(guard, guard_size(), madvise_guard_install) == 0) return;
        if (errno == ENOMEM) throw std::runtime_error(out_of_memory);
    }
    if (kind == StackGuard::madvise)
        throw std::runtime_error(
            "StackGuard::madvise needs Linux 6.13 or later, and no emulator. Use StackGuard::automatic");
    if (mprotect(guard, guard_size(), PROT_NONE) != 0)
        throw std::runtime_error(
            "the system cannot guard another stack, because each takes two memory mappings. Raise the limit (sysctl "
            "vm.max_map_count), or use Linux 6.13 or later, whose guards take none");
}

/// Keeps valgrind from reporting accesses to the unused part of a stack.
struct UnseenByValgrind {
    UnseenByValgrind() { detail::ask_valgrind(detail::ValgrindRequest::mute_errors, 1); }
    ~UnseenByValgrind() { detail::ask_valgrind(detail::ValgrindRequest::mute_errors, -1); }
};

}  // namespace

namespace detail {

bool Stack::is_guarded_by(const void* address) const {
    return bottom != nullptr && address < bottom && address >= bottom - guard_size();
}

[[gnu::no_sanitize_address]] std::size_t Stack::deepest_use() const {
    // Pages that were never touched are skipped, since reading one would map it.
    std::vector<unsigned char> touched(size / page_size());
    if (touched.empty() || mincore(bottom, size, touched.data()) != 0) return 0;
    const auto first = std::find_if(touched.begin(), touched.end(), [](unsigned char page) { return (page & 1) != 0; });
    const std::byte* lowest = bottom + static_cast<std::size_t>(first - touched.begin()) * page_size();
    const UnseenByValgrind unseen;
    while (lowest != top() && *lowest == std::byte{0}) ++lowest;
    return static_cast<std::size_t>(top() - lowest);
}

[[gnu::no_sanitize_address]] void Stack::wipe_below(void* address) const {
    const auto whole_pages = static_cast<std::size_t>(static_cast<std::byte*>(address) - bottom) & -page_size();
    madvise(bottom, whole_pages, MADV_DONTNEED);
    const UnseenByValgrind unseen;
    for (volatile std::byte* rest = bottom + whole_pages; rest != address; ++rest) *rest = std::byte{0};
}

/// Holds the stacks of one size and one kind of guard.
class StackShelf {
public:
    StackShelf(std::size_t size, StackGuard guard) : size_(size), guard_(guard) {}
    StackShelf(const StackShelf&) = delete;
    StackShelf& operator=(const StackShelf&) = delete;
    ~StackShelf() { shrink_to(0); }

    bool holds(std::size_t size, StackGuard guard) const { return size == size_ && guard == guard_; }
    std::size_t bytes() const { return capacity_ * size_; }

    std::byte* take() {
        if (spare_.empty()) return make();
        std::byte* bottom = spare_.back();
        spare_.pop_back();
        return bottom;
    }
    void give_back(std::byte* bottom) { spare_.push_back(bottom); }

    /// The newest mappings go first, as they are the largest.
    void shrink_to(std::size_t most_bytes) {
        for (; bytes() > most_bytes; mappings_.pop_back()) {
            const std::span<std::byte> last = mappings_.back();
            std::erase_if(spare_, [&](std::byte* at) { return at >= last.data() && at < last.data() + last.size(); });
            munmap(last.data(), last.size());
            capacity_ -= last.size() / stride();
            unused_ = {};
        }
    }

private:
    std::size_t stride() const { return guard_size() + size_; }

    [[gnu::noinline]] std::byte* make() {
        if (unused_.empty()) {
            const std::size_t count =
                std::max<std::size_t>(1, std::min(capacity_ + 8, most_bytes_a_mapping / stride()));
            // The room is reserved first, so that neither recording the mapping nor giving a stack back can fail.
            mappings_.reserve(mappings_.size() + 1);
            if (spare_.capacity() < capacity_ + count) spare_.reserve(2 * (capacity_ + count));
            unused_ = mappings_.emplace_back(map_for_stacks(count * stride()));
            capacity_ += count;
        }
        install_guard(unused_.data(), guard_);
        unused_ = unused_.subspan(stride());
        return unused_.data() - size_;
    }

    std::size_t size_;
    StackGuard guard_;
    std::size_t capacity_ = 0;
    std::vector<std::byte*> spare_;
    std::span<std::byte> unused_;
    std::vector<std::span<std::byte>> mappings_;
};

}  // namespace detail

/// The stacks that the earlier pools of a thread have left behind, the latest first.
using LeftShelves = std::list<detail::StackShelf>;

StackPool::StackPool(StackGuard guard) : guard_(guard) {}

StackPool::~StackPool() {
    auto* left = detail::of_this_thread<LeftShelves>();
    if (left == nullptr) return;
    left->splice(left->begin(), shelves_);
    std::size_t room = most_bytes_left_to_a_thread;
    for (auto shelf = left->begin(); shelf != left->end();) {
        shelf->shrink_to(room);
        room -= shelf->bytes();
        shelf = shelf->bytes() == 0 ? left->erase(shelf) : std::next(shelf);
    }
}

detail::Stack StackPool::take(std::size_t size) {
    size = (size + page_size() - 1) & -page_size();
    const detail::Stack stack{shelf_for(size).take(), size};
    if (wipes_) stack.wipe_below(stack.top());
    return stack;
}

void StackPool::give_back(detail::Stack stack) { shelf_for(stack.size).give_back(stack.bottom); }

detail::StackShelf& StackPool::shelf_for(std::size_t size) {
    const auto fits = [&](const detail::StackShelf& shelf) { return shelf.holds(size, guard_); };
    if (const auto own = std::ranges::find_if(shelves_, fits); own != shelves_.end()) return *own;
    if (auto* left = detail::of_this_thread<LeftShelves>()) {
        if (const auto found = std::ranges::find_if(*left, fits); found != left->end()) {
            shelves_.splice(shelves_.end(), *left, found);
            return *found;
        }
    }
    return shelves_.emplace_back(size, guard_);
}

}  // namespace pucksim
