#include <algorithm>
#include <deque>
#include <set>

#include "resource_features.hpp"

namespace pucksim {
namespace detail {

Outlook::Outlook(const Resource& of) : resource(of) {
    const ResourceFeatures& features = *of.features_;
    evicts = features.pending() && features.options.shifts.cut == Cut::evict;
    for (const Attachment& attachment : features.attachments) attachment.add_to(*this);
    if (evicts) back_by_clock += postponed;
}

Time Outlook::next_event() const {
    const ResourceFeatures& features = *resource.features_;
    return std::min({features.pending() ? features.next_start() : Time::never(), next_repair, next_failure,
                     features.crews ? features.crews->next_return() : Time::never()});
}

void Outlook::add_next_change_to(Prospects& prospects) const {
    prospects.expect(next_event());
    prospects.pucks.insert(prospects.pucks.end(), repairs.begin(), repairs.end());
}

int Outlook::capacity_after_breaks() const {
    return resource.capacity_ + (resource.features_->crews ? resource.features_->crews->on_break() : 0);
}

std::set<int> Outlook::capacities() const {
    const ResourceFeatures& features = *resource.features_;
    const auto& [changes, cycle, cut] = features.options.shifts;
    std::set<int> all{resource.capacity_, capacity_after_breaks()};
    for (std::size_t i = cycle == Time::never() ? features.next_shift : 0; features.pending() && i < changes.size();
         ++i)
        all.insert(changes[i].capacity);
    return all;
}

bool Outlook::has_shift_too_small_for(const Hold& hold) const {
    if (hold.wanted_ == 1) return false;
    return std::ranges::any_of(capacities(), [&](int capacity) { return capacity > 0 && capacity < hold.wanted_; });
}

std::int64_t Outlook::out_for_good() const { return resource.features_->units_out - back_by_clock - back_by_pucks; }

int Outlook::least_working() const {
    return static_cast<int>(std::max<std::int64_t>(0, *capacities().begin() - out_for_good() - may_fail));
}

std::pair<int, Time> Outlook::shift_at(Time time) const {
    const ResourceFeatures& features = *resource.features_;
    if (!features.pending()) return {capacity_after_breaks(), Time::never()};
    if (time < features.next_start()) return {capacity_after_breaks(), features.next_start()};
    const auto& [changes, cycle, cut] = features.options.shifts;
    const Time start = cycle == Time::never() ? Time{} : time - time % cycle;
    const auto next = std::partition_point(changes.begin(), changes.end(),
                                           [&](const Shift& shift) { return start + shift.start <= time; });
    return {(next == changes.begin() ? changes.back() : next[-1]).capacity,
            next == changes.end() ? start + cycle + changes.front().start : start + next->start};
}

std::int64_t Outlook::units_for(const Hold* claim, int capacity, bool with_pucks) const {
    std::int64_t out = resource.features_->units_out - back_by_clock - (with_pucks ? back_by_pucks : 0);
    // A repair that waits for idle units begins once the shift has them, or once their own failures have stopped them.
    if (!evicts && std::max<std::int64_t>(0, capacity - out) >= resource.in_use_ - std::ssize(may_stall))
        out -= postponed;
    // A holder that is evicted has its units back, unless it loses them or the claim goes ahead of it.
    const Hold* victim = evicts && !resource.holders_.empty() ? &resource.holders_.back() : nullptr;
    const auto goes_ahead = [&] {
        if (resource.features_->matcher && has_shift_too_small_for(*victim)) return true;
        if (claim->state_ == Hold::State::evicted)
            return std::pair{claim->priority_, victim->seniority_} > std::pair{victim->priority_, claim->seniority_};
        return claim->priority_ > victim->priority_ && resource.line_.discipline().order == Discipline::Order::priority;
    };
    const bool takes_over = victim != nullptr && (victim->outcome_ == Preempted::drop || goes_ahead());
    if (takes_over) return capacity - out;
    if (claim->preempts_) {
        std::int64_t kept = 0;
        for (const Hold& holder : resource.holders_)
            if (holder.priority_ >= claim->priority_ || holder.puck_ == claim->puck_) kept += holder.taken_;
        if (kept < resource.in_use_) return capacity - out - kept;
    }
    // The claim may also pass the evicted holder while there is no room for that holder.
    const bool is_passed = victim != nullptr && capacity - out < resource.in_use_ &&
                           resource.line_.rules().head_of_line == HeadOfLine::is_passed;
    return capacity - out - resource.in_use_ + (is_passed ? victim->taken_ : 0) + parts_taken_back(*claim);
}

std::int64_t Outlook::parts_taken_back(const Hold& claim) const {
    if (!evicts || resource.line_.rules().head_of_line != HeadOfLine::takes_part) return 0;
    const ResourceFeatures& features = *resource.features_;
    std::int64_t least = resource.capacity_;
    if (features.pending() && features.options.shifts.cut == Cut::evict)
        for (const Shift& shift : features.options.shifts.changes)
            least = std::min<std::int64_t>(least, shift.capacity);
    std::int64_t parts = -claim.taken_;
    for (const Waiter& waiter : resource.line_.order()) parts += static_cast<const Hold&>(waiter).taken_;
    return std::max<std::int64_t>(0, std::min(resource.in_use_ - least + may_fail, parts));
}

int Outlook::units_evicted(int working, bool seen_free) const {
    Victims victims;
    resource.choose_any_victims(victims, resource.in_use_ - working);
    const bool asks_first = resource.line_.rules().after_release == AfterRelease::free_for_all;
    int units = 0;
    for (const Hold* victim : victims)
        if (victim != nullptr && (!seen_free || victim->outcome_ == Preempted::drop ||
                                  (asks_first && resource.simulation().active_priority() >= victim->priority_)))
            units += victim->taken_;
    return units;
}

bool Outlook::will_fit(std::span<const Hold* const> claims, const Resource* without_pucks) {
    constexpr std::size_t most_shifts = 10'000;  // Timetables that have not met by then never will.
    std::deque<Outlook> outlooks;
    for (const Hold* claim : claims) {
        if (claim->resource_ == nullptr) return false;
        outlooks.emplace_back(*claim->resource_);
    }
    const Resource& first = outlooks.front().resource;
    const std::size_t steps = first.features_->options.shifts.changes.size() + (claims.size() > 1 ? most_shifts : 1);
    Time time = first.clock();
    for (std::size_t step = 0; step < steps && time != Time::never(); ++step) {
        Time next = Time::never();
        bool all_fit = true;
        for (std::size_t i = 0; i < claims.size(); ++i) {
            const auto [capacity, until] = outlooks[i].shift_at(time);
            const bool with_pucks = claims[i]->resource_ != without_pucks;
            all_fit = all_fit &&
                      claims[i]->amount <= static_cast<double>(outlooks[i].units_for(claims[i], capacity, with_pucks));
            next = std::min(next, until);
        }
        if (all_fit) return true;
        time = next;
    }
    return false;
}

bool Outlook::will_fit_later(const Hold& claim, bool with_pucks) const {
    return claim.amount > resource.free_ && will_fit(std::array{&claim}, with_pucks ? nullptr : &resource);
}

bool Outlook::mends(const PooledUnit& unit, bool with_pucks) const {
    const auto repair = mended.find(&unit);
    return repair != mended.end() && (with_pucks || !repair->second);
}

bool Outlook::moves_stalled_holder() const {
    if (!evicts || !resource.features_->reports_units) return false;
    const std::set<int> all = capacities();
    const auto& units = resource.features_->units->all();
    const auto will_be_evicted = [&](const auto& unit) { return unit->is_stalled && unit->number() > *all.begin(); };
    const auto will_be_free = [&](const auto& unit) {
        return unit->hold == nullptr && !unit->is_down && unit->number() <= *all.rbegin();
    };
    return std::ranges::any_of(units, will_be_evicted) && std::ranges::any_of(units, will_be_free);
}

bool Outlook::will_serve(bool with_pucks) const {
    const Resource* without_pucks = with_pucks ? nullptr : &resource;
    for (const auto& [unit, by_puck] : mended)
        if (unit->is_stalled && (with_pucks || !by_puck)) return true;
    if (moves_stalled_holder()) return true;
    Matcher* matcher = resource.features_->matcher.get();
    if (matcher != nullptr && matcher->will_serve(*this, with_pucks)) return true;
    const SupplyLine& line = resource.line_;
    for (const Waiter& waiter : line.order()) {
        if (will_fit_later(static_cast<const Hold&>(waiter), with_pucks)) return true;
        if (line.rules().head_of_line != HeadOfLine::is_passed && !line.discipline().choose) break;
    }
    for (const Combination* combination : resource.features_->combinations) {
        const auto& wait = static_cast<const JointWait&>(combination->waits.front());
        std::vector<const Hold*> claims;
        for (std::size_t i = 0; i < combination->needs.size(); ++i) claims.push_back(&wait.claim_at(i));
        const Hold& claim = wait.claim_on(resource);
        if ((matcher != nullptr ? matcher->will_serve(claim, *this, with_pucks) : claim.amount > resource.free_) &&
            will_fit(claims, without_pucks))
            return true;
    }
    Hold outsider;
    outsider.resource_ = const_cast<Resource*>(&resource);
    outsider.amount = resource.units_wanted_outside();
    return line.empty() && outsider.amount > 0 && will_fit_later(outsider, with_pucks);
}

}  // namespace detail

bool Resource::changes_by_itself() const {
    return features_ && (features_->pending() || features_->crews || detail::Outlook{*this}.may_fail > 0);
}

void Resource::list_prospects(Prospects& prospects) const {
    if (!features_) return;
    const detail::Outlook outlook{*this};
    if (outlook.will_serve(false))
        outlook.add_next_change_to(prospects);
    else if (!outlook.repairs.empty() && outlook.will_serve(true))
        prospects.pucks.insert(prospects.pucks.end(), outlook.repairs.begin(), outlook.repairs.end());
}

void Resource::list_cuts_of_delays(Prospects& prospects) const {
    const auto drops = [](const Hold& hold) {
        return hold.outcome_ == Preempted::drop && !hold.puck_.paused_by().empty();
    };
    if (!features_ || in_use_ == 0) return;
    const detail::Outlook outlook{*this};
    detail::Victims victims;
    if (outlook.evicts) choose_any_victims(victims, in_use_ - outlook.least_working());
    if (std::any_of(victims.begin(), victims.end(), [&](const Hold* victim) { return victim && drops(*victim); }))
        outlook.add_next_change_to(prospects);
}

bool Resource::imagine(Prospects& prospects, const std::function<bool()>& helps) {
    const detail::Outlook outlook{*this};
    const bool may_evict = outlook.evicts && in_use_ > 0;
    const auto helps_in_some_state = [&] {
        consulted_ = 0;
        if (helps()) return true;
        if ((consulted_ & history) != 0) return outlook.may_fail > 0 || may_evict || outlook.will_serve(true);
        if ((consulted_ & (may_evict ? availability | use : availability)) == 0) return false;

        const int in_use = in_use_;
        const auto helps_with = [&](int working, int used) {
            const detail::Restore imagined_use{in_use_, used};
            const detail::Restore imagined_free{free_, working - used};
            return helps();
        };
        const int after_deepest_cut = in_use - (may_evict ? outlook.units_evicted(outlook.least_working(), true) : 0);
        for (const int capacity : outlook.capacities()) {
            const detail::Restore imagined_capacity{capacity_, capacity};
            const int most = features_->working(outlook.out_for_good());
            const int least = features_->working(outlook.out_for_good() + outlook.may_fail);
            constexpr int most_steps = 8;
            for (int step = 0, steps = std::min(most - least, most_steps); step <= steps; ++step) {
                const auto working = static_cast<int>(most - std::int64_t{most - least} * step / std::max(steps, 1));
                if (helps_with(working,
                               may_evict ? std::min(working, in_use - outlook.units_evicted(working, false)) : in_use))
                    return true;
                if (after_deepest_cut < std::min(in_use, working) && helps_with(working, after_deepest_cut))
                    return true;
            }
        }
        return false;
    };
    if (!helps_in_some_state()) return false;
    outlook.add_next_change_to(prospects);
    return true;
}

}  // namespace pucksim
