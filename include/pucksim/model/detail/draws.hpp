#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include <pucksim/model/stream.hpp>

namespace pucksim::detail {

/// Where a Random gets its numbers. Those between `next` and `end` are drawn already.
struct Draws {
    explicit Draws(Stream from) : stream(std::move(from)) {}
    Draws(const Draws&) = delete;
    Draws& operator=(const Draws&) = delete;
    virtual ~Draws() = default;
    virtual void draw_more() = 0;
    virtual std::shared_ptr<Draws> on(Stream other) const = 0;

    const double* next = nullptr;
    const double* end = nullptr;
    Stream stream;
};

template <Distribution D>
struct DrawsOf : Draws {
    DrawsOf(Stream from, std::shared_ptr<const D> shape) : Draws(std::move(from)), distribution(std::move(shape)) {}
    void draw_more() override {
        single = (*distribution)(stream.generator());
        next = &single;
        end = next + 1;
    }
    std::shared_ptr<Draws> on(Stream other) const override {
        return std::make_shared<DrawsOf>(std::move(other), distribution);
    }

    std::shared_ptr<const D> distribution;
    double single = 0;
};

/// Draws several numbers at a time, which takes the work of a draw off the path to the scheduler's next decision.
/// Nothing else can reach a Random's own stream, so this changes no number.
template <Distribution D>
struct DrawsAheadOf final : DrawsOf<D> {
    using DrawsOf<D>::DrawsOf;
    void draw_more() override {
        // The first batches are short, for the sake of short runs and of streams that are seldom used.
        const std::size_t count = std::min(first_batch + drawn_so_far / 2, longest_batch);
        if (count > first_batch && !room) room = std::make_unique_for_overwrite<double[]>(longest_batch);
        double* numbers = room ? room.get() : first_room.data();
        draw_many(*this->distribution, this->stream.generator(), std::span{numbers, count});
        drawn_so_far += count;
        this->next = numbers;
        this->end = numbers + count;
    }

    static constexpr std::size_t first_batch = 8;
    static constexpr std::size_t longest_batch = 128;
    std::size_t drawn_so_far = 0;
    std::array<double, first_batch> first_room;
    std::unique_ptr<double[]> room;
};

}  // namespace pucksim::detail
