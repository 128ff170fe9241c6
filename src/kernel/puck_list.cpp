#include <pucksim/kernel/detail/puck_list.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

Membership** find_membership(Puck puck, const PuckList& list) {
    Record* record = Scheduler::alive(puck);
    if (record == nullptr) return nullptr;
    for (Membership** link = &record->extras().memberships; *link != nullptr; link = &(*link)->next_of_puck)
        if ((*link)->list == &list) return link;
    return nullptr;
}

}  // namespace

PuckList::~PuckList() {
    while (!members_.empty()) drop_quietly(puck_of(members_.front()));
}

Puck PuckList::puck_of(const Membership& membership) { return membership.record->handle(); }

void PuckList::add(Record& record, std::int64_t rank, std::int64_t order) {
    Membership& membership = record.scheduler->rare->memberships.take();
    membership.rank = rank;
    membership.order = order;
    membership.list = this;
    membership.record = &record;
    membership.next_of_puck = std::exchange(record.extras().memberships, &membership);
    members_.insert(membership);
}

bool PuckList::has(Puck puck) const { return find_membership(puck, *this) != nullptr; }

bool PuckList::drop(Puck puck) {
    if (!drop_quietly(puck)) return false;
    on_dropped(puck);
    return true;
}

bool PuckList::drop_quietly(Puck puck) {
    Membership** link = find_membership(puck, *this);
    if (link == nullptr) return false;
    Membership& membership = *std::exchange(*link, (*link)->next_of_puck);
    members_.remove(membership);
    membership.record->scheduler->rare->memberships.give_back(membership);
    return true;
}

}  // namespace pucksim::detail
