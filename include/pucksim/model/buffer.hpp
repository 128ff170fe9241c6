#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <pucksim/model/ring.hpp>
#include <pucksim/model/typed_store.hpp>

namespace pucksim {

/// Items that pucks put and get. They need only be movable, and none is lost to a wait that is given up: an item stays
/// with the caller until `put` succeeds, and one that was on its way to a getter goes back to its place. A callback can
/// use the calls that do not have to wait. Everything about it can be read in a condition.
template <std::move_constructible T>
class Buffer : public detail::TypedStore<T> {
public:
    Buffer(Simulation& simulation, std::string name, std::int64_t capacity = detail::ItemStore::unlimited,
           BufferOptions<T> options = {}, Site site = Site::here())
        : detail::TypedStore<T>(simulation, std::move(name), capacity, std::move(options), site) {}
    ~Buffer() override {
        this->dismiss_waiters();
        this->discard_items([this] {
            this->destroy_items(shelf_);
            while (!latest_.empty()) static_cast<void>(latest_.pop());
        });
    }

    /// Waits for room.
    template <std::convertible_to<T> Item = T>
    [[gnu::always_inline]] void put(Item&& item, Site site = Site::here()) {
        put_within(Time::never(), std::forward<Item>(item), site);
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put(Item&& item) {
        return !this->full() && put_within({}, std::forward<Item>(item), {});
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put_for(detail::Delay patience, Item&& item) {
        return put_within(patience.time(), std::forward<Item>(item), patience.site());
    }

    /// Waits for an item.
    [[gnu::always_inline]] std::remove_const_t<T> get(Site site = Site::here()) {
        if constexpr (suits_ring) {
            if (may_get_quickly()) [[likely]] {
                detail::scheduler_of(this->simulation()).pass(site);
                return get_quickly();
            }
        }
        return this->fetch(shelf(), {}, site);
    }
    std::optional<T> try_get() {
        if constexpr (suits_ring)
            if (may_get_quickly()) return get_quickly();
        return this->fetch_now(shelf(), {});
    }
    std::optional<T> try_get_for(detail::Delay patience) {
        if constexpr (suits_ring) {
            if (may_get_quickly()) {
                this->simulation().begin_wait(patience.site(), patience.time());
                return get_quickly();
            }
        }
        return this->fetch_for(patience, shelf(), {});
    }

    /// The first item that passes `test`, which sees each item once. Waiting for one holds up nobody else.
    T get(std::predicate<const T&> auto test, Site site = Site::here()) {
        return this->fetch(shelf(), this->filter_of(test), site);
    }
    std::optional<T> try_get(std::predicate<const T&> auto test) {
        return this->fetch_now(shelf(), this->filter_of(test));
    }
    std::optional<T> try_get_for(detail::Delay patience, std::predicate<const T&> auto test) {
        return this->fetch_for(patience, shelf(), this->filter_of(test));
    }

    /// Gathers items as they come, until it has `count`.
    std::vector<T> get_batch(std::int64_t count, Site site = Site::here()) {
        return get_batch_for({Time::never(), site}, count);
    }
    /// Has fewer, or none, if the patience ran out.
    std::vector<T> get_batch_for(detail::Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf(), count, true);
    }
    /// All or nothing: empty if the patience ran out, and what it had gathered goes back.
    [[nodiscard]] std::vector<T> try_get_batch_for(detail::Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf(), count, false);
    }

    /// The item that `get` would give, or null. It stays where it is until it is got.
    const T* peek() const {
        const detail::Shelf& all = const_cast<Buffer&>(*this).shelf();  // Shelving changes nothing that can be seen.
        return this->read(all.items.empty()) ? nullptr : &this->item_in(all.items.front());
    }

private:
    /// A ring moves its items, and by way of the puck's stack.
    static constexpr bool suits_ring =
        std::is_nothrow_move_constructible_v<T> && !std::is_const_v<T> && sizeof(T) <= 256;

    /// With every item on it.
    detail::Shelf& shelf() {
        if constexpr (suits_ring)
            if (!latest_.empty()) this->shelve(latest_, shelf_);
        return shelf_;
    }

    template <class Item>
    [[gnu::always_inline]] bool put_within(Time patience, Item&& item, Site site) {
        if constexpr (suits_ring) {
            if (!detail::rarely(latest_.full()) && this->may_put_quietly(shelf_)) [[likely]]
                return put_quickly(std::forward<Item>(item));
        }
        return put_slowly(patience, std::forward<Item>(item), site);
    }
    template <class Item>
    [[gnu::always_inline]] bool put_quickly(Item&& item) {
        [[maybe_unused]] const auto handover = this->to_nobody();
        latest_.push(std::forward<Item>(item));
        this->count_put_at_once();
        return true;
    }
    template <class Item>
    [[gnu::noinline]] bool put_slowly(Time patience, Item&& item, Site site) {
        if constexpr (suits_ring) {
            if (this->may_put_quietly(shelf_) && this->is_first_in()) {
                [[maybe_unused]] const auto handover = this->to_nobody();
                latest_.grow();
                return put_quickly(std::forward<Item>(item));
            }
        }
        return this->store(
            std::forward<Item>(item), [this]() -> detail::Shelf& { return shelf(); }, patience, site);
    }

    [[gnu::always_inline]] bool may_get_quickly() {
        return !detail::rarely(latest_.empty()) && !detail::rarely(!shelf_.items.empty()) && this->is_quiet();
    }
    [[gnu::always_inline]] T get_quickly() {
        T item = latest_.pop();
        this->count_get_at_once();
        return item;
    }

    detail::Shelf shelf_;
    /// Items behind those on the shelf. While nobody waits, watches or chooses, they need no place in a list.
    detail::Ring<std::conditional_t<suits_ring, T, char>> latest_;
};

}  // namespace pucksim
