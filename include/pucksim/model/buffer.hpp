#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <pucksim/model/detail/typed_store.hpp>

namespace pucksim {

/// A store of items that pucks put and get. Items need only be movable. No item is lost when a wait is given up: an
/// item stays with the caller until `put` succeeds, and an item that was on its way to a getter goes back to its place.
/// A callback can use the calls that do not wait. Conditions can read all of a buffer's state.
template <std::move_constructible T>
class Buffer : public detail::TypedStore<T> {
public:
    Buffer(Simulation& simulation, std::string name, std::int64_t places = detail::ItemStore::unlimited,
           BufferOptions<T> options = {}, Site site = Site::here())
        : detail::TypedStore<T>(simulation, std::move(name), places, std::move(options), site) {}
    ~Buffer() override {
        this->dismiss_waiters();
        this->discard_items([this] { this->destroy_items(shelf_); });  // In their order.
    }

    /// Adds an item, and first waits for room if the buffer is full.
    template <std::convertible_to<T> Item = T>
    [[gnu::always_inline]] void put(Item&& item, Site site = Site::here()) {
        this->store(std::forward<Item>(item), shelf_, Time::never(), site);
    }
    /// Returns false at once if the buffer is full.
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put(Item&& item) {
        return !this->full() && this->store(std::forward<Item>(item), shelf_, {}, {});
    }
    /// Returns false if there is no room within `patience`.
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put_for(Delay patience, Item&& item) {
        return this->store(std::forward<Item>(item), shelf_, patience.time(), patience.site());
    }

    /// Takes the next item, and first waits for one if the buffer is empty.
    [[gnu::always_inline]] std::remove_const_t<T> get(Site site = Site::here()) {
        return this->fetch(shelf_, {}, site);
    }
    /// These return nothing if there is no item now, or none within `patience`.
    std::optional<T> try_get() { return this->fetch_now(shelf_, {}); }
    std::optional<T> try_get_for(Delay patience) { return this->fetch_for(patience, shelf_, {}); }

    /// Takes the first item that passes `test`, which sees each item once. A puck that waits for such an item does not
    /// hold up other getters.
    T get(std::predicate<const T&> auto test, Site site = Site::here()) {
        return this->fetch(shelf_, this->filter_of(test), site);
    }
    std::optional<T> try_get(std::predicate<const T&> auto test) {
        return this->fetch_now(shelf_, this->filter_of(test));
    }
    std::optional<T> try_get_for(Delay patience, std::predicate<const T&> auto test) {
        return this->fetch_for(patience, shelf_, this->filter_of(test));
    }

    /// Gathers items as they come, until it has `count`.
    std::vector<T> get_batch(std::int64_t count, Site site = Site::here()) {
        return get_batch_for({Time::never(), site}, count);
    }
    /// Returns fewer items, or none, if the patience runs out.
    std::vector<T> get_batch_for(Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf_, count, true);
    }
    /// Returns all `count` items or none. If the patience runs out, the items gathered so far go back.
    [[nodiscard]] std::vector<T> try_get_batch_for(Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf_, count, false);
    }

    /// The item that `get` would give, or null. It stays where it is until it is got.
    const T* peek() const { return this->read(shelf_.items.empty()) ? nullptr : &this->item_in(shelf_.items.front()); }

    /// The items inside, counting those gathered for a batch that is not complete.
    using detail::ItemStore::capacity;
    using detail::ItemStore::empty;
    using detail::ItemStore::full;
    using detail::ItemStore::size;
    /// How many pucks are waiting to get and to put, and statistics of their waits.
    using detail::ItemStore::waiting;
    using detail::ItemStore::waiting_to_put;
    using detail::ItemStore::waits;
    using detail::ItemStore::waits_to_put;
    /// `puts() == gets() + size()` always, since the items inside at a reset of the statistics count as put.
    using detail::ItemStore::gets;
    using detail::ItemStore::puts;
    /// Statistics of the size, weighted by time.
    using detail::ItemStore::sizes;

private:
    detail::Shelf shelf_;
};

}  // namespace pucksim
