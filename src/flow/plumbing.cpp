#include "plumbing.hpp"

#include <algorithm>
#include <unordered_set>

#include "amounts.hpp"
#include "throttles.hpp"

namespace pucksim {

/// The levels and flows that one change can affect. It reaches on through empty and full levels, and ends at others.
class RateLevel::Region {
public:
    std::size_t add(RateLevel& level);
    void rebalance();

private:
    struct Member {
        RateLevel& level;
        /// This may be past a bound by a part of the last tick's change.
        Amount value;
        Amount slope;
        /// The part of its own rate that a bound cuts off, and what that has come to in the last tick.
        Amount cut_slope;
        Amount cut = 0;
        bool empty = false;
        bool full = false;
        bool has_its_pipes = false;
        /// At a bound, with as much going out as coming in.
        bool is_balanced = false;
        Amount surplus = 0;

        Amount overshoot() const { return value - std::clamp(value, level.low_, level.high_); }
        Amount off_bound() const { return value - (empty ? level.low_ : level.high_); }
        void cut_off(Amount amount) {
            cut += amount;
            value -= amount;
        }
    };
    struct Pipe {
        RateFlow& flow;
        std::size_t from;
        std::size_t to;
        Amount slope;
        /// Moved in the last tick, beyond what its old slope gives.
        Amount extra = 0;
        bool is_throttled = false;
    };

    void gather();
    void replay_last_tick();
    double mark_earliest_overshoots();
    void share_out(double part_of_tick);
    void find_slopes();
    template <class Usable, class Move>
    void pass_on_surpluses(Usable usable, Move move);
    void move_extra(Pipe& pipe, Amount amount);
    void store();

    std::vector<Member> members_;
    std::vector<Pipe> pipes_;
};

void RateLevel::Plumbing::rebalance(std::initializer_list<RateLevel*> levels) {
    Region region;
    for (RateLevel* level : levels) region.add(*level);
    region.rebalance();
}

bool RateLevel::Plumbing::expects_change(Prospects& prospects) const {
    std::vector<const Plumbing*> joined{this};
    std::unordered_set<const Plumbing*> seen{this};
    for (std::size_t number = 0; number < joined.size(); ++number) {
        if (joined[number]->pending()) {
            prospects.expect(present() + joined[number]->remaining());
            return true;
        }
        for (const RateFlow* flow : joined[number]->flows)
            for (const RateLevel* end : {flow->from_, flow->to_})
                if (flow->max_slope_ > 0 && seen.insert(end->plumbing_.get()).second)
                    joined.push_back(end->plumbing_.get());
    }
    return false;
}

std::size_t RateLevel::Region::add(RateLevel& level) {
    std::size_t& number = level.plumbing_->member;
    if (number != Plumbing::outside) return number;
    const Course& start = level.start_;
    const Amount value = start.value + start.slope * (level.clock() - level.since_).ticks();
    members_.push_back({.level = level,
                        .value = value,
                        .slope = start.slope,
                        .cut_slope = level.net_slope_ - start.slope,
                        .empty = start.slope == 0 && value == level.low_,
                        .full = start.slope == 0 && value == level.high_});
    return number = members_.size() - 1;
}

void RateLevel::Region::gather() {
    for (std::size_t number = 0; number < members_.size(); ++number) {
        const RateLevel& level = members_[number].level;
        if (members_[number].value > level.low_ && members_[number].value < level.high_) continue;
        if (std::exchange(members_[number].has_its_pipes, true)) continue;
        for (RateFlow* flow : level.plumbing_->flows) {
            const Pipe pipe{*flow, add(*flow->from_), add(*flow->to_), flow->slope_};
            if (!members_[pipe.from == number ? pipe.to : pipe.from].has_its_pipes) pipes_.push_back(pipe);
        }
    }
}

void RateLevel::Region::rebalance() {
    replay_last_tick();
    for (Member& member : members_) {
        member.cut_off(member.overshoot());
        member.empty = member.value == member.level.low_;
        member.full = member.value == member.level.high_;
    }
    share_out(0);
    store();
}

/// A level mostly reaches its bound between two ticks. The flows are given their new rates from that moment on, so that
/// none of them moves what is not there.
void RateLevel::Region::replay_last_tick() {
    for (;;) {
        gather();
        const double part = mark_earliest_overshoots();
        if (part == 0) return;
        share_out(part);
        for (Member& member : members_) member.surplus = member.is_balanced ? member.off_bound() : 0;
        pass_on_surpluses([](const Pipe& pipe) { return pipe.extra != 0 || pipe.is_throttled; },
                          [this](Pipe& pipe, Amount amount) { move_extra(pipe, amount); });
        for (Member& member : members_)
            if (member.cut_slope != 0) member.cut_off(member.off_bound());
    }
}

/// Gives the part of the tick that was left when they reached their bounds, or 0 if there are none.
double RateLevel::Region::mark_earliest_overshoots() {
    const auto part_left = [](const Member& member) {
        if (member.slope == 0 || (member.slope > 0 ? member.full : member.empty)) return 0.0;
        return std::clamp(static_cast<double>(member.overshoot()) / static_cast<double>(member.slope), 0.0, 1.0);
    };
    double most = 0;
    for (const Member& member : members_) most = std::max(most, part_left(member));
    for (Member& member : members_)
        if (most > 0 && part_left(member) == most) (member.slope > 0 ? member.full : member.empty) = true;
    return most;
}

void RateLevel::Region::share_out(double part_of_tick) {
    const auto in_part = [&](Amount slope) { return static_cast<Amount>(static_cast<double>(slope) * part_of_tick); };
    std::vector<Amount> before;
    for (const Pipe& pipe : pipes_) before.push_back(pipe.slope);
    find_slopes();
    for (std::size_t number = 0; number < pipes_.size(); ++number)
        move_extra(pipes_[number], in_part(pipes_[number].slope - before[number]));
    for (Member& member : members_) {
        const Amount net = member.is_balanced ? 0 : member.level.slope_ + member.level.plumbing_->slope;
        const Amount cut_slope = (net > 0 ? member.full : member.empty) ? net : 0;
        member.cut_off(in_part(cut_slope - std::exchange(member.cut_slope, cut_slope)));
        member.slope = net - cut_slope;
    }
}

void RateLevel::Region::find_slopes() {
    detail::Throttles throttles;
    for (const Member& member : members_)
        throttles.add_level(detail::rate_of_slope(member.level.slope_), member.empty, member.full);
    for (const Pipe& pipe : pipes_) throttles.add_flow(pipe.from, pipe.to, detail::rate_of_slope(pipe.flow.max_slope_));
    if (const RateLevel& first = members_.front().level; !throttles.solve())
        first.call_hook([&] { first.reject("the rates of the flows around it do not settle", first.site()); });

    const auto speed_up = [this](Pipe& pipe, Amount change) {
        pipe.slope += change;
        members_[pipe.from].level.plumbing_->slope -= change;
        members_[pipe.to].level.plumbing_->slope += change;
    };
    std::vector<double> traffic(members_.size());
    for (std::size_t number = 0; number < pipes_.size(); ++number) {
        Pipe& pipe = pipes_[number];
        const Amount most = pipe.flow.max_slope_;
        const double share = throttles.share_of(number);
        const Amount slope = share < 1 ? detail::slope_of_rate(share * detail::rate_of_slope(most), 1e-13) : most;
        speed_up(pipe, std::min(slope, most) - pipe.slope);
        pipe.is_throttled = pipe.slope > 0 && pipe.slope < most;
        for (const std::size_t end : {pipe.from, pipe.to}) traffic[end] += static_cast<double>(pipe.slope);
    }
    for (std::size_t number = 0; number < members_.size(); ++number) {
        Member& member = members_[number];
        const Amount own = member.level.slope_;
        const Amount net = own + member.level.plumbing_->slope;
        const bool is_rounding = std::abs(static_cast<double>(net)) <= 1e-12 * traffic[number];
        const bool presses_on_bound = net > 0 ? member.full : member.empty;
        const bool is_cut = presses_on_bound && (net > 0 ? own > 0 : own < 0);
        member.is_balanced = (member.empty || member.full) &&
                             (is_rounding || (!is_cut && (presses_on_bound || throttles.holds_back(number))));
        member.surplus = member.is_balanced ? net : 0;
    }
    pass_on_surpluses([](const Pipe& pipe) { return pipe.is_throttled; }, speed_up);
}

/// Rounding leaves a balanced level a trace too much or too little. That is passed along the flows to the nearest level
/// that is not balanced, so that material is conserved exactly and no level drifts off its bound.
template <class Usable, class Move>
void RateLevel::Region::pass_on_surpluses(Usable usable, Move move) {
    if (std::all_of(members_.begin(), members_.end(), [](const Member& member) { return member.surplus == 0; })) return;
    std::vector<std::vector<Pipe*>> pipes_at(members_.size());
    for (Pipe& pipe : pipes_)
        if (usable(pipe))
            for (const std::size_t end : {pipe.from, pipe.to}) pipes_at[end].push_back(&pipe);

    std::vector<std::pair<std::size_t, Pipe*>> nearest_first;
    std::vector<bool> is_reached(members_.size());
    const auto reach = [&](std::size_t number, Pipe* way) {
        if (!is_reached[number]) nearest_first.emplace_back(number, way);
        is_reached[number] = true;
    };
    for (std::size_t number = 0; number < members_.size(); ++number)
        if (!members_[number].is_balanced) reach(number, nullptr);
    // In a group that has no such level, the traces cancel out at any one of its own.
    for (std::size_t next = 0, root = 0; next < members_.size(); ++next) {
        while (next == nearest_first.size()) reach(root++, nullptr);
        const std::size_t number = nearest_first[next].first;
        for (Pipe* pipe : pipes_at[number]) reach(pipe->from == number ? pipe->to : pipe->from, pipe);
    }
    for (; !nearest_first.empty(); nearest_first.pop_back()) {
        const auto [number, pipe] = nearest_first.back();
        const Amount surplus = std::exchange(members_[number].surplus, 0);
        if (pipe == nullptr) continue;
        move(*pipe, pipe->from == number ? surplus : -surplus);
        members_[pipe->from == number ? pipe->to : pipe->from].surplus += surplus;
    }
}

void RateLevel::Region::move_extra(Pipe& pipe, Amount amount) {
    pipe.extra += amount;
    members_[pipe.from].value -= amount;
    members_[pipe.to].value += amount;
}

void RateLevel::Region::store() {
    for (const Pipe& pipe : pipes_) {
        pipe.flow.run_at(pipe.slope, pipe.extra);
        pipe.flow.tell_rate();
    }
    for (const Member& member : members_) {
        RateLevel& level = member.level;
        level.plumbing_->member = Plumbing::outside;
        level.note_change();
        const Amount old_slope = level.start_.slope;
        level.close_course();
        // What is below the smallest step of a level is rounding.
        if (member.cut / Time::ticks_per_unit != 0) level.past_.cut_off(member.cut, 1, level.slope_ > 0);
        level.set_course(member.value, member.slope + member.cut_slope);
        if (level.start_.slope != old_slope) level.announce(Happened::set, level.start_number_);
    }
}

}  // namespace pucksim
