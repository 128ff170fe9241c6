#include <fmt/format.h>
#include <fmt/ranges.h>

#include "resource_steps.hpp"

namespace pucksim::detail {

void ResourceWait::withdraw() { leave_lines(!moves_on()); }

void ResourceWait::leave_lines(bool gave_up) {
    // Every claim must leave its line before any resource serves again, or another of these claims could be served.
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting()) claim->resource_->leave_line(*claim, gave_up);
    // Skip a resource whose choice is already scheduled. Two that share a long line would otherwise recurse deeply.
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->resource_ != nullptr && !*claim && !claim->resource_->line_.choice_is_due())
            claim->resource_->look_again();
}

void ResourceWait::pass_on() { release_together({claims_, count_}); }

void ResourceWait::on_priority_change() {
    for (Hold* claim = claims_; claim != claims_ + count_; ++claim) {
        if (!claim->is_waiting()) continue;
        SupplyLine& line = claim->resource_->line_;
        const std::int64_t rank = line.rank_of(puck(), claim->priority_ = priority());
        if (claim->state_ == Hold::State::queued) claim->resource_->take_from_order(*claim);
        claim->rank = rank;
        if (claim->state_ == Hold::State::queued) claim->resource_->put_in_order(*claim);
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
        if (claim->has_terms_ && claim->terms.wants_batch) part.insert(0, "a batch at ");
        if (claim->has_terms_ && claim->terms.unit != 0)
            part.insert(0, fmt::format("unit {} of ", claim->terms.unit));
        else if (const Puck holder = resource.first_holder())
            part += fmt::format(" (held by {}{})", holder.label(),
                                resource.holders_.after(resource.holders_.front()) ? " and others" : "");
        parts.push_back(std::move(part));
    }
    return fmt::format("{}", fmt::join(parts, conjunction()));
}

std::vector<std::pair<const Element*, const Ranked*>> ResourceWait::places() const {
    std::vector<std::pair<const Element*, const Ranked*>> found;
    for (const Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting()) found.emplace_back(claim->resource_, static_cast<const Ranked*>(claim));
    return found;
}

std::optional<Time> ResourceWait::waiting_since() const {
    for (const Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting()) return Time::from_ticks(claim->presence.since);
    return {};
}

void ResourceWait::list_obstacles(Obstacles& obstacles) const {
    for (const Hold* claim = claims_; claim != claims_ + count_; ++claim)
        if (claim->is_waiting() && (claim->state_ == Hold::State::queued || claim->wanted_ > claim->resource_->free_ ||
                                    claim->resource_->features_->matcher))
            obstacles.elements.push_back(claim->resource_);
}

}  // namespace pucksim::detail
