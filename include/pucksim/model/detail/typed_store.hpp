#pragma once

#include <cmath>
#include <concepts>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <pucksim/model/buffer_options.hpp>
#include <pucksim/model/detail/item_store.hpp>

namespace pucksim::detail {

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
          is_sorted_(key_ || order_step_ < 0) {}

    ~TypedStore() override {
        discard_items([this] { slots_.each([](Slot& slot) { slot.item.reset(); }); });
    }

    /// `item` is moved from only once there is room for it.
    template <class Item>
    [[gnu::always_inline]] bool store(Item&& item, Shelf& shelf, Time patience, Site site) {
        if constexpr (std::is_nothrow_constructible_v<T, Item>) {
            if (!rarely(is_sorted_) && may_put_quietly(shelf)) {
                [[maybe_unused]] const auto handover = handover_to_nobody<T>();
                Slot& slot = slots_.take();
                slot.item.emplace(std::forward<Item>(item));
                slot.rank = 0;
                slot.order = ++order_;
                shelf.items.append(slot);
                count_put_at_once();
                return true;
            }
        }
        return store_with_checks(std::forward<Item>(item), shelf, patience, site);
    }
    template <class Item>
    [[gnu::noinline]] bool store_with_checks(Item&& item, Shelf& shelf, Time patience, Site site) {
        const bool waits = !has_room();
        if (waits && !wait_for_room(patience, site)) return false;
        if (!waits) take_room();
        pack(std::forward<Item>(item), shelf, waits);
        return true;
    }

    [[gnu::always_inline]] std::remove_const_t<T> fetch(Shelf& shelf, ItemFilter filter, Site site) {
        simulation().begin_wait(site);
        if (filter.test == nullptr && !rarely(shelf.items.empty())) return unpack(take(shelf, shelf.items.front()));
        Getter getter{*this, shelf, 1, filter, false};
        if (getter.must_wait()) getter.block_until_granted();
        return unpack(getter.collect());
    }
    std::optional<T> fetch_for(Delay patience, Shelf& shelf, ItemFilter filter) {
        simulation().begin_wait(patience.site(), patience.time());
        if (filter.test == nullptr && !shelf.items.empty()) return unpack(take(shelf, shelf.items.front()));
        Getter getter{*this, shelf, 1, filter, false};
        if (getter.must_wait() && !getter.block_for(patience.time())) return std::nullopt;
        return unpack(getter.collect());
    }
    std::optional<T> fetch_now(Shelf& shelf, ItemFilter filter) {
        for (Ranked& slot : shelf.items)
            if (filter.test == nullptr || filter.call(filter.test, slot)) return unpack(take(shelf, slot));
        return std::nullopt;
    }
    std::vector<T> fetch_batch(Delay patience, Shelf& shelf, std::int64_t count, bool part_will_do) {
        simulation().begin_wait(patience.site(), patience.time());
        check_batch(count, patience.site());
        Getter getter{*this, shelf, count, {}, part_will_do};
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

    static void destroy_items(Shelf& shelf) {
        for (Ranked& slot : shelf.items) static_cast<Slot&>(slot).item.reset();
    }

private:
    template <class Item>
    void pack(Item&& item, Shelf& shelf, bool waited) {
        Slot& slot = slots_.take();
        try {
            [[maybe_unused]] const auto handover = handover_to_nobody<T>();
            slot.item.emplace(std::forward<Item>(item));
            slot.rank = key_ ? rank_by_key(*slot.item) : 0;
        } catch (...) {
            slot.item.reset();
            slots_.give_back(slot);
            free_room();
            throw;
        }
        slot.order = order_ += order_step_;
        stock(shelf, slot, waited);
    }
    [[gnu::always_inline]] std::remove_const_t<T> unpack(Ranked& taken) {
        auto& slot = static_cast<Slot&>(taken);
        auto item = std::move(*slot.item);
        slot.item.reset();
        slots_.give_back(slot);
        return item;
    }
    std::int64_t rank_by_key(const T& item) const {
        const double key = key_(item);
        if (std::isnan(key)) reject("an item's key is NaN", Element::site());
        return Ranked::rank_of(key);
    }

    Pool<Slot> slots_;
    std::function<double(const T&)> key_;
    std::int64_t order_ = 0;
    std::int64_t order_step_;
    bool is_sorted_;
};

}  // namespace pucksim::detail
