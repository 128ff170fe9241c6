#include <fmt/format.h>

#include "resource_steps.hpp"

namespace pucksim {

detail::ResourceFeatures& Resource::features() {
    if (!features_) features_ = std::make_unique<detail::ResourceFeatures>(*this);
    return *features_;
}

void Resource::attach(detail::Attachment& attachment) {
    attachment.resource = this;
    features().attachments.push_back(attachment);
}

Hold Resource::preempt(int units, Time patience, Site site, bool may_fail) {
    Hold hold;
    features();
    if (take_at_once(hold, units, site, patience)) return hold;
    hold.preempts_ = true;
    if (can_preempt(hold)) {
        evict_candidates();
        give_without_wait(hold);
        tell_evicted();
        look_again();
    } else {
        detail::ResourceWait wait{&hold, 1};
        if (enqueue(hold, wait, site, may_fail)) wait.block_for(patience);
    }
    return hold;
}

bool Resource::can_preempt(const Hold& claim) {
    if (find_victims(claim)) return true;
    // Whatever the discipline, it does not stand behind a waiter from whom it would take the units anyway.
    return claim.wanted_ <= free_ && (line_.empty() || line_.priority_of(line_.order().front()) < claim.priority_);
}

/// Chooses holders of lower priority, the least first, but only if that frees enough, and none that it can spare.
bool Resource::find_victims(const Hold& claim) {
    std::vector<Hold*>& victims = features_->candidates;
    victims.clear();
    int missing = claim.wanted_ - claim.taken_ - free_;
    if (missing <= 0 || ended()) return false;
    for (Hold* holder = holders_.empty() ? nullptr : &holders_.back();
         missing > 0 && holder != nullptr && holder->priority_ < claim.priority_; holder = holders_.before(*holder)) {
        if (holder->puck_ == claim.puck_) continue;
        victims.push_back(holder);
        missing -= holder->taken_;
    }
    if (missing > 0) return false;
    std::reverse(victims.begin(), victims.end());
    for (Hold*& victim : victims)
        if (missing + victim->taken_ <= 0) missing += std::exchange(victim, nullptr)->taken_;
    return true;
}

void Resource::evict_candidates() {
    for (Hold* victim : features_->candidates)
        if (victim != nullptr) evict(*victim);
    features_->candidates.clear();
}

void Resource::evict(Hold& victim) {
    holders_.remove(victim);
    return_units(victim, victim.taken_);
    ++preemptions_;
    announce("evict", victim.puck_, victim.wanted_);
    if (features_->options.on_preempt) features_->evicted.emplace_back(victim.puck_, victim.wanted_);
    if (victim.outcome_ == Preempted::drop) {
        victim.state_ = Hold::State::dropped;
        victim.cut_short_ = victim.puck_.state() == PuckState::time_delayed;
        return victim.puck_.cut_delay_short();
    }
    constexpr std::int64_t far_ahead = std::numeric_limits<std::int64_t>::min() + 1;
    victim.state_ = Hold::State::evicted;
    if (line_.discipline().order != Discipline::Order::priority)
        victim.rank = far_ahead + (std::int64_t{1} << 32) - victim.priority_;
    victim.order = far_ahead + victim.seniority_;
    victim.amount = victim.wanted_;
    victim.presence.wait = nullptr;
    line_.insert(victim);
    victim.puck_.pause_delays(*this);
}

void Resource::restore(Hold& victim) {
    begin_holding(victim);
    announce("resume", victim.puck_, victim.wanted_);
    victim.puck_.resume_delays(*this, victim.outcome_ == Preempted::restart);
}

void Resource::tell_evicted() {
    for (const auto& victim : std::exchange(features_->evicted, {}))
        call_hook([&] { features_->options.on_preempt(victim.first, victim.second); });
}

void Resource::allow_capacity(int capacity, Site site) {
    if (capacity < 0) reject(fmt::format("its capacity cannot be negative ({})", capacity), site);
    if (capacity > 1 && std::string_view{kind()} == "facility")
        reject(fmt::format("a facility has one unit, not {}. Use a Resource", capacity), site);
    largest_request_ = std::max(largest_request_, capacity);
}

void Resource::set_capacity(int capacity, Cut cut, Site site) {
    allow_capacity(capacity, site);
    if (ended()) return;
    note_change();
    features();
    capacity_ = capacity;
    announce("capacity", capacity);
    apply_capacity(cut);
}

void Resource::apply_capacity(Cut cut) {
    const auto working = static_cast<int>(std::max<std::int64_t>(0, capacity_ - features_->units_out));
    free_ = working - in_use_;
    // The totals walk a table as long as the capacity, so they are worked out only when needed.
    if (features_->availability.available() != (working > 0)) features_->availability.set(working > 0, totals());
    record_capacity();
    while (cut == Cut::evict && free_ < 0 && !holders_.empty()) evict(holders_.back());
    tell_evicted();
    line_.look_again_after_change();
}

void Resource::record_capacity() {
    const int staffed = std::max(capacity_, in_use_);
    features_->staffed.set_count(clock().ticks(), staffed);
    features_->broken.set_count(clock().ticks(), staffed - in_use_ - std::max(0, free_));
    for (detail::Attachment& attachment : features_->attachments) attachment.on_use_change();
}

bool Resource::may_free_itself() const {
    return features_ && in_use_ < largest_request_ &&
           (features_->pending() || features_->units_out > 0 || capacity_ < largest_request_);
}

bool Resource::is_wanted() const { return !line_.empty() || line_.length() > 0 || has_readers(); }

Outage::Outage(Resource& broken, int units, Cut cut, Site site) : units_(units) {
    if (units < 1) broken.reject(fmt::format("an outage must take at least 1 unit, not {}", units), site);
    if (broken.ended()) return;
    broken.note_change();
    broken.attach(*this);
    broken.features_->units_out += units;
    ++broken.failures_;
    broken.announce("fail", std::min(units, broken.capacity_));
    broken.apply_capacity(cut);
    if (const auto& hook = broken.features_->options.on_failure) broken.call_hook([&] { hook(); });
}

void Outage::end() {
    Resource* mended = std::exchange(resource, nullptr);
    if (mended == nullptr) return;
    unlink();
    if (mended->ended()) return;
    mended->note_change();
    mended->features_->units_out -= units_;
    mended->announce("repair", std::min(units_, mended->capacity_));
    mended->apply_capacity(Cut::finish);
    if (const auto& hook = mended->features_->options.on_repair) mended->call_hook([&] { hook(); });
}

namespace detail {

ResourceFeatures::ResourceFeatures(Resource& owner)
    : Action(owner.simulation(), Stage::early),
      resource(owner),
      staffed(owner.use_.start(), owner.capacity_),
      broken(owner.use_.start(), 0) {
    availability.set(owner.capacity_ > 0, {});
}

void ResourceFeatures::start_shifts() {
    const Shifts& shifts = options.shifts;
    if (shifts.changes.empty()) return;
    for (std::size_t i = 0; i < shifts.changes.size(); ++i) {
        const Shift& shift = shifts.changes[i];
        const auto check = [&](bool kept, const char* rule) {
            if (!kept)
                resource.reject(fmt::format("shift {}, at time {}, {}", i + 1, to_string(shift.start), rule), site());
        };
        check(shift.capacity >= 0, "has a negative capacity");
        check(i == 0 ? shift.start >= 0 : shift.start > shifts.changes[i - 1].start,
              "must start after the one before, and not before 0");
        check(shift.start < shifts.cycle, "must start before the cycle ends");
        largest_shift = std::max(largest_shift, shift.capacity);
    }
    resource.allow_capacity(largest_shift, site());

    // It starts in whichever shift has begun, such as the night shift of the cycle before, and the capacity that it was
    // made with then counts for nothing.
    const Time now = resource.clock();
    if (shifts.cycle != Time::never()) cycle_start = now - now % shifts.cycle - shifts.cycle;
    while (next_start() <= now) resource.capacity_ = resource.free_ = take_next_shift();
    staffed.set(now.ticks(), resource.capacity_);
    availability.set(resource.capacity_ > 0, {});
    resource.reset_statistics();
    schedule_next_shift();
}

Time ResourceFeatures::next_start() const { return cycle_start + options.shifts.changes[next_shift].start; }

int ResourceFeatures::take_next_shift() {
    const int capacity = options.shifts.changes[next_shift].capacity;
    next_shift = (next_shift + 1) % options.shifts.changes.size();
    if (next_shift == 0) cycle_start += options.shifts.cycle;
    return capacity;
}

void ResourceFeatures::schedule_next_shift() {
    if (next_start() != Time::never()) schedule_in_background({next_start() - resource.clock(), site()});
}

void ResourceFeatures::fire() {
    const int capacity = take_next_shift();
    schedule_next_shift();
    resource.set_capacity(capacity, options.shifts.cut, site());
    if (options.on_shift_change) options.on_shift_change(capacity);
}

bool ResourceFeatures::needed() const { return resource.is_wanted(); }

}  // namespace detail
}  // namespace pucksim
