#include <pucksim/model/resource.hpp>

#include <fmt/format.h>

#include "resource_steps.hpp"

namespace pucksim {

[[gnu::always_inline]] inline void detail::ResourceWait::served(bool first) {
    first ? grant_first() : grant();
    if (count_ > 1) leave_lines(false);
}

Resource::Line::Line(Resource& owner, ResourceOptions& options)
    : SupplyLine(owner, options.discipline, options.rules, LineKind::main, options.wait_bins), resource(owner) {}

Resource::Resource(Simulation& simulation, const char* kind, std::string name, int capacity, ResourceOptions options,
                   Site site)
    : Element(simulation, kind, std::move(name), site),
      free_(capacity),
      capacity_(capacity),
      preempted_(options.preempted),
      queue_limit_(options.queue_limit.value_or(std::numeric_limits<std::int64_t>::max())),
      line_(*this, options) {
    allow_capacity(capacity, site);
    allow_capacity(options.max_capacity, site);
    if (queue_limit_ < 0) reject(fmt::format("its queue_limit cannot be negative ({})", queue_limit_), site);
    if (options.push_out && !options.queue_limit) reject("push_out needs a queue_limit", site);
    const DispatchRules& rules = options.dispatch;
    const bool matches = rules.may_take || rules.rank_waiters;
    const bool has_rules = matches || rules.rank_units || rules.unit_order != UnitOrder::lowest_number;
    if (options.numbered || has_rules || options.push_out || options.discipline.choose ||
        !options.shifts.changes.empty() || !options.roster.empty() ||
        options.rules.head_of_line == HeadOfLine::takes_part || options.on_seize || options.on_release ||
        options.on_preempt || options.on_failure || options.on_repair || options.on_shift_change) {
        features().options = std::move(options);
        features_->has_use_hooks = features_->options.on_seize || features_->options.on_release;
        features_->start_shifts();
        features_->reports_units = has_rules;
        if (features_->options.numbered) units();
        if (has_rules) units().make_all(site);
        if (matches) match_units(site);
    }
    // A resource with no capacity, no shifts and no max_capacity must be waiting for set_capacity, so any request goes.
    if (largest_request_ == 0) largest_request_ = std::numeric_limits<int>::max();
}

Resource::~Resource() {
    const auto cut_loose = [this](Hold& hold) {
        if (hold.state_ == Hold::State::evicted || hold.is_stalled()) hold.puck_.resume_delays(*this);
        hold.state_ = Hold::State::empty;
        hold.first_number_ = 0;
        hold.resource_ = nullptr;
        hold.indexed = false;  // Its list goes with the resource, but the hold may be used again.
    };
    for (Hold& hold : holders_) cut_loose(hold);
    each_in_order(cut_loose);
    if (features_) {
        for (const auto* list : {&features_->attachments, &features_->listeners})
            for (detail::Attachment& attachment : *list) attachment.resource = nullptr;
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

[[gnu::noinline]] void Resource::reject_request(int units, Site site) const {
    if (units < 1) reject(fmt::format("a request must be for at least 1 unit, not {}", units), site);
    reject(
        fmt::format("{} units were asked for, but it never has more than {}. If set_capacity will raise that, say so "
                    "with the option max_capacity",
                    units, largest_request_),
        site);
}

void Resource::prepare_for_terms(const SeizeOptions& options, bool wants_batch, Site site) {
    if (options.pieces < 0) reject(fmt::format("a job cannot have {} pieces", options.pieces), site);
    if (options.unit != 0 && options.units != 1)
        reject(fmt::format("a request for unit {} cannot be for {} units", options.unit, options.units), site);
    if (options.unit != 0) unit(options.unit, site);
    if (options.unit != 0 || wants_batch || line_.rules().head_of_line == HeadOfLine::is_passed) match_units(site);
}

void Resource::set_setup_time(std::function<Time(int, int)> setup_time) {
    units().setup_times = std::make_unique<detail::SetupTimes>(std::move(setup_time));
}

void Resource::hold_up(const detail::WatchedHold& hold, bool is_held_up) {
    features_->units->hold_up((*features_->units)[hold.unit_number()], is_held_up);
}

ResourceUnit& Resource::unit_of(const detail::WatchedHold& hold) const {
    return (*features_->units)[hold.unit_number()];
}

Hold Resource::request(const SeizeOptions& options, Delay patience, bool may_fail, bool preempts) {
    Hold hold;
    if (options.type) units();
    set_terms(hold, options, false, patience.site());
    if (!(preempts ? take_or_preempt(hold, options.units, patience.site(), patience.time())
                   : take_at_once(hold, options.units, patience.site(), patience.time())))
        may_fail ? wait_in_line_for(patience, hold) : wait_in_line(hold, patience.site());
    return hold;
}

bool Resource::take_at_once(Hold& claim, int units, Site site, Time patience) {
    begin_claim(claim, units, site, patience);
    if (units > free_ || ((!line_.empty() || features_) && !admits(claim))) return false;
    quickly_if_quiet(
        [ this, &claim ](bool plain) __attribute__((always_inline)) { give_without_wait(claim, plain); }, !features_);
    return true;
}

[[gnu::noinline]] bool Resource::admits(Hold& claim) {
    if (!line_.empty() || line_.length() > 0)
        line_.rank(claim, claim.puck_, claim.priority_);
    else if (!(features_ && features_->matcher) && !line_.discipline().choose && !ended())
        return claim.wanted_ <= free_;
    if (features_ && features_->matcher) {
        if (claim.has_terms_ && claim.terms.wants_batch) return false;
        if (line_.rules().after_release != AfterRelease::free_for_all && !features_->matcher->lets_newcomers_pass())
            return false;
    }
    const bool joint_waits_go_first = line_.choice_is_due() && features_ && !features_->combinations.empty();
    return !joint_waits_go_first && line_.admits(claim, claim.puck_, spare_for(claim));
}

Hold Resource::try_seize(int units, Site site) {
    Hold hold;
    take_at_once(hold, units, site, {});
    return hold;
}

bool Resource::push_out_for(Hold& claim) {
    if (!features_ || !features_->options.push_out || ended()) return false;
    line_.rank(claim, claim.puck_, claim.priority_);
    Hold* last = nullptr;
    const auto consider = [&](Hold& waiter) {
        if (waiter.state_ == Hold::State::queued && waiter.may_fail_ &&
            (last != nullptr ? *last : claim).before(waiter))
            last = &waiter;
    };
    if (features_->matcher) each_in_order(consider);
    for (Waiter* waiter = line_.empty() ? nullptr : &line_.order().back();
         last == nullptr && waiter != nullptr && claim.before(*waiter); waiter = line_.order().before(*waiter))
        consider(static_cast<Hold&>(*waiter));
    if (last == nullptr) return false;
    features_->pushed_out.add();
    Wait& wait = *last->presence.wait;
    // The waiter leaves the line before its wait ends, so that nobody is served until the newcomer has joined.
    leave_line(*last, true, true);
    last->state_ = Hold::State::pushed_out;
    wait.orphan();
    wait.end_early();
    return true;
}

[[gnu::noinline]] void Resource::balk(Hold& claim, Site site, bool allowed) {
    if (!allowed)
        reject("its line is at the queue_limit, and this call cannot fail. Use seize_or_balk or a call with a time-out",
               site);
    claim.state_ = Hold::State::balked;
    note_change();
    balks_.add();
    announce(Happened::balk, claim.puck_, claim.wanted_);
}

[[gnu::noinline]] bool Resource::enqueue_at_limit(Hold& claim, Wait& wait, Site site, bool may_balk) {
    if (push_out_for(claim)) return enqueue(claim, wait, site, may_balk);
    balk(claim, site, may_balk);
    return false;
}

bool Resource::enqueue(Hold& claim, Wait& wait, Site site, bool may_balk) {
    if (line_is_full()) [[unlikely]]
        return enqueue_at_limit(claim, wait, site, may_balk);
    if (largest_request_ == 1 && !may_balk && !holders_.empty() && holders_.front().puck_ == claim.puck_) [[unlikely]]
        reject("this puck holds it already, so it would wait for itself. Release it first", site);
    quickly_if_quiet(
        [ this, &claim, &wait ](bool plain) __attribute__((always_inline)) { stand_in_line(claim, wait, plain); },
        !features_);
    if (free_ > 0) look_again();
    return true;
}

[[gnu::noinline]] void Resource::leave_line(Hold& claim, bool gave_up, bool is_pushed_out) {
    note_change();
    if (claim.state_ == Hold::State::queued) take_from_order(claim);
    claim.state_ = Hold::State::empty;
    gave_up ? line_.leave_unserved(claim) : line_.leave_unrecorded(claim);
    announce({.kind = gave_up ? Happened::give_up : Happened::leave_line,
              .puck = claim.puck_,
              .amount = static_cast<double>(claim.wanted_),
              .is_dropped = is_pushed_out});
    if (claim.taken_ > 0) return_units(claim, claim.taken_);
}

bool Resource::serve_next(bool first) {
    if (detail::rarely(features_ != nullptr)) {
        if (features_->matcher) return features_->matcher->serve_next(first);
        if (!features_->combinations.empty() || line_.rules().head_of_line == HeadOfLine::takes_part)
            return serve_with_features(first);
    }
    if (detail::rarely(head_preempts())) return serve_with_features(first);
    auto* chosen = static_cast<Hold*>(line_.next(free_));
    if (chosen == nullptr) return false;
    quickly_if_quiet(
        [ this, chosen, first ](bool plain) __attribute__((always_inline)) { serve(*chosen, first, plain); },
        !features_);
    return free_ > 0 || head_preempts();
}

[[gnu::noinline]] bool Resource::serve_with_features(bool first) {
    Waiter* chosen = line_.next(free_);
    if (features_ && !features_->combinations.empty()) {
        while (chosen != nullptr) {
            const int spare = spare_for(static_cast<Hold&>(*chosen));
            if (chosen->amount <= spare) break;
            chosen = line_.next(spare);
        }
        if (detail::JointWait::serve_best(*this, chosen, first)) return true;
    }
    if (line_.empty()) return false;
    auto& head = static_cast<Hold&>(line_.order().front());
    if (detail::Victims victims; chosen != &head && head.preempts_ && head.state_ == Hold::State::queued &&
                                 find_victims(head, victims) && line_.approves(head, head.puck_)) {
        evict(victims);
        chosen = &head;
    }
    if (chosen != nullptr) {
        serve_one(static_cast<Hold&>(*chosen), first);
        tell_evicted();
    } else if (line_.rules().head_of_line == HeadOfLine::takes_part && !line_.discipline().choose) {
        if (const int part = spare_for(head); part > 0 && head.amount > part) {
            head.amount -= part;
            take_units(head, part);
        }
    }
    return chosen != nullptr;
}

[[gnu::always_inline]] inline void Resource::serve(Hold& claim, bool first, bool plain) {
    take_from_order(claim, plain);
    take_units(claim, claim.wanted_ - claim.taken_, plain);
    if (claim.state_ == Hold::State::evicted) [[unlikely]]
        return restore(claim);
    line_.leave_served(claim);
    begin_holding(claim);
    static_cast<detail::ResourceWait*>(claim.presence.wait)->served(first);
    tell_seized(claim, plain);
}

void Resource::serve_one(Hold& claim, bool first) { serve(claim, first); }

[[gnu::always_inline]] inline void Resource::take_back(Hold& hold, bool plain) {
    const Hold::State state = hold.state_;
    const int number = hold.first_number_;
    if (state == Hold::State::held) [[likely]] {
        holders_.remove(hold);
        if (!plain && hold.is_stalled()) [[unlikely]] {
            features_->units->take_back_broken(hold, hold.wanted_);
            hold.puck_.resume_delays(*this);
        }
    } else if (state == Hold::State::evicted) {
        take_from_order(hold);
        hold.puck_.resume_delays(*this);
    } else {
        leave_line(hold, true);
    }
    hold.state_ = Hold::State::empty;
    if (!plain && features_ && features_->crews && state == Hold::State::held && !ended())
        features_->crews->on_release(hold.seniority_, hold.taken_);
    return_units(hold, hold.taken_, state == Hold::State::held, plain);
    if (state >= Hold::State::held) tell_released(hold, hold.wanted_, number, plain);
}

void Hold::give_up(bool is_destroyed) {
    resource_->quickly_if_quiet(
        [ this, is_destroyed ](bool plain) __attribute__((always_inline)) {
            Resource& resource = *resource_;
            if (!plain && is_destroyed) check_owner(true);
            resource.take_back(*this, plain);
            if (!plain)
                resource.look_again();
            else if (!resource.line_.empty())
                resource.line_.look_again();
        },
        state_ == State::held && doubt_ == Doubt::none && !resource_->features_);
}

void detail::ResourceWait::release_together(std::span<Hold> holds) {
    boost::container::small_vector<Resource*, 8> freed;
    for (Hold& hold : holds) {
        if (!hold) continue;
        hold.check_owner(false);
        freed.push_back(hold.resource_);
        hold.resource_->take_back(hold);
    }
    for (Resource* resource : freed) resource->look_again();
}

}  // namespace pucksim
