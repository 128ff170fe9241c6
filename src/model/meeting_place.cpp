#include <pucksim/model/detail/meeting_place.hpp>

#include <fmt/format.h>

namespace pucksim::detail {

class MeetingPlace::Guest final : public LineWait {
public:
    Guest(MeetingPlace& place, Party& party, const Disband& disband, bool all_leave_together)
        : LineWait(place.line_, party.members),
          place_(place),
          came_(place.clock()),
          party_(party),
          disband_(disband),
          all_leave_together_(all_leave_together) {}

    std::string describe() const override { return "others to come to " + LineWait::describe(); }
    void on_priority_change() override {}

    /// Lets the party go on together with this guest, which is not in the party's list.
    void lead_off() {
        meeting = std::make_shared<Meeting>();
        std::vector<Puck>& pucks = meeting->pucks;
        pucks.reserve(static_cast<std::size_t>(party_.size));
        Time first_came = came_;
        bool listed = false;
        for (Waiter& member : party_.members) {
            auto& guest = static_cast<Guest&>(member);
            if (before(guest) && !std::exchange(listed, true)) pucks.push_back(puck());
            pucks.push_back(guest.puck());
            first_came = std::min(first_came, guest.came_);
            guest.meeting = meeting;
            guest.serve();
        }
        if (!listed) pucks.push_back(puck());
        place_.batch_sizes_.add(static_cast<double>(pucks.size()));
        place_.fill_times_.add(place_.clock() - first_came);
        disband_();
    }

    std::shared_ptr<Meeting> meeting;

private:
    void look_again() override {
        if (timed_out() && all_leave_together_) return lead_off();
        if (--party_.size == 0) disband_();
    }
    bool counts_as_served() const override { return timed_out() && all_leave_together_; }

    MeetingPlace& place_;
    Time came_;
    Party& party_;
    const Disband& disband_;
    bool all_leave_together_;
};

MeetingPlace::MeetingPlace(Simulation& simulation, const char* kind, std::string name, std::int64_t size, Site site)
    : Element(simulation, kind, std::move(name), site), size_(size), line_(*this, Discipline::fifo()) {
    if (size < 1) reject(fmt::format("the size of its batches must be at least 1, not {}", size), site);
}

std::shared_ptr<Meeting> MeetingPlace::attend(Party& party, const Disband& disband, Delay patience,
                                              bool all_leave_together) {
    Guest guest{*this, party, disband, all_leave_together};
    if (++party.size == size_ && !ended()) {
        note_change();
        line_.record_no_wait();
        announce(Happened::serve);
        guest.lead_off();
    } else {
        guest.join();
        guest.block_for(patience.time());
    }
    return std::move(guest.meeting);
}

void MeetingPlace::summarize(Summary& summary) const {
    summary.add({"batches", Metric::Unit::count}, batch_sizes_.statistics().count());
    summary.add({"mean_batch_size", Metric::Unit::count}, batch_sizes_.statistics().mean());
    summary.add({"mean_fill_time", Metric::Unit::time}, fill_times_.statistics().mean());
    summary.add({"max_fill_time", Metric::Unit::time}, fill_times_.statistics().max());
    line_.summarize(summary);
}

}  // namespace pucksim::detail
