#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim::detail {

struct Meeting {
    std::vector<Puck> pucks;
    /// Further state that the members share, as they do after a Combiner.
    std::shared_ptr<void> shared;
};

/// The part of a meeting place that does not depend on the type of the key.
class MeetingPlace : public Element {
public:
    std::int64_t waiting() const { return read(line_.length()); }
    Waits waits() const { return read(line_.waits()); }
    std::int64_t batches() const { return static_cast<std::int64_t>(read(batch_sizes_.statistics().count())); }
    Statistics batch_sizes() const { return read(batch_sizes_.statistics()); }
    Statistics fill_times() const { return read(fill_times_.statistics()); }

protected:
    struct Party {
        RankedList<Waiter> members;
        std::int64_t size = 0;
    };
    /// Removes an empty party from the map of keys.
    using Disband = std::function<void()>;

    MeetingPlace(Simulation& simulation, const char* kind, std::string name, std::int64_t size, Site site);
    /// Returns null for a puck that gave up alone. The element may have been destroyed when this returns.
    std::shared_ptr<Meeting> attend(Party& party, const Disband& disband, Delay patience, bool all_leave_together);

private:
    class Guest;

    void summarize(Summary& summary) const override;

    std::int64_t size_;
    WaitingLine line_;
    SampleAccumulator batch_sizes_{*this};
    SampleAccumulator fill_times_{*this};
};

/// What Rendezvous and Combiner share.
template <class Key>
class KeyedMeetingPlace : public MeetingPlace {
protected:
    using MeetingPlace::MeetingPlace;

    std::shared_ptr<Meeting> attend(const Key& key, Delay patience, bool all_leave_together) {
        simulation().begin_wait(patience.site(), patience.time());
        const auto entry = parties_.try_emplace(key).first;
        return MeetingPlace::attend(
            entry->second, [this, entry] { parties_.erase(entry); }, patience, all_leave_together);
    }

private:
    std::map<Key, Party> parties_;
};

}  // namespace pucksim::detail
