#pragma once

#include <bit>
#include <limits>
#include <vector>

#include <pucksim/experiment/results.hpp>

namespace pucksim::detail {

using NameList = std::vector<MetricName>;

/// A hash table of the positions of names in a list. A large model has millions of names, for which std::unordered_map
/// would take longer than the runs do.
class NameIndex {
public:
    static constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

    explicit NameIndex(const NameList& names) : names_(&names), slots_(std::bit_ceil(2 * names.size() + 1)) {
        for (std::uint32_t i = 0; i < names.size(); ++i) {
            const std::uint32_t hash = hash_of(names[i].name);
            Slot& slot = slots_[slot_for(names[i].name, hash)];
            if (slot.position == nowhere)
                slot = {hash, i};
            else
                has_repeats_ = true;
        }
    }

    const NameList& names() const { return *names_; }
    bool has_repeats() const { return has_repeats_; }
    std::uint32_t position_of(std::string_view name) const { return slots_[slot_for(name, hash_of(name))].position; }

private:
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t position = nowhere;
    };

    static std::uint32_t hash_of(std::string_view name) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
    }
    std::size_t slot_for(std::string_view name, std::uint32_t hash) const {
        for (std::size_t next = hash;; ++next) {
            const std::size_t at = next & (slots_.size() - 1);
            const Slot& slot = slots_[at];
            if (slot.position == nowhere || (slot.hash == hash && names()[slot.position].name == name)) return at;
        }
    }

    const NameList* names_;
    std::vector<Slot> slots_;
    bool has_repeats_ = false;
};

}  // namespace pucksim::detail
