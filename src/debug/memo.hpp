#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>

#include <pucksim/kernel/error.hpp>

namespace pucksim::detail {

/// A small direct-mapped cache, so that an observer need not work out the same value for every event.
template <class Value, class... Key>
class Memo {
public:
    /// Returns the value for `key`. If the slot for `hash` has another key, `make` is first called to overwrite its
    /// value. The reference is valid until the next call.
    template <class Make, class... Parts>
    const Value& get(std::uint64_t hash, const std::tuple<Parts...>& key, const Make& make) {
        Slot& slot = slots_[hash * 0x9e3779b97f4a7c15 >> (64 - slot_bits)];
        if (!slot.is_filled || slot.key != key) [[unlikely]] {
            slot.is_filled = false;
            make(slot.value);
            slot.key = key;
            slot.is_filled = true;
        }
        return slot.value;
    }

private:
    static constexpr int slot_bits = 10;

    struct Slot {
        bool is_filled = false;
        std::tuple<Key...> key;
        Value value{};
    };

    std::array<Slot, 1 << slot_bits> slots_;
};

inline std::uint64_t hash_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

template <class Value>
class MemoBySite {
public:
    template <class Make>
    const Value& get(Site site, const Make& make) {
        return memo_.get(hash_of(site.file) + static_cast<std::uint64_t>(site.line), std::tuple{site.file, site.line},
                         make);
    }

private:
    Memo<Value, const char*, long> memo_;
};

}  // namespace pucksim::detail
