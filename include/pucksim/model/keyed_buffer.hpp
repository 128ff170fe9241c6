#pragma once

#include <map>
#include <memory>

#include <pucksim/model/detail/typed_store.hpp>

namespace pucksim {

/// A Buffer in which each item is put and got under a key, such as the number of an order, in O(log n).
template <std::totally_ordered Key, std::move_constructible T>
class KeyedBuffer : public detail::TypedStore<T> {
public:
    KeyedBuffer(Simulation& simulation, std::string name, std::int64_t capacity = detail::ItemStore::unlimited,
                BufferOptions<T> options = {}, Site site = Site::here())
        : detail::TypedStore<T>(simulation, std::move(name), capacity, std::move(options), site) {}
    ~KeyedBuffer() override { this->dismiss_waiters(); }

    template <std::convertible_to<T> Item = T>
    void put(Key key, Item&& item, Site site = Site::here()) {
        this->store(std::forward<Item>(item), Visit{shelves_, key}.shelf(), Time::never(), site);
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put(Key key, Item&& item) {
        return !this->full() && this->store(std::forward<Item>(item), Visit{shelves_, key}.shelf(), {}, {});
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put_for(Delay patience, Key key, Item&& item) {
        return this->store(std::forward<Item>(item), Visit{shelves_, key}.shelf(), patience.time(), patience.site());
    }

    T get(const Key& key, Site site = Site::here()) { return this->fetch(Visit{shelves_, key}.shelf(), {}, site); }
    std::optional<T> try_get(const Key& key) { return this->fetch_now(Visit{shelves_, key}.shelf(), {}); }
    std::optional<T> try_get_for(Delay patience, const Key& key) {
        return this->fetch_for(patience, Visit{shelves_, key}.shelf(), {});
    }
    /// Gathers `count` items of one key, such as the parts of a kit.
    std::vector<T> get_batch(const Key& key, std::int64_t count, Site site = Site::here()) {
        return get_batch_for({Time::never(), site}, key, count);
    }
    /// Returns fewer items, or none, if the patience runs out.
    std::vector<T> get_batch_for(Delay patience, const Key& key, std::int64_t count) {
        return this->fetch_batch(patience, Visit{shelves_, key}.shelf(), count, true);
    }
    /// Returns all `count` items or none. If the patience runs out, the items gathered so far go back.
    [[nodiscard]] std::vector<T> try_get_batch_for(Delay patience, const Key& key, std::int64_t count) {
        return this->fetch_batch(patience, Visit{shelves_, key}.shelf(), count, false);
    }

private:
    struct VisitedShelf : detail::Shelf {
        std::int64_t visitors = 0;
    };
    using Shelves = std::map<Key, VisitedShelf>;

    /// Keeps a key's shelf for the length of a call, and removes it if that leaves it unused.
    class Visit {
    public:
        Visit(std::shared_ptr<Shelves> shelves, const Key& key)
            : shelves_(std::move(shelves)), entry_(shelves_->try_emplace(key).first) {
            ++entry_->second.visitors;
        }
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit() {
            if (--entry_->second.visitors == 0 && entry_->second.items.empty()) shelves_->erase(entry_);
        }
        detail::Shelf& shelf() const { return entry_->second; }

    private:
        std::shared_ptr<Shelves> shelves_;
        typename Shelves::iterator entry_;
    };

    // Shared with the calls in progress, whose pucks may be unwound after the buffer is destroyed.
    std::shared_ptr<Shelves> shelves_ = std::make_shared<Shelves>();
};

}  // namespace pucksim
