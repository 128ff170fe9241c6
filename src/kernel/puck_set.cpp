#include <pucksim/kernel/puck_set.hpp>

#include <cmath>

namespace pucksim {

PuckSet::PuckSet(Simulation& simulation, std::string name, SetOrder order, Site site)
    : Element(simulation, "set", std::move(name), site), order_(order) {}

void PuckSet::insert(Puck puck, double rank, Site site) {
    if (ended()) return;
    note_change();
    detail::Record* record = detail::Scheduler::alive(puck);
    if (record == nullptr) reject(puck.label() + " has finished, so it cannot be inserted", site);
    if (has(puck)) reject(puck.label() + " is already a member. Remove it first", site);
    if (std::isnan(rank)) reject("a rank cannot be NaN", site);
    ++insertions_;
    add(*record, Ranked::rank_of(rank), order_ == SetOrder::first_in ? insertions_ : -insertions_);
    sizes_.add(1);
    announce(Happened::insert, puck);
}

bool PuckSet::remove(Puck puck, Site site) {
    detail::forbid_in_condition("a write", site);
    return drop(puck);
}

void PuckSet::on_dropped(Puck puck) {
    note_change();
    sizes_.add(-1);
    announce(Happened::remove, puck);
}

Puck PuckSet::take_first(Site site) {
    const Puck puck = first();
    if (!puck) reject("it is empty. Write wait_until([&] { return !set.empty(); }) first", site);
    remove(puck, site);
    return puck;
}

std::int64_t PuckSet::size() const { return read(sizes_.count()); }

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

void PuckSet::summarize(Summary& summary) const {
    summary.add("size", sizes_.value());
    summary.add("mean_size", sizes_.mean());
    summary.add("max_size", sizes_.max());
}

}  // namespace pucksim
