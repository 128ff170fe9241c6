#include <pucksim/model/resource.hpp>

#include <fmt/format.h>

#include "resource_features.hpp"

namespace pucksim {

Resource::Line::Line(Resource& owner, ResourceOptions& options)
    : SupplyLine(owner, options.discipline, options.rules, options.wait_bins), resource(owner) {}

Resource::Resource(Simulation& simulation, const char* kind, std::string name, int capacity, ResourceOptions options, Site site)
    : Element(simulation, kind, std::move(name), site),
      free_(capacity),
      capacity_(capacity),
      largest_request_(std::max(capacity, options.max_capacity)),
      preempted_(options.preempted),
      queue_limit_(options.queue_limit.value_or(std::numeric_limits<std::int64_t>::max())),
      use_(clock().ticks(), 0),
      line_(*this, options) {
    if (capacity < 0) reject(fmt::format("its capacity cannot be negative ({})", capacity), site);
    if (queue_limit_ < 0) reject(fmt::format("its queue_limit cannot be negative ({})", queue_limit_), site);
    if (options.numbered || !options.shifts.changes.empty() || options.rules.head_of_line == HeadOfLine::takes_part ||
        options.on_seize || options.on_release || options.on_preempt || options.on_failure || options.on_repair ||
        options.on_shift_change) {
        features().options = std::move(options);
        features_->start_shifts();
    }
    // With no capacity and no word of any to come, it must be meant for set_capacity.
    if (largest_request_ == 0) largest_request_ = std::numeric_limits<int>::max();
}

Resource::~Resource() {
    const auto cut_loose = [](Hold& hold) {
        if (hold.state_ == Hold::State::evicted) hold.puck_.resume_delays();
        hold.state_ = Hold::State::empty;
        hold.resource_ = nullptr;
    };
    for (Hold& hold : holders_) cut_loose(hold);
    for (Waiter& waiter : line_.order()) cut_loose(static_cast<Hold&>(waiter));
    if (features_) {
        for (detail::Attachment& attachment : features_->attachments) attachment.resource = nullptr;
        for (detail::Combination* combination : features_->combinations) {
            for (std::size_t i = 0; i < combination->needs.size(); ++i) {
                if (combination->needs[i].resource != this) continue;
                combination->needs[i].resource = nullptr;
                for (Ranked& wait : combination->waits) cut_loose(static_cast<detail::JointWait&>(wait).claim_at(i));
            }
        }
    }
    line_.report_dismissed(line_.dismiss());
}

void Resource::begin_claim(Hold& claim, int units, Site site, Time patience) {
    claim.puck_ = simulation().begin_wait(site, patience);
    if (units < 1 || units > largest_request_) [[unlikely]]
        reject(units < 1 ? fmt::format("a request must be for at least 1 unit, not {}", units)
                         : fmt::format("{} units were asked for, but it never has more than {}. If set_capacity will "
                                       "raise that, say so with the option max_capacity",
                                       units, largest_request_),
               site);
    claim.resource_ = this;
    claim.wanted_ = units;
    claim.amount = units;
    claim.priority_ = simulation().active_priority();
    claim.outcome_ = preempted_;
}

bool Resource::take_at_once(Hold& claim, int units, Site site, Time patience) {
    begin_claim(claim, units, site, patience);
    if (units > free_ || ((!line_.empty() || features_) && !admits(claim))) return false;
    line_.record_served(0);
    take_units(claim, units);
    begin_holding(claim);
    tell_seized(claim.puck_, units);
    return true;
}

bool Resource::admits(Hold& claim) {
    if (!line_.empty()) line_.rank(claim, claim.puck_, claim.priority_);
    const bool joint_waits_go_first = line_.choice_is_due() && features_ && !features_->combinations.empty();
    return !joint_waits_go_first && line_.admits(claim, free_);
}

Hold Resource::try_seize(int units, Site site) {
    Hold hold;
    take_at_once(hold, units, site, {});
    return hold;
}

void Resource::balk(Hold& claim, Site site, bool allowed) {
    if (!allowed) reject("its line is at the queue_limit, and this call cannot fail. Use seize_or_balk or a call with a time-out", site);
    claim.state_ = Hold::State::balked;
    if (ended()) return;
    note_change();
    ++balks_;
    announce("balk", claim.puck_, claim.wanted_);
}

bool Resource::enqueue(Hold& claim, Wait& wait, Site site, bool may_balk) {
    if (line_is_full()) [[unlikely]] {
        balk(claim, site, may_balk);
        return false;
    }
    if (largest_request_ == 1 && !may_balk && !holders_.empty() && holders_.front().puck_ == claim.puck_) [[unlikely]]
        reject("this puck holds it already, so it would wait for itself. Release it first", site);
    stand_in_line(claim, wait);
    if (free_ > 0) look_again();
    return true;
}

void Resource::stand_in_line(Hold& claim, Wait& wait) {
    note_change();
    line_.rank(claim, claim.puck_, claim.priority_);
    claim.state_ = Hold::State::queued;
    line_.join(claim, wait);
    line_.insert(claim);
    announce("queue", claim.puck_, claim.wanted_);
}

void Resource::leave_line(Hold& claim, bool gave_up) {
    note_change();
    if (claim.state_ == Hold::State::queued) line_.erase(claim);
    claim.state_ = Hold::State::empty;
    gave_up ? line_.leave_unserved(claim) : line_.leave_unrecorded(claim);
    announce(gave_up ? "give up" : "leave line", claim.puck_, claim.wanted_);
    if (claim.taken_ > 0) return_units(claim, claim.taken_);
}

bool Resource::serve_next(bool first) {
    if (features_) [[unlikely]]
        return serve_with_features(first);
    Waiter* chosen = line_.next(free_);
    if (chosen != nullptr) serve(static_cast<Hold&>(*chosen), first);
    return chosen != nullptr;
}

bool Resource::serve_with_features(bool first) {
    Waiter* chosen = line_.next(free_);
    if (!features_->combinations.empty() && detail::JointWait::serve_best(*this, chosen, first)) return true;
    if (line_.empty()) return false;
    auto& head = static_cast<Hold&>(line_.order().front());
    if (chosen != &head && head.preempts_ && head.state_ == Hold::State::queued && make_room_for(head)) chosen = &head;
    if (chosen != nullptr) {
        serve(static_cast<Hold&>(*chosen), first);
        tell_evicted();
    } else if (line_.rules().head_of_line == HeadOfLine::takes_part && free_ > 0 && head.amount > free_) {
        head.amount -= free_;
        take_units(head, free_);
    }
    return chosen != nullptr;
}

void Resource::serve(Hold& claim, bool first) {
    line_.erase(claim);
    take_units(claim, claim.wanted_ - claim.taken_);
    if (claim.state_ == Hold::State::evicted) [[unlikely]]
        return restore(claim);
    line_.leave_served(claim);
    begin_holding(claim);
    const Puck puck = claim.puck_;
    const int units = claim.wanted_;
    static_cast<detail::ResourceWait*>(claim.presence.wait)->served(first);
    tell_seized(puck, units);
}

void Resource::take_units(Hold& claim, int units) {
    claim.taken_ += units;
    if (features_ && features_->options.numbered) [[unlikely]]
        features_->numbers.give(claim.first_number_, units);
    change_use(units);
}

void Resource::return_units(Hold& claim, int units) {
    claim.taken_ -= units;
    if (features_ && features_->options.numbered) [[unlikely]]
        features_->numbers.take_back(claim.first_number_, units);
    change_use(-units);
}

void Resource::change_use(int units) {
    if (ended()) return;
    note_change();
    free_ -= units;
    use_.set_count(clock().ticks(), in_use_ += units);
    if (features_) [[unlikely]]
        record_capacity();
}

void Resource::begin_holding(Hold& claim) {
    if (claim.state_ != Hold::State::evicted) {
        claim.seniority_ = ++seizures_;
        if (!ended()) entries_ += claim.wanted_;
    }
    claim.state_ = Hold::State::held;
    claim.rank = -std::int64_t{claim.priority_};
    claim.order = claim.seniority_;
    holders_.insert(claim);
}

void Resource::tell_seized(Puck puck, int units) {
    announce("seize", puck, units);
    if (features_ && features_->options.on_seize && !ended()) [[unlikely]]
        call_hook([&] { features_->options.on_seize(puck, units); });
}

void Resource::release(Hold& hold) {
    const Hold::State state = hold.state_;
    if (state == Hold::State::held) [[likely]] {
        holders_.remove(hold);
    } else if (state == Hold::State::evicted) {
        line_.erase(hold);
        hold.puck_.resume_delays();
    } else {
        leave_line(hold, true);
    }
    hold.state_ = Hold::State::empty;
    return_units(hold, hold.taken_);
    if (state >= Hold::State::held) tell_released(hold.puck_, hold.wanted_);
    look_again();
}

void Resource::tell_released(Puck puck, int units) {
    announce("release", puck, units);
    if (features_ && features_->options.on_release && !ended()) [[unlikely]]
        call_hook([&] { features_->options.on_release(puck, units); });
}

void Hold::give_up() { resource_->release(*this); }

namespace detail {

void ResourceWait::served(bool first) {
    first ? grant_first() : grant();
    if (count_ > 1) leave_lines(false);
}

void ResourceWait::withdraw() { leave_lines(true); }

void ResourceWait::leave_lines(bool gave_up) {
    // All must be out before any resource looks again, or another of them could be served.
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting()) claim->resource_->leave_line(*claim, gave_up);
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->resource_ != nullptr && !*claim) claim->resource_->look_again();
}

void ResourceWait::pass_on() {
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) claim->release();
}

void ResourceWait::on_priority_change() {
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        if (!claim->is_waiting()) continue;
        SupplyLine& line = claim->resource_->line_;
        const std::int64_t rank = line.rank_of(puck(), claim->priority_ = priority());
        if (claim->state_ == Hold::State::queued) line.erase(*claim);
        claim->rank = rank;
        if (claim->state_ == Hold::State::queued) line.insert(*claim);
    }
    after_reranking();
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting()) claim->resource_->look_again();
}

std::string ResourceWait::describe() const {
    std::vector<std::string> parts;
    for (const Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        if (!claim->is_waiting()) continue;
        const Resource& resource = *claim->resource_;
        std::string part = (claim->wanted_ > 1 ? fmt::format("{} units of ", claim->wanted_) : "") + resource.label();
        if (const Puck holder = resource.first_holder())
            part += fmt::format(" (held by {}{})", holder.label(), resource.holders_.after(resource.holders_.front()) ? " and others" : "");
        parts.push_back(std::move(part));
    }
    return fmt::format("{}", fmt::join(parts, conjunction()));
}

void ResourceWait::list_obstacles(Obstacles& obstacles) const {
    for (const Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting() && (claim->state_ == Hold::State::queued || claim->wanted_ > claim->resource_->free_))
            obstacles.elements.push_back(claim->resource_);
}

}  // namespace detail
}  // namespace pucksim
