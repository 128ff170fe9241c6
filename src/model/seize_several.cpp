#include <pucksim/model/seize_several.hpp>

#include <algorithm>

#include "resource_steps.hpp"

namespace pucksim {
namespace detail {

std::vector<Hold> JointWait::begin_claims(const std::vector<Need>& needs, Delay patience) {
    if (needs.empty()) throw_model_error("the list of resources to seize is empty", patience.site());
    std::vector<Hold> claims(needs.size());
    for (std::size_t i = 0; i < needs.size(); ++i) {
        Resource& resource = *needs[i].resource;
        resource.begin_claim(claims[i], needs[i].units, patience.site(), patience.time());
        if (std::exchange(resource.last_listed_in_, claims.data()) == claims.data() &&
            std::count_if(needs.begin(), needs.end(), [&](const Need& need) { return need.resource == &resource; }) > 1)
            resource.reject("it is in the list twice. List it once, with the number of units", patience.site());
    }
    for (const Need& need : needs) need.resource->last_listed_in_ = nullptr;
    return claims;
}

Hold JointWait::seize_any(const std::vector<Need>& choices, Delay patience, bool may_fail) {
    std::vector<Hold> claims = begin_claims(choices, patience);
    for (Hold& claim : claims)
        if (claim.resource_->take_at_once(claim, claim.wanted_, patience.site(), patience.time()))
            return std::move(claim);

    ResourceWait wait{claims.data(), claims.size()};
    for (Hold& claim : claims)
        if (!claim.resource_->line_is_full()) claim.resource_->stand_in_line(claim, wait);
    if (std::none_of(claims.begin(), claims.end(), [](const Hold& claim) { return claim.is_waiting(); })) {
        for (Hold& claim : claims) claim.resource_->balk(claim, patience.site(), may_fail);
        return std::move(claims.front());
    }
    for (Hold& claim : claims)
        if (claim.is_waiting()) claim.resource_->look_again();
    wait.block_for(patience.time());
    for (Hold& claim : claims)
        if (claim || claim.dropped()) return std::move(claim);
    return {};
}

Holds JointWait::seize_all(const std::vector<Need>& needs, Delay patience, bool may_fail, bool preempts) {
    std::vector<Hold> claims = begin_claims(needs, patience);
    for (Hold& claim : claims) claim.preempts_ = preempts;
    JointWait wait{claims};
    if (std::all_of(claims.begin(), claims.end(),
                    [](Hold& claim) { return claim.resource_->admits(claim) || can_preempt(claim); })) {
        wait.take_all(false, false);
        return Holds{std::move(claims)};
    }
    for (Hold& claim : claims) {
        if (!claim.resource_->line_is_full()) continue;
        claim.resource_->balk(claim, patience.site(), may_fail);
        return {};
    }
    wait.join(needs);
    return wait.block_for(patience.time()) ? Holds{std::move(claims)} : Holds{};
}

void JointWait::join(const std::vector<Need>& needs) {
    const auto same = [](const Need& a, const Need& b) { return a.resource == b.resource && a.units == b.units; };
    // Only the first wait of a combination is offered units. A rule may refuse it, so under a rule none is shared.
    const bool any_chooses = std::any_of(needs.begin(), needs.end(), [](const Need& need) {
        const auto& features = need.resource->features_;
        return need.resource->line_.discipline().choose || (features && features->options.dispatch.may_take);
    });
    for (Combination* known : needs.front().resource->features().combinations)
        if (!any_chooses && known->preempts == claims_->preempts_ &&
            std::equal(needs.begin(), needs.end(), known->needs.begin(), known->needs.end(), same))
            combination_ = known->shared_from_this();
    if (!combination_) {
        combination_ = std::make_shared<Combination>();
        combination_->needs = needs;
        combination_->preempts = claims_->preempts_;
        for (const Need& need : needs) need.resource->features().combinations.push_back(combination_.get());
    }
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        Resource& resource = *claim->resource_;
        resource.count_in_line(*claim, *this);
        claim->state_ = Hold::State::joint;
    }
    stand_in_combination();
}

void JointWait::stand_in_combination() {
    rank = claims_->rank;
    order = claims_->order;
    combination_->waits.insert(*this);
}

void JointWait::after_reranking() {
    combination_->waits.remove(*this);
    stand_in_combination();
}

void JointWait::leave_combination() {
    const std::shared_ptr<Combination> combination = std::exchange(combination_, nullptr);
    if (!combination) return;
    combination->waits.remove(*this);
    if (!combination->waits.empty()) return;
    for (const Need& need : combination->needs)
        if (need.resource != nullptr) std::erase(need.resource->features_->combinations, combination.get());
}

void JointWait::withdraw() {
    leave_combination();
    ResourceWait::withdraw();
}

bool JointWait::can_preempt(const Hold& claim) {
    Victims victims;
    return claim.preempts_ && claim.resource_->can_preempt(claim, victims);
}

bool JointWait::can_have_all(const Resource* but) const {
    return std::all_of(claims_, claims_ + count_, [&](const Hold& claim) {
        const Resource* at = claim.resource_;
        return at != nullptr &&
               (at == but || at->line_.admits(claim, puck(), at->spare_for(claim)) || can_preempt(claim));
    });
}

Hold& JointWait::claim_on(const Resource& resource) const {
    return *std::find_if(claims_, claims_ + count_, [&](const Hold& claim) { return claim.resource_ == &resource; });
}

void JointWait::add_offers(const Resource& resource, std::vector<Waiter*>& offers) {
    for (const Combination* combination : resource.features_->combinations) {
        const auto& wait = static_cast<JointWait&>(combination->waits.front());
        if (Hold& claim = wait.claim_on(resource); claim.wanted_ <= resource.free_ && wait.can_have_all(&resource))
            offers.push_back(&claim);
    }
}

bool JointWait::serve_best(Resource& resource, const Waiter* rival, bool first) {
    const bool chooses = resource.line_.discipline().choose != nullptr;
    if (chooses && rival != nullptr) {
        if (static_cast<const Hold*>(rival)->state_ != Hold::State::joint) return false;
        static_cast<JointWait*>(rival->presence.wait)->take_all(true, first);
        return true;
    }
    JointWait* best = nullptr;
    for (const Combination* combination : resource.features_->combinations) {
        if ((resource.free_ <= 0 || chooses) && !combination->preempts) continue;
        auto& wait = static_cast<JointWait&>(combination->waits.front());
        const Hold& claim = wait.claim_on(resource);
        if ((rival != nullptr && !claim.before(*rival)) || !wait.can_have_all()) continue;
        best = &wait;
        rival = &claim;
    }
    if (best != nullptr) best->take_all(true, first);
    return best != nullptr;
}

bool JointWait::will_be_served(Puck stopping) const {
    std::vector<const Element*> closed;
    for (const Hold& claim : std::span{claims_, count_}) {
        if (claim.resource_ == nullptr) return false;
        closed.push_back(claim.resource_);
    }
    bool lacks_any = false;
    bool look_is_due = false;
    bool any_chooses = false;
    for (const Hold& claim : std::span{claims_, count_}) {
        const Resource& resource = *claim.resource_;
        const bool chooses = resource.line_.discipline().choose != nullptr;
        any_chooses = any_chooses || chooses;
        look_is_due = look_is_due || resource.line_.look_is_due();
        int missing = claim.wanted_ - resource.read(resource.free_);
        if (missing <= 0 && (chooses || resource.line_.admits(claim, puck(), resource.free_))) continue;
        lacks_any = true;
        missing = std::max(missing, 1);
        for (auto holder = resource.holders_.begin(); missing > 0 && holder != resource.holders_.end(); ++holder)
            if (is_on_its_way((*holder).puck_, closed, stopping)) missing -= (*holder).taken_;
        if (missing > 0) return false;
    }
    return lacks_any || (look_is_due && !any_chooses);
}

void JointWait::take_all(bool waited, bool first) {
    leave_combination();
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        Resource& resource = *claim->resource_;
        waited ? resource.line_.leave_served(*claim) : resource.line_.record_no_wait();
        if (Victims victims; claim->preempts_ && resource.find_victims(*claim, victims)) resource.evict(victims);
        resource.take_units(*claim, claim->wanted_);
        resource.begin_holding(*claim);
    }
    if (waited) first ? grant_first() : grant();
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) claim->resource_->tell_seized(*claim);
    if (!claims_->preempts_) return;
    // A victim may have had more units than were needed.
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        claim->resource_->tell_evicted();
        claim->resource_->look_again();
    }
}

}  // namespace detail

void Resource::Line::add_other_offers(std::vector<Waiter*>& offers) const {
    detail::JointWait::add_offers(resource, offers);
}

int Resource::spare_for(const Hold& claim) const {
    int spare = free_;
    if (!features_ || line_.discipline().choose || ended()) return spare;
    for (const detail::Combination* combination : features_->combinations) {
        const auto& wait = static_cast<detail::JointWait&>(combination->waits.front());
        const Hold& urgent = wait.claim_on(*this);
        if (spare <= 0 || urgent.priority_ <= claim.priority_ || !urgent.before(claim)) continue;
        if (!line_.reminder().ask([&] { return !wait.will_be_served(claim.puck_); }))
            spare = std::max(0, spare - urgent.wanted_);
    }
    return spare > 0 && features_->matcher ? std::min(spare, features_->matcher->count_free_for(claim)) : spare;
}

Holds seize_all(const std::vector<Need>& needs, Site site) {
    return detail::JointWait::seize_all(needs, {Time::never(), site}, false, false);
}

Holds try_seize_all_for(Delay patience, const std::vector<Need>& needs) {
    return detail::JointWait::seize_all(needs, patience, true, false);
}

Holds preempt_all(const std::vector<Need>& needs, Site site) {
    return detail::JointWait::seize_all(needs, {Time::never(), site}, false, true);
}

Hold seize_any(const std::vector<Need>& choices, Site site) {
    return detail::JointWait::seize_any(choices, {Time::never(), site}, false);
}

Hold try_seize_any_for(Delay patience, const std::vector<Need>& choices) {
    return detail::JointWait::seize_any(choices, patience, true);
}

}  // namespace pucksim
