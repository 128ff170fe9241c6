// The scheduler's two ordered structures, against std::multimap, which also keeps equal keys in order of insertion.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <random>
#include <vector>

#include <pucksim/kernel/detail/future_events.hpp>

using namespace pucksim;
using detail::Event;

namespace {

template <class Key, class Node>
struct Reference {
    explicit Reference(std::uint64_t seed, std::size_t most = 400) : random(seed), nodes(most) {
        for (Node& node : nodes) spare.push_back(&node);
    }
    /// Steers the size up and down through the whole range, with long spells at a few nodes.
    bool should_grow(int step) {
        constexpr std::size_t targets[] = {3, 30, 8, 300, 0, 24, 12};
        return !spare.empty() && random() % 10 < (ordered.size() < targets[step / 700 % 7] ? 8U : 2U);
    }
    Node& add(Key key) {
        Node* node = spare.back();
        spare.pop_back();
        return *ordered.emplace(key, node)->second;
    }
    Node& take(std::size_t position) {
        const auto entry = std::next(ordered.begin(), static_cast<std::ptrdiff_t>(position));
        spare.push_back(entry->second);
        ordered.erase(entry);
        return *spare.back();
    }
    std::vector<Node*> in_order() const {
        std::vector<Node*> list;
        for (const auto& entry : ordered) list.push_back(entry.second);
        return list;
    }

    std::mt19937_64 random;
    std::vector<Node> nodes;
    std::vector<Node*> spare;
    std::multimap<Key, Node*> ordered;
};

}  // namespace

TEST_CASE("future events come out by time, then by order of scheduling") {
    for (const unsigned widest_delay_bits : {1U, 3U, 7U, 8U, 9U, 10U, 13U, 32U, 52U}) {
        CAPTURE(widest_delay_bits);
        Reference<std::int64_t, Event> reference{widest_delay_bits};
        auto& random = reference.random;
        const auto future = std::make_unique<detail::FutureEvents>();
        std::int64_t now = 0;
        int changes_of_form = 0;
        const auto later = [&] {
            const std::uint64_t range = std::uint64_t{2} << random() % widest_delay_bits;
            return now + 1 + static_cast<std::int64_t>(random() % range);
        };
        for (int step = 0; step < 10'000; ++step) {
            const bool had_many = future->has_many();
            const std::int64_t time = later();
            if (reference.should_grow(step)) {
                future->insert(reference.add(time), time);
            } else if (!reference.ordered.empty() && random() % 3 == 0) {
                future->remove(reference.take(random() % reference.ordered.size()));
            } else if (future->few.size() > 0 && !future->few.earliest_is_close_to_another() &&
                       time > future->few.earliest().rank) {
                now = reference.ordered.begin()->first;
                Event* expected = &reference.take(0);
                REQUIRE(&future->few.earliest() == expected);
                Event& added = reference.add(time);
                added.rank = time;
                future->few.replace_earliest(added);
            } else {
                now = reference.ordered.empty() ? time : std::min(time, reference.ordered.begin()->first);
                detail::Link* due = future->take_earliest(time, [](Event&) {});
                for (; now < time && reference.ordered.contains(now); due = due->next)
                    REQUIRE(due == &reference.take(0));
                REQUIRE(due == nullptr);
                // As the scheduler does when the clock stops at a limit.
                if (now == time) due = future->take_earliest(time + 1, [](Event&) {});
                for (; reference.ordered.contains(now); due = due->next) REQUIRE(due == &reference.take(0));
                REQUIRE(due == nullptr);
            }
            changes_of_form += future->has_many() != had_many;
            REQUIRE(future->empty() == reference.ordered.empty());
            if (step % 100 == 0) REQUIRE((future->in_order() == reference.in_order()));
        }
        CHECK(changes_of_form >= 4);
    }
}

TEST_CASE("so many future events that they point ahead still come out in order, though some are gone") {
    Reference<std::int64_t, Event> reference{1, 6000};
    const auto future = std::make_unique<detail::FutureEvents>();
    for (int step = 0; step < 6000; ++step) {
        const auto time = static_cast<std::int64_t>(1 + reference.random() % 100'000);
        future->insert(reference.add(time), time);
        if (step % 5 == 0) future->remove(reference.take(reference.ordered.size() > 9 ? 9 : 0));
    }
    while (detail::Link* due = future->take_earliest(detail::FutureEvents::never, [](Event&) {}))
        for (; due != nullptr; due = due->next) REQUIRE(due == &reference.take(0));
    CHECK(reference.ordered.empty());
}

TEST_CASE("a ranked list sorts by rank, then order, then insertion") {
    for (const std::uint64_t ranks : {1U, 2U, 10U, 1000U}) {
        CAPTURE(ranks);
        Reference<std::pair<std::int64_t, std::int64_t>, Ranked> reference{ranks};
        auto& random = reference.random;
        RankedList<Ranked> list;
        for (int step = 0; step < 5000; ++step) {
            if (reference.should_grow(step)) {
                const auto rank = static_cast<std::int64_t>(random() % ranks) - 1;
                const std::int64_t order = step * (static_cast<std::int64_t>(random() % 3) - 1);
                Ranked& node = reference.add({rank, order});
                node.rank = rank;
                node.order = order;
                list.insert(node);
            } else if (!reference.ordered.empty()) {
                list.remove(reference.take(random() % 2 == 0 ? 0 : random() % reference.ordered.size()));
            }
            if (step % 10 != 0) continue;
            std::vector<Ranked*> listed;
            for (Ranked& node : list) listed.push_back(&node);
            REQUIRE((listed == reference.in_order()));
        }
    }
}

TEST_CASE("ranks sort as the numbers that they stand for") {
    const std::vector keys{-HUGE_VAL, -2.5, -1e-300, 0.0, 1e-300, 1.0, 2.5, HUGE_VAL};
    for (std::size_t i = 1; i < keys.size(); ++i) CHECK(Ranked::rank_of(keys[i - 1]) < Ranked::rank_of(keys[i]));
    CHECK(Ranked::rank_of(-0.0) == Ranked::rank_of(0.0));
}
