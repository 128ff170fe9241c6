#pragma once

#include <cmath>
#include <concepts>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <pucksim/model/item_store.hpp>

namespace pucksim {

enum class ItemOrder { first_in, last_in };

template <class T>
struct BufferOptions {
    ItemOrder order = ItemOrder::first_in;
    /// If given, items with a lower key come out first, and equal keys in `order`.
    std::function<double(const T&)> key{};
    /// Of the pucks that wait to get or to put.
    Discipline discipline{};
};

namespace detail {

template <class T>
class TypedStore : public ItemStore {
protected:
    struct Slot : Ranked {
        std::optional<T> item;
    };

    TypedStore(Simulation& simulation, std::string name, std::int64_t capacity, BufferOptions<T> options, Site site)
        : ItemStore(simulation, std::move(name), capacity, options.discipline, site),
          key_(std::move(options.key)),
          order_step_(options.order == ItemOrder::first_in ? 1 : -1),
          first_in_(!key_ && order_step_ == 1) {}

    /// `item` is moved from only once there is room for it.
    template <class Item, class FindShelf>
    [[gnu::always_inline]] bool store(Item&& item, FindShelf shelf, Time patience, Site site) {
        if (!has_room()) [[unlikely]] {
            if (!wait_for_room(patience, site)) return false;
            pack(std::forward<Item>(item), shelf, true);
            return true;
        }
        quickly_if_quiet(
            [ this, &item, shelf ]() __attribute__((always_inline)) {
                take_room();
                pack(std::forward<Item>(item), shelf, false);
            },
            first_in_);
        return true;
    }

    [[gnu::always_inline]] T fetch(Shelf& shelf, ItemFilter filter, Site site) {
        simulation().begin_wait(site);
        if (filter.test == nullptr && !rarely(shelf.items.empty()))
            return quickly_if_quiet(
                [ this, &shelf ]() __attribute__((always_inline)) { return unpack(take(shelf, shelf.items.front())); });
        Getter getter{*this, shelf, 1, filter, false};
        if (getter.must_wait()) getter.block_until_granted();
        return unpack(getter.collect());
    }
    std::optional<T> fetch_for(Delay patience, Shelf& shelf, ItemFilter filter) {
        simulation().begin_wait(patience.site(), patience.time());
        Getter getter{*this, shelf, 1, filter, false};
        if (getter.must_wait() && !getter.block_for(patience.time())) return std::nullopt;
        return unpack(getter.collect());
    }
    std::optional<T> fetch_now(Shelf& shelf, ItemFilter filter) {
        for (Ranked& slot : shelf.items)
            if (filter.test == nullptr || filter.call(filter.test, slot)) return unpack(take(shelf, slot));
        return std::nullopt;
    }
    std::vector<T> fetch_batch(Delay patience, Shelf& shelf, std::int64_t count) {
        simulation().begin_wait(patience.site(), patience.time());
        check_batch(count, patience.site());
        Getter getter{*this, shelf, count, {}, true};
        if (getter.must_wait()) getter.block_for(patience.time());
        std::vector<T> batch;
        while (getter.has_items()) batch.push_back(unpack(getter.collect()));
        return batch;
    }

    template <class Test>
    static ItemFilter filter_of(Test& test) {
        return {&test,
                [](void* erased, const Ranked& slot) -> bool { return (*static_cast<Test*>(erased))(item_in(slot)); }};
    }
    static const T& item_in(const Ranked& slot) { return *static_cast<const Slot&>(slot).item; }

private:
    template <class Item, class FindShelf>
    [[gnu::always_inline]] void pack(Item&& item, FindShelf shelf, bool waited) {
        Slot& slot = slots_.take();
        try {
            slot.item.emplace(std::forward<Item>(item));
            slot.rank = first_in_ || !key_ ? 0 : rank_by_key(*slot.item);
        } catch (...) {
            slot.item.reset();
            slots_.give_back(slot);
            free_room();
            throw;
        }
        slot.order = order_ += order_step_;
        stock(shelf(), slot, waited, first_in_);
    }
    [[gnu::always_inline]] T unpack(Ranked& taken) {
        auto& slot = static_cast<Slot&>(taken);
        T item = std::move(*slot.item);
        slot.item.reset();
        slots_.give_back(slot);
        return item;
    }
    [[gnu::noinline]] std::int64_t rank_by_key(const T& item) const {
        const double key = key_(item);
        if (std::isnan(key)) reject("an item's key is NaN", Element::site());
        return Ranked::rank_of(key);
    }

    Pool<Slot> slots_;
    std::function<double(const T&)> key_;
    std::int64_t order_ = 0;
    std::int64_t order_step_;
    bool first_in_;
};

}  // namespace detail

/// Items that pucks put and get. They need only be movable, and none is lost to a wait that is given up: an item stays
/// with the caller until `put` succeeds, and one that was on its way to a getter goes back to its place. A callback can
/// use the calls that do not have to wait. Everything about it can be read in a condition.
template <std::move_constructible T>
class Buffer : public detail::TypedStore<T> {
public:
    Buffer(Simulation& simulation, std::string name, std::int64_t capacity = detail::ItemStore::unlimited,
           BufferOptions<T> options = {}, Site site = Site::here())
        : detail::TypedStore<T>(simulation, std::move(name), capacity, std::move(options), site) {}
    ~Buffer() override { this->dismiss_waiters(); }

    /// Waits for room.
    template <std::convertible_to<T> Item = T>
    [[gnu::always_inline]] void put(Item&& item, Site site = Site::here()) {
        this->store(std::forward<Item>(item), shelf(), Time::never(), site);
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put(Item&& item) {
        return !this->full() && this->store(std::forward<Item>(item), shelf(), {}, {});
    }
    template <std::convertible_to<T> Item = T>
    [[nodiscard]] bool try_put_for(detail::Delay patience, Item&& item) {
        return this->store(std::forward<Item>(item), shelf(), patience.time(), patience.site());
    }

    /// Waits for an item.
    [[gnu::always_inline]] T get(Site site = Site::here()) { return this->fetch(shelf_, {}, site); }
    std::optional<T> try_get() { return this->fetch_now(shelf_, {}); }
    std::optional<T> try_get_for(detail::Delay patience) { return this->fetch_for(patience, shelf_, {}); }

    /// The first item that passes `test`, which sees each item once. Waiting for one holds up nobody else.
    T get(std::predicate<const T&> auto test, Site site = Site::here()) {
        return this->fetch(shelf_, this->filter_of(test), site);
    }
    std::optional<T> try_get(std::predicate<const T&> auto test) {
        return this->fetch_now(shelf_, this->filter_of(test));
    }
    std::optional<T> try_get_for(detail::Delay patience, std::predicate<const T&> auto test) {
        return this->fetch_for(patience, shelf_, this->filter_of(test));
    }

    /// Gathers items as they come, until it has `count`.
    std::vector<T> get_batch(std::int64_t count, Site site = Site::here()) {
        return get_batch_for({Time::never(), site}, count);
    }
    /// Has fewer, or none, if the patience ran out.
    std::vector<T> get_batch_for(detail::Delay patience, std::int64_t count) {
        return this->fetch_batch(patience, shelf_, count);
    }

    /// The item that `get` would give, or null.
    const T* peek() const { return this->read(shelf_.items.empty()) ? nullptr : &this->item_in(shelf_.items.front()); }

private:
    auto shelf() {
        return [this]() -> detail::Shelf& { return shelf_; };
    }

    detail::Shelf shelf_;
};

}  // namespace pucksim
