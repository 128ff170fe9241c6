#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <pucksim/kernel/ranked_list.hpp>
#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// Converts between time and distance on a belt whose speed may have changed. The unit of distance is one tick of
/// travel at the belt's first speed, so no conversion is needed at that speed.
class Gearing {
public:
    Gearing() = default;
    /// The ratio is held as a fraction, which is exact for the speeds that are exact as times.
    Gearing(double speed, double first_speed) : is_direct_(speed == first_speed) {
        int exponent = 0;
        std::frexp(std::max(speed, first_speed) * Time::ticks_per_unit, &exponent);
        const auto whole = [&](double of) {
            return std::llround(std::ldexp(of * Time::ticks_per_unit, 50 - exponent));
        };
        distance_ = whole(speed);
        ticks_ = whole(first_speed);
    }

    std::int64_t distance_in(std::int64_t ticks) const { return is_direct_ ? ticks : geared_distance_in(ticks); }
    std::int64_t ticks_for(std::int64_t distance) const { return is_direct_ ? distance : geared_ticks_for(distance); }
    /// As `distance_in`, but keeps the fraction that is left over, so that many short runs go as far as one long one.
    std::int64_t run_for(std::int64_t ticks) { return is_direct_ ? ticks : geared_run_for(ticks); }

private:
    [[gnu::cold]] std::int64_t geared_distance_in(std::int64_t ticks) const {
        const Wide distance = (Wide{ticks} * distance_ + remainder_) / ticks_;
        return static_cast<std::int64_t>(std::min<Wide>(distance, Time::never().ticks()));
    }
    [[gnu::cold]] std::int64_t geared_ticks_for(std::int64_t distance) const {
        return static_cast<std::int64_t>((Wide{distance} * ticks_ - remainder_ + distance_ - 1) / distance_);
    }
    [[gnu::cold]] std::int64_t geared_run_for(std::int64_t ticks) {
        const std::int64_t distance = geared_distance_in(ticks);
        remainder_ = static_cast<std::int64_t>((Wide{ticks} * distance_ + remainder_) % ticks_);
        return distance;
    }

    bool is_direct_ = true;
    std::int64_t distance_ = 1;
    std::int64_t ticks_ = 1;
    std::int64_t remainder_ = 0;
};

/// Where the items on a conveyor are. Each item knows only the gap ahead of it, so movement shortens one gap, the first
/// that is open, and touches no other item.
class Belt {
public:
    struct Piece {
        struct Node : Ranked {
            Piece* piece;
        };

        std::int64_t length = 0;
        /// The distance to the back of the item ahead, or to the end of the belt.
        std::int64_t gap = 0;
        Node among_all;
        Node among_gaps;
    };

    Belt(std::int64_t length, bool accumulating) : length_(length), accumulating_(accumulating) {}

    Piece* head() const { return pieces_.empty() ? nullptr : pieces_.front().piece; }
    /// The distance from the start to the back of the last item. It is negative while that item is still coming on.
    std::int64_t clearance() const { return length_ - lengths_ - gaps_; }
    /// How much further the last item can go unless one is taken off.
    std::int64_t free_run() const { return accumulating_ || pieces_.empty() ? gaps_ : pieces_.front().piece->gap; }

    /// Calls `visit` with each item and the distance from the start to its front, as if the belt had run on by `run`.
    template <class Visit>
    void look_ahead(std::int64_t run, Visit visit) const {
        run = std::min(run, free_run());
        std::int64_t back_of_last = length_;
        for (const Piece::Node& node : pieces_) {
            const std::int64_t closed = std::min(run, node.piece->gap);
            const std::int64_t front = back_of_last - node.piece->gap + closed;
            visit(*node.piece, front);
            back_of_last = front - node.piece->length;
            run -= closed;
        }
    }

    /// Adds an item with its front at the start of the belt.
    void put_on(Piece& piece) {
        for (Piece::Node* node : {&piece.among_all, &piece.among_gaps}) {
            node->piece = &piece;
            node->rank = 0;
            node->order = count_;
        }
        ++count_;
        pieces_.insert(piece.among_all);
        widen_gap(piece, clearance());
        lengths_ += piece.length;
    }
    void take_off(Piece& piece) {
        const std::int64_t space = piece.gap + piece.length;
        widen_gap(piece, -piece.gap);
        lengths_ -= piece.length;
        if (Piece::Node* behind = pieces_.after(piece.among_all)) widen_gap(*behind->piece, space);
        pieces_.remove(piece.among_all);
    }
    void advance(std::int64_t distance) {
        for (distance = std::min(distance, free_run()); distance > 0;) {
            Piece& first_to_move = *open_gaps_.front().piece;
            const std::int64_t step = std::min(distance, first_to_move.gap);
            widen_gap(first_to_move, -step);
            distance -= step;
        }
    }

private:
    void widen_gap(Piece& piece, std::int64_t change) {
        if (change == 0) return;
        if (piece.gap == 0) open_gaps_.insert(piece.among_gaps);
        piece.gap += change;
        gaps_ += change;
        if (piece.gap == 0) open_gaps_.remove(piece.among_gaps);
    }

    std::int64_t length_;
    bool accumulating_;
    RankedList<Piece::Node> pieces_;
    RankedList<Piece::Node> open_gaps_;
    std::int64_t count_ = 0;
    /// Sums over the items.
    std::int64_t lengths_ = 0;
    std::int64_t gaps_ = 0;
};

}  // namespace pucksim::detail
