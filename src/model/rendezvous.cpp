#include <pucksim/model/rendezvous.hpp>

#include <fmt/format.h>

namespace pucksim::detail {

class MeetingPlace::Guest final : public LineWait {
public:
    Guest(MeetingPlace& place, Party& party, const Disband& disband, bool all_leave_together)
        : LineWait(place.line_, party.members),
          party_(party),
          disband_(disband),
          all_leave_together_(all_leave_together) {}

    std::string describe() const override { return "others to come to " + LineWait::describe(); }
    void on_priority_change() override {}

    /// Lets the party go on with this guest, which is not in it.
    void lead_off() {
        auto pucks = std::make_shared<std::vector<Puck>>();
        bool listed = false;
        for (Waiter& member : party_.members) {
            if (before(member) && !std::exchange(listed, true)) pucks->push_back(puck());
            pucks->push_back(static_cast<Guest&>(member).puck());
            static_cast<Guest&>(member).group = pucks;
            static_cast<Guest&>(member).serve();
        }
        if (!listed) pucks->push_back(puck());
        group = std::move(pucks);
        disband_();
    }

    std::shared_ptr<const std::vector<Puck>> group;

private:
    void look_again() override {
        if (timed_out() && all_leave_together_) return lead_off();
        if (--party_.size == 0) disband_();
    }
    bool counts_as_served() const override { return timed_out() && all_leave_together_; }

    Party& party_;
    const Disband& disband_;
    bool all_leave_together_;
};

MeetingPlace::MeetingPlace(Simulation& simulation, std::string name, std::int64_t size, Site site)
    : Element(simulation, "rendezvous", std::move(name), site), size_(size), line_(*this, Discipline::fifo()) {
    if (size < 1) reject(fmt::format("its groups must have at least 1 puck, not {}", size), site);
}

Group MeetingPlace::attend(Party& party, const Disband& disband, Delay patience, bool all_leave_together) {
    Guest guest{*this, party, disband, all_leave_together};
    if (++party.size == size_ && !ended()) {
        note_change();
        line_.record_no_wait();
        announce("serve", simulation().active_puck());
        guest.lead_off();
    } else {
        guest.join();
        guest.block_for(patience.time());
    }
    return Group{std::move(guest.group)};
}

}  // namespace pucksim::detail
