#include <pucksim/kernel/puck_set.hpp>

#include <cmath>

namespace pucksim {

PuckSet::PuckSet(Simulation& simulation, std::string name, SetOrder order, Site site)
    : Element(simulation, "set", std::move(name), site), order_(order), sizes_(clock().ticks(), 0) {}

void PuckSet::insert(Puck puck, double rank, Site site) {
    if (ended()) return;
    note_change();
    detail::Record* record = detail::Scheduler::alive(puck);
    if (record == nullptr) reject(puck.label() + " has finished, so it cannot be inserted", site);
    if (has(puck)) reject(puck.label() + " is already a member. Remove it first", site);
    if (std::isnan(rank)) reject("a rank cannot be NaN", site);
    ++insertions_;
    add(*record, Ranked::rank_of(rank), order_ == SetOrder::first_in ? insertions_ : -insertions_);
    sizes_.set_count(clock().ticks(), ++size_);
    announce("insert", puck);
}

bool PuckSet::remove(Puck puck, Site site) {
    detail::forbid_in_condition("a write", site);
    return drop(puck);
}

void PuckSet::on_dropped(Puck puck) {
    if (ended()) return;
    note_change();
    sizes_.set_count(clock().ticks(), --size_);
    announce("remove", puck);
}

Puck PuckSet::take_first(Site site) {
    const Puck puck = first();
    if (!puck) reject("it is empty. Write wait_until([&] { return !set.empty(); }) first", site);
    remove(puck, site);
    return puck;
}

std::int64_t PuckSet::size() const {
    note_read();
    return size_;
}

bool PuckSet::contains(Puck puck) const {
    note_read();
    return has(puck);
}

Puck PuckSet::first() const {
    return find([](Puck) { return true; });
}

std::vector<Puck> PuckSet::members() const {
    note_read();
    std::vector<Puck> pucks;
    for (const detail::Membership& member : members_) pucks.push_back(puck_of(member));
    return pucks;
}

void PuckSet::reset_statistics() { sizes_.reset(clock().ticks()); }

void PuckSet::summarize(Summary& summary) const {
    summary.add("size", static_cast<double>(size_));
    summary.add("mean_size", sizes_.mean(clock().ticks()));
    summary.add("max_size", sizes_.max());
}

}  // namespace pucksim
