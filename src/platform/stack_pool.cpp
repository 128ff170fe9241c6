#include <pucksim/platform/stack_pool.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace pucksim {
namespace {

constexpr int madvise_guard_install = 102;  // Not in the headers of every system whose kernel has it.
constexpr std::size_t most_bytes_a_mapping = std::size_t{256} << 20;

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

constexpr const char* out_of_memory =
    "there is no memory for another stack. Keep fewer pucks alive at once, choose a smaller stack_size, or raise the "
    "limit on memory (ulimit -v)";

}  // namespace

bool detail::Stack::is_guarded_by(const void* address) const {
    return bottom != nullptr && address < bottom && address >= bottom - page_size();
}

[[gnu::no_sanitize_address]] std::size_t detail::Stack::deepest_use() const {
    // Pages that were never touched are skipped, since reading one would map it.
    std::vector<unsigned char> touched(size / page_size());
    if (touched.empty() || mincore(bottom, size, touched.data()) != 0) return 0;
    const auto first = std::find_if(touched.begin(), touched.end(), [](unsigned char page) { return (page & 1) != 0; });
    const std::byte* lowest = bottom + static_cast<std::size_t>(first - touched.begin()) * page_size();
    while (lowest != top() && *lowest == std::byte{0}) ++lowest;
    return static_cast<std::size_t>(top() - lowest);
}

StackPool::~StackPool() {
    for (const Mapping& mapping : mappings_) munmap(mapping.address, mapping.size);
}

detail::Stack StackPool::take(std::size_t size) {
    const std::size_t page = page_size();
    size = (size + page - 1) / page * page;
    Shelf& shelf = shelves_[size];
    if (!shelf.spare.empty()) {
        const detail::Stack stack = shelf.spare.back();
        shelf.spare.pop_back();
        return stack;
    }
    if (shelf.unused_count == 0) map_more(shelf, size + page);
    install_guard(shelf.unused);
    const detail::Stack stack{shelf.unused + page, size};
    shelf.unused = stack.top();
    --shelf.unused_count;
    ++shelf.made;
    return stack;
}

void StackPool::give_back(detail::Stack stack) { shelves_[stack.size].spare.push_back(stack); }

void StackPool::map_more(Shelf& shelf, std::size_t stride) {
    // For gdb's gcore, which loses the stacks that madvise guards.
    const char* wanted = guard_ == StackGuard::automatic ? std::getenv("PUCKSIM_STACK_GUARD") : nullptr;
    if (wanted != nullptr && wanted == std::string_view{"mprotect"}) guard_ = StackGuard::mprotect;
    const std::size_t count = std::max<std::size_t>(1, std::min(shelf.made + 8, most_bytes_a_mapping / stride));
    // Reserved first, so that neither recording the mapping nor giving a stack back can fail.
    mappings_.reserve(mappings_.size() + 1);
    if (shelf.spare.capacity() < shelf.made + count) shelf.spare.reserve(2 * (shelf.made + count));
    void* address = mmap(nullptr, count * stride, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (address == MAP_FAILED) throw std::runtime_error(out_of_memory);
    mappings_.push_back({address, count * stride});
    madvise(address, count * stride, MADV_NOHUGEPAGE);  // A huge page would commit whole stacks that use 4 kB each.
    shelf.unused = static_cast<std::byte*>(address);
    shelf.unused_count = count;
}

void StackPool::install_guard(std::byte* page) {
    if (guard_ != StackGuard::mprotect) {
        if (madvise(page, page_size(), madvise_guard_install) == 0) return;
        if (errno == ENOMEM) throw std::runtime_error(out_of_memory);
        if (guard_ == StackGuard::madvise)
            throw std::runtime_error("StackGuard::madvise needs Linux 6.13 or later. Use StackGuard::automatic");
        guard_ = StackGuard::mprotect;
    }
    if (mprotect(page, page_size(), PROT_NONE) != 0)
        throw std::runtime_error(
            "the system cannot guard another stack, because each takes two memory mappings. Raise the limit (sysctl "
            "vm.max_map_count), or use Linux 6.13 or later, whose guards take none");
}

}  // namespace pucksim
