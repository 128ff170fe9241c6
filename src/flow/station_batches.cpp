// Batches, in which loads share a server. One load is the leader: it holds the server, and its work counts for all.

#include <fmt/format.h>

#include "station_state.hpp"

namespace pucksim {

void Station::State::ask_for_batch(Visit& visit, const ProcessOptions& options, Site site) {
    if (!visit.share) visit.share = std::make_unique<Share>(station.simulation(), visit);
    const BatchOptions& batch = options.batch;
    const int most = batch.most != 0 ? batch.most : batch.least;
    if (batch.least < 1 || most < batch.least)
        station.reject(fmt::format("a batch cannot have at least {} loads and at most {}", batch.least, most), site);
    if (options.pull != nullptr) station.reject("a batch cannot be pulled. Leave out pull or batch", site);
    if (input && batch.least - station.most_units() > *input && batch.longest_wait == Time::never())
        station.reject(fmt::format("a batch of {} loads cannot gather in an input buffer of {}", batch.least, *input),
                       site);
    Share& share = *visit.share;
    share.key = batch.key;
    share.least = batch.least;
    share.most = most;
    share.leader = {};
    share.is_overdue = share.is_rider = false;
    if (batch.longest_wait != Time::never())
        share.schedule_in({batch.longest_wait - std::min(batch.longest_wait, present() - visit.since), site});
}

detail::BatchClaim& Station::Visit::Server::batch() const { return *visit.share; }

void Station::Share::join(BatchClaim& first) {
    auto& head = static_cast<Share&>(first);
    State& state = *static_cast<Station*>(visit.element)->state_;
    ring.link_before(head.ring);
    leader = head.visit.puck;
    visit.is_lost = is_rider = true;
    ++state.riders;
    state.change_phase(visit, Visit::working);
}

bool Station::State::ride(Visit& visit, Site site) {
    Share& share = *visit.share;
    if (visit.phase == Visit::working) {
        admit_waiting();
        station.simulation().begin_wait(site);
        Share::Ride{station.simulation(), share}.block();
    }
    return visit.phase > Visit::working;
}

void Station::State::finish_batch(Visit& leader) {
    int size = 1;
    for (Share* mate = &leader.share->next_mate(); mate != leader.share.get(); ++size) {
        Share& share = *std::exchange(mate, &mate->next_mate());
        share.server_number = leader.server.unit_number();
        completed.add();
        finish_mate(share.visit);
        if (share.ride != nullptr && share.ride->pending()) share.ride->grant();
    }
    batch_sizes.add(size);
}

void Station::State::leave_batch(Visit& visit) {
    visit.shares = false;
    if (!visit.share) return;
    Share& share = *visit.share;
    share.cancel();
    if (share.is_alone()) return;
    Share& heir = share.next_mate();
    if (share.is_rider || station.ended()) {
        --riders;
        station.announce(Happened::release, visit.puck, 0);
    } else if (heir.visit.phase == Visit::blocking) {
        // The server stays blocked until the last load of the batch has gone.
        --riders;
        heir.is_rider = false;
        heir.visit.server.take_over_from(visit.server, heir.visit.puck);
        heir.visit.is_lost = std::exchange(visit.is_lost, true);
    } else {
        // The work is not done, so the others go back into the line.
        while (!share.is_alone()) {
            Share& mate = share.next_mate();
            mate.leave_ring();
            --riders;
            station.announce(Happened::release, mate.visit.puck, 0);
            change_phase(mate.visit, Visit::queued);
            mate.visit.is_lost = false;
            if (mate.ride != nullptr && mate.ride->pending()) mate.ride->grant();
        }
    }
    share.leave_ring();
}

}  // namespace pucksim
