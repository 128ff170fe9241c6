#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

// Packs values into messages byte for byte. The sender and the receiver must be the same build of the same program.
namespace pucksim::detail {

template <class T>
requires std::is_trivially_copyable_v<T>
void pack(std::string& bytes, const T& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }

/// Packs a string or a vector.
template <class Items>
void pack_all(std::string& bytes, const Items& items) {
    pack(bytes, items.size());
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(typename Items::value_type));
}

/// `unpack` and `unpack_all` remove what they read from the front of `bytes`.
template <class T>
T unpack(std::string_view& bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
    return value;
}

template <class Items>
Items unpack_all(std::string_view& bytes) {
    Items items(unpack<std::size_t>(bytes), typename Items::value_type{});
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof items[0]));
    return items;
}

}  // namespace pucksim::detail
