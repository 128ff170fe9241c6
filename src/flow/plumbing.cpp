#include "plumbing.hpp"

#include <algorithm>
#include <unordered_set>

#include "amounts.hpp"
#include "throttles.hpp"

namespace pucksim {

/// The levels and flows that one change can affect, and the work of giving those flows their new rates.
///
/// An empty level limits only the flows out of it, and a full level only the flows into it. So a change spreads
/// downstream through empty levels and upstream through full ones, and stops at all other levels. Every flow outside
/// the region keeps its rate.
class RateLevel::Region {
public:
    /// Returns the level's index among the members.
    std::size_t add(RateLevel& level);
    /// Adds the flows that a member limits when it has this value, and the levels at their other ends.
    void add_limited_flows(std::size_t number, Amount value);
    void rebalance();

private:
    struct Member {
        RateLevel& level;
        /// This may be past a bound by a part of the last tick's change.
        Amount value;
        Amount slope;
        /// The part of the level's own rate that a bound cuts off, and the amount so cut off in the last tick.
        Amount cut_slope;
        Amount cut = 0;
        bool empty = false;
        bool full = false;
        /// Whether the flows on that side have been added to the region.
        bool has_outflows = false;
        bool has_inflows = false;
        /// The level is at a bound, with as much going out as coming in.
        bool is_balanced = false;
        /// The rounding error of a balanced level, until it is passed on.
        Amount surplus = 0;

        Amount overshoot() const { return value - std::clamp(value, level.low_, level.high_); }
        Amount off_bound() const { return value - (empty ? level.low_ : level.high_); }
        Amount net_slope() const { return level.slope_ + level.plumbing_->net_slope(); }
        void cut_off(Amount amount) {
            cut += amount;
            value -= amount;
        }
    };
    /// A flow of the region. `from` and `to` are indices of members.
    struct Pipe {
        RateFlow& flow;
        std::size_t from;
        std::size_t to;
        Amount slope;
        /// The amount moved in the last tick, beyond what the old slope gives.
        Amount extra = 0;
        bool is_throttled = false;
    };

    void replay_last_tick();
    double mark_earliest_overshoots();
    void change_slopes(double part_of_tick);
    std::vector<Amount> fixed_slopes() const;
    void find_slopes();
    template <class Usable, class Move>
    void pass_on_surpluses(Usable usable, Move move);
    void move_extra(Pipe& pipe, Amount amount);
    void store();

    std::vector<Member> members_;
    std::vector<Pipe> pipes_;
};

void RateLevel::Plumbing::rebalance(Amount old_value) {
    Region region;
    region.add_limited_flows(region.add(level), old_value);
    region.rebalance();
}

void RateLevel::Plumbing::rebalance(RateLevel& from, RateLevel& to) {
    Region region;
    region.add(from);
    region.add(to);
    region.rebalance();
}

bool RateLevel::Plumbing::expects_change(Prospects& prospects) {
    if (!last_found || *last_found == nullptr) last_found = std::make_shared<Plumbing*>(this);
    std::vector<Plumbing*> joined{*last_found};
    std::unordered_set<Plumbing*> seen{*last_found};
    for (std::size_t number = 0; number < joined.size(); ++number) {
        Plumbing& reached = *joined[number];
        if (reached.last_found != last_found) reached.forget_last_search();
        reached.last_found = last_found;
        if (reached.pending()) {
            *last_found = &reached;
            prospects.expect(present() + reached.remaining());
            return true;
        }
        for (const Side* side : {&reached.in, &reached.out})
            for (const RateFlow* flow : side->flows)
                if (Plumbing* other = (side == &reached.in ? flow->from_ : flow->to_)->plumbing_.get();
                    flow->max_slope_ > 0 && seen.insert(other).second)
                    joined.push_back(other);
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

void RateLevel::Region::add_limited_flows(std::size_t number, Amount value) {
    const RateLevel& level = members_[number].level;
    const auto add_side = [&](const Plumbing::Side& side, bool Member::*is_added) {
        if (members_[number].*is_added) return;
        for (RateFlow* flow : side.flows) {
            if (flow->max_slope_ == 0) continue;
            const Pipe pipe{*flow, add(*flow->from_), add(*flow->to_), flow->slope_};
            if (!members_[pipe.from].has_outflows && !members_[pipe.to].has_inflows) pipes_.push_back(pipe);
        }
        members_[number].*is_added = true;
    };
    if (value <= level.low_) add_side(level.plumbing_->out, &Member::has_outflows);
    if (value >= level.high_) add_side(level.plumbing_->in, &Member::has_inflows);
}

void RateLevel::Region::rebalance() {
    replay_last_tick();
    for (Member& member : members_) {
        member.cut_off(member.overshoot());
        member.empty = member.value == member.level.low_;
        member.full = member.value == member.level.high_;
    }
    change_slopes(0);
    store();
}

/// A level usually reaches its bound between two ticks. The new rates are applied from that moment, and not from the
/// next tick, so that no flow moves material that is not there.
void RateLevel::Region::replay_last_tick() {
    for (;;) {
        for (std::size_t number = 0; number < members_.size(); ++number)
            add_limited_flows(number, members_[number].value);
        const double part = mark_earliest_overshoots();
        if (part == 0) return;
        change_slopes(part);
        for (Member& member : members_) member.surplus = member.is_balanced ? member.off_bound() : 0;
        pass_on_surpluses([](const Pipe& pipe) { return pipe.extra != 0 || pipe.is_throttled; },
                          [this](Pipe& pipe, Amount amount) { move_extra(pipe, amount); });
        for (Member& member : members_)
            if (member.cut_slope != 0) member.cut_off(member.off_bound());
    }
}

/// Marks as empty or full the members that were the first to pass a bound in the last tick. Returns the part of the
/// tick that was left at that moment, or 0 if no member has passed a bound.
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

/// Finds the new slopes, and applies them to the last `part_of_tick` of the tick that has just passed.
void RateLevel::Region::change_slopes(double part_of_tick) {
    const auto in_part = [&](Amount slope) { return static_cast<Amount>(static_cast<double>(slope) * part_of_tick); };
    std::vector<Amount> before;
    for (const Pipe& pipe : pipes_) before.push_back(pipe.slope);
    find_slopes();
    for (std::size_t number = 0; number < pipes_.size(); ++number)
        move_extra(pipes_[number], in_part(pipes_[number].slope - before[number]));
    for (Member& member : members_) {
        const Amount net = member.is_balanced ? 0 : member.net_slope();
        const Amount cut_slope = (net > 0 ? member.full : member.empty) ? net : 0;
        member.cut_off(in_part(cut_slope - std::exchange(member.cut_slope, cut_slope)));
        member.slope = net - cut_slope;
    }
}

/// For each member, the net slope of its flows that are outside the region.
std::vector<RateLevel::Amount> RateLevel::Region::fixed_slopes() const {
    std::vector<Amount> fixed;
    fixed.reserve(members_.size());
    for (const Member& member : members_) fixed.push_back(member.level.plumbing_->net_slope());
    for (const Pipe& pipe : pipes_) {
        fixed[pipe.from] += pipe.slope;
        fixed[pipe.to] -= pipe.slope;
    }
    return fixed;
}

void RateLevel::Region::find_slopes() {
    const std::vector<Amount> fixed = fixed_slopes();
    std::vector<double> traffic(members_.size());  // The scale against which a rounding error is judged.
    detail::Throttles throttles;
    for (std::size_t number = 0; number < members_.size(); ++number) {
        const Member& member = members_[number];
        throttles.add_level(detail::rate_of_slope(member.level.slope_ + fixed[number]), member.empty, member.full);
        traffic[number] = std::abs(static_cast<double>(fixed[number]));
    }
    for (const Pipe& pipe : pipes_) throttles.add_flow(pipe.from, pipe.to, detail::rate_of_slope(pipe.flow.max_slope_));
    if (const RateLevel& first = members_.front().level; !throttles.solve())
        first.call_hook([&] { first.reject("the rates of the flows around it do not settle", first.site()); });

    const auto speed_up = [this](Pipe& pipe, Amount change) {
        pipe.slope += change;
        members_[pipe.from].level.plumbing_->out.slope += change;
        members_[pipe.to].level.plumbing_->in.slope += change;
    };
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
        const Amount net = member.net_slope();
        const bool is_rounding = std::abs(static_cast<double>(net)) <= 1e-12 * traffic[number];
        const bool presses_on_bound = net > 0 ? member.full : member.empty;
        const bool is_cut = presses_on_bound && (net > 0 ? own > 0 : own < 0);
        member.is_balanced = (member.empty || member.full) &&
                             (is_rounding || (!is_cut && (presses_on_bound || throttles.holds_back(number))));
        member.surplus = member.is_balanced ? net : 0;
    }
    pass_on_surpluses([](const Pipe& pipe) { return pipe.is_throttled; }, speed_up);
}

/// Rounding leaves a balanced level with slightly too much or too little. This passes that surplus along the `usable`
/// flows to the nearest level that is not balanced, so that material is conserved and no level drifts off its bound.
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
    // Where all the levels of a group are balanced, their surpluses cancel out, so any one of them can be the root.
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
        pipe.flow.announce_rate();
    }
    for (const Member& member : members_) {
        RateLevel& level = member.level;
        level.plumbing_->member = Plumbing::outside;
        level.note_change();
        const Amount old_slope = level.start_.slope;
        level.close_course();
        // A cut that is below the smallest step of a level is a rounding error, and is not reported.
        if (member.cut / Time::ticks_per_unit != 0) level.past_.cut_off(member.cut, 1, level.slope_ > 0);
        level.set_course(member.value, member.slope + member.cut_slope);
        if (level.start_.slope != old_slope) level.announce(Happened::set, level.start_number_);
    }
}

}  // namespace pucksim
