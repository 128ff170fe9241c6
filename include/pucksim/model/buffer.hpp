#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <pucksim/model/detail/typed_store.hpp>

namespace pucksim {

/// Items that pucks put and get. They need only be movable, and none is lost to a wait that is given up: an item stays
/// with the caller until `put` succeeds, and one that was on its way to a getter goes back to its place. A callback can
/// use the calls that do not have to wait. Everything about it can be read in a condition.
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

    /// Waits for room.
    template <std::convertible_to<T> Item = T>
    [[gnu::always_inline]] void put(Item&& item, Site site = Site::here()) {
        this->store(std::forward<Item>(item), shelf_, Time::never(), site);
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put(Item&& item) {
        return !this->full() && this->store(std::forward<Item>(item), shelf_, {}, {});
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put_for(Delay patience, Item&& item) {
        return this->store(std::forward<Item>(item), shelf_, patience.time(), patience.site());
    }

    /// Waits for an item.
    [[gnu::always_inline]] std::remove_const_t<T> get(Site site = Site::here()) {
        return this->fetch(shelf_, {}, site);
    }
    std::optional<T> try_get() { return this->fetch_now(shelf_, {}); }
    std::optional<T> try_get_for(Delay patience) { return this->fetch_for(patience, shelf_, {}); }

    /// The first item that passes `test`, which sees each item once. Waiting for one holds up nobody else.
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
    /// Has fewer, or none, if the patience ran out.
    std::vector<T> get_batch_for(Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf_, count, true);
    }
    /// All or nothing: empty if the patience ran out, and what it had gathered goes back.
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
    /// How many pucks wait to get and to put, and for how long they have.
    using detail::ItemStore::waiting;
    using detail::ItemStore::waiting_to_put;
    using detail::ItemStore::waits;
    using detail::ItemStore::waits_to_put;
    /// `puts() == gets() + size()` always, since the items inside at a reset of the statistics count as put.
    using detail::ItemStore::gets;
    using detail::ItemStore::puts;
    /// The size, weighted by time.
    using detail::ItemStore::sizes;

private:
    detail::Shelf shelf_;
};

}  // namespace pucksim
