#include "unit_pool.hpp"

#include <fmt/format.h>

#include "resource_features.hpp"

namespace pucksim {
namespace detail {

UnitPool::UnitPool(Resource& owner)
    : ElementPart(owner),
      Action(owner.simulation(), Stage::time_out),
      capacity_(owner.capacity_),
      resource_(owner),
      rules_(owner.features_->options.dispatch) {
    unit_order_ = rules_.unit_order;
    has_rules_for_units_ = rules_.may_take || rules_.rank_units;
    // The pucks that already hold units are given the first numbers.
    const auto number = [this](Hold& hold) {
        for (int i = 0; i < hold.taken_; ++i) {
            make_up_to(static_cast<int>(units_.size()) + 1);
            PooledUnit& unit = *units_.back();
            unit.hold = &hold;
            unit.next_of_hold = std::exchange(hold.first_number_, unit.number_);
            update(unit);
        }
    };
    for (Hold& hold : owner.holders_) number(hold);
    for (Waiter& waiter : owner.line_.order()) number(static_cast<Hold&>(waiter));
}

void UnitPool::make_up_to(int count) {
    while (std::ssize(units_) < count) {
        PooledUnit& unit =
            *units_.emplace_back(std::make_unique<PooledUnit>(resource_, static_cast<int>(units_.size()) + 1));
        join_shelf(unit);
        unit.state = unit.number_ <= capacity_ ? PooledUnit::idle : PooledUnit::away;
        unit.state_since = resource_.use_.start();
        update(unit);
    }
}

void UnitPool::make_all(Site site) {
    const bool has_no_limit = resource_.largest_request_ == std::numeric_limits<int>::max();
    const int count = has_no_limit ? resource_.most_units() : resource_.largest_request_;
    if (count > most_units)
        reject(fmt::format("at most {} units can be told apart, and it has {}", most_units, count), site);
    has_all_ = true;
    make_up_to(count);
}

void UnitPool::follow_capacity(int capacity) {
    constexpr int most_made_for_statistics = 10'000;
    const int higher = std::max(capacity, capacity_);
    const bool grows = has_all_ && higher > std::ssize(units_);
    grows ? make_all() : make_up_to(std::min(higher, most_made_for_statistics));
    const int lower = std::min(capacity, std::exchange(capacity_, capacity));
    for (int number = lower + 1; number <= higher && number <= std::ssize(units_); ++number) update((*this)[number]);
    if (grows)
        for (Attachment& attachment : resource_.features_->attachments) attachment.on_more_units();
}

void UnitPool::set_all_out(bool all_out) {
    if (std::exchange(all_out_, all_out) != all_out)
        for (const auto& unit : units_) update(*unit);
}

void UnitPool::join_shelf(PooledUnit& unit) {
    unit.shelf = &shelves_[unit.setup_];
    unit.shelf->rank = unit.setup_;
    unit.shelf->order = 0;
    ++unit.shelf->units;
}

[[gnu::always_inline]] inline void UnitPool::put_on_shelf(PooledUnit& unit) {
    if (unit.shelf->free.empty()) stocked_.insert(*unit.shelf);
    unit.shelf->free.insert(unit);
}

[[gnu::always_inline]] inline void UnitPool::take_off_shelf(PooledUnit& unit) {
    unit.shelf->free.remove(unit);
    if (unit.shelf->free.empty()) stocked_.remove(*unit.shelf);
}

[[gnu::always_inline]] inline void UnitPool::on_free(PooledUnit& unit) {
    unit.rank = 0;
    unit.order = unit.number_;
    switch (unit_order_) {
        case UnitOrder::lowest_number: break;
        case UnitOrder::longest_idle: unit.order = unit.has_been_used ? most_units + ++times_freed_ : unit.order; break;
        case UnitOrder::round_robin: unit.rank = round_ + (unit.number_ <= last_taken_ ? 1 : 0); break;
        case UnitOrder::least_used: unit.rank = unit.ticks_before_reset + unit.ticks_in[PooledUnit::working]; break;
    }
    put_on_shelf(unit);
    if (Matcher* matcher = resource_.features_->matcher.get()) matcher->on_free(unit);
}

[[gnu::always_inline]] inline void UnitPool::refresh(PooledUnit& unit) {
    const bool on_shift = unit.number_ <= capacity_;
    const bool is_free = on_shift && unit.hold == nullptr && !unit.is_down;
    if (!ended()) {
        if (const bool is_out = unit.is_down && on_shift; is_out != unit.counts_as_out) {
            unit.counts_as_out = is_out;
            resource_.features_->units_out += is_out ? 1 : -1;
            resource_.features_->own_units_out += is_out ? 1 : -1;
        }
        const bool works = unit.is_in_use();
        const auto in_use = unit.is_held_up ? PooledUnit::held_up : PooledUnit::working;
        const auto at_rest = unit.is_down || all_out_ ? PooledUnit::out_of_order : PooledUnit::idle;
        unit.enter(works ? in_use : on_shift ? at_rest : PooledUnit::away, clock());
        if (unit.wear) unit.wear->set_use(works ? 1 : 0);
    }
    if (std::exchange(unit.is_free, is_free) != is_free) is_free ? on_free(unit) : take_off_shelf(unit);
}

[[gnu::noinline]] void UnitPool::update(PooledUnit& unit) { refresh(unit); }

[[gnu::always_inline]] inline void UnitPool::set_hold(PooledUnit& unit, Hold* hold) {
    unit.hold = hold;
    // In the inlined copy, the compiler drops all that concerns outages, shifts and the end of the run.
    const bool is_usual = !unit.is_down && !unit.counts_as_out && unit.number_ <= capacity_ && !ended();
    is_usual ? refresh(unit) : update(unit);
}

void UnitPool::give(Hold& claim, int count) {
    for (; count > 0; --count) {
        PooledUnit& unit = promised != nullptr ? *std::exchange(promised, nullptr) : choose(claim);
        if (unit_order_ == UnitOrder::round_robin &&
            std::pair{unit.rank, unit.number_} > std::pair{round_, last_taken_})
            round_ = unit.rank, last_taken_ = unit.number_;
        if (claim.state_ != Hold::State::evicted && !ended()) ++unit.entries_;
        unit.next_of_hold = std::exchange(claim.first_number_, unit.number_);
        unit.is_held_up = false;
        unit.has_been_used = true;
        set_hold(unit, &claim);
    }
}

void UnitPool::take_back(Hold& hold, int count, bool is_job_done) {
    for (; count > 0; --count) {
        // The hold keeps any broken units whose repair it is waiting for.
        int* link = &hold.first_number_;
        while ((*this)[*link].is_stalled) link = &(*this)[*link].next_of_hold;
        PooledUnit& unit = (*this)[*link];
        *link = unit.next_of_hold;
        set_hold(unit, nullptr);
        if (ended()) continue;
        unit.idle_since_ = clock();
        if (is_job_done) {
            const int done = hold.has_terms_ ? hold.terms.pieces : 1;
            ++unit.jobs_since_setup_;
            unit.pieces.count(done, worn_);
            pieces.count(done, worn_);
        }
        if (!unit.outages.empty()) advance(unit);
    }
}

void UnitPool::follow_move(Hold& hold) {
    for (int number = hold.first_number_; number != 0; number = (*this)[number].next_of_hold)
        (*this)[number].hold = &hold;
}

void UnitPool::fail_worn() {
    for (PieceLimit* limit : std::exchange(worn_, {})) limit->failure->fire();
}

void UnitPool::set_setup(PooledUnit& unit, int type) {
    if (type == unit.setup_ || ended()) return;
    note_change();
    if (unit.is_free) take_off_shelf(unit);
    if (--unit.shelf->units == 0) shelves_.erase(unit.setup_);
    unit.setup_ = type;
    join_shelf(unit);
    ++unit.setups_;
    unit.jobs_since_setup_ = 0;
    if (!unit.is_free) return;
    put_on_shelf(unit);
    resource_.reconsider();
}

Usage UnitPool::usage_of(const PooledUnit& unit) const {
    const std::int64_t now = clock().ticks();
    const auto share = [&](PooledUnit::State state) {
        return static_cast<double>(unit.ticks_in[state] + (unit.state == state ? now - unit.state_since.ticks() : 0)) /
               static_cast<double>(now - resource_.use_.start().ticks());
    };
    return {share(PooledUnit::working), share(PooledUnit::idle) + share(PooledUnit::held_up),
            share(PooledUnit::out_of_order), share(PooledUnit::away)};
}

void UnitPool::reset() {
    for (const auto& unit : units_) {
        update(*unit);
        unit->ticks_before_reset += std::exchange(unit->ticks_in, {})[PooledUnit::working];
        unit->entries_ = unit->hold != nullptr ? 1 : 0;
        unit->setups_ = unit->failures_ = 0;
    }
}

void UnitPool::summarize(Summary& summary) const {
    double least = std::numeric_limits<double>::quiet_NaN();
    double most = least;
    for (const auto& unit : units_) {
        least = std::fmin(least, unit->utilisation());
        most = std::fmax(most, unit->utilisation());
    }
    summary.add({"min_unit_utilisation", Metric::Unit::share}, least);
    summary.add({"max_unit_utilisation", Metric::Unit::share}, most);
}

}  // namespace detail

detail::UnitPool& Resource::units() {
    if (!features().units) features_->units = std::make_unique<detail::UnitPool>(*this);
    return *features_->units;
}

ResourceUnit& Resource::unit(int number, Site site) {
    detail::UnitPool& pool = units();
    if (!pool.has_all()) pool.make_all(site);
    if (number < 1 || number > std::ssize(pool.all()))
        reject(fmt::format("it has no unit {}. Its units are numbered from 1 to {}", number, pool.all().size()), site);
    return pool[number];
}

void ResourceUnit::note_read() const { resource_.consult(Resource::history, 0); }

Puck ResourceUnit::holder() const {
    const Hold* hold = read(detail::PooledUnit::of(*this).hold);
    return hold != nullptr ? hold->puck_ : Puck{};
}

bool ResourceUnit::busy() const { return read(detail::PooledUnit::of(*this).is_in_use()); }

bool ResourceUnit::broken() const {
    const auto& unit = detail::PooledUnit::of(*this);
    return read(unit.is_down || unit.state == detail::PooledUnit::out_of_order);
}

bool ResourceUnit::on_shift() const { return is_on_offer_ || number_ <= resource_.capacity(); }

void ResourceUnit::set_setup(int type) { resource_.units().set_setup(detail::PooledUnit::of(*this), type); }

void ResourceUnit::replace_data(std::any value) {
    resource_.note_change();
    data_ = std::move(value);
    resource_.reconsider();
}

void ResourceUnit::reject_data(Site site) const {
    resource_.reject(fmt::format("unit {} has {}", number_,
                                 data_.has_value() ? "data of another type" : "no data. Call set_data first"),
                     site);
}

Usage ResourceUnit::usage() const { return read_statistic(resource_.units().usage_of(detail::PooledUnit::of(*this))); }

double ResourceUnit::utilisation() const {
    const Usage shares = usage();
    return shares.busy / (1 - shares.off_shift);
}

}  // namespace pucksim
