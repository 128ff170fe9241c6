#pragma once

#include <concepts>
#include <string>
#include <vector>

#include <pucksim/kernel/accumulators.hpp>
#include <pucksim/kernel/detail/puck_list.hpp>

namespace pucksim {

enum class SetOrder { first_in, last_in };

/// An ordered set of pucks, in which dormant pucks can be found and reactivated. A puck may be in many sets, and leaves
/// them all when it finishes. A condition may call any const function of a set.
class PuckSet : public Element, detail::PuckList {
public:
    PuckSet(Simulation& simulation, std::string name, SetOrder order = SetOrder::first_in, Site site = Site::here());

    /// Adds a puck. Lower ranks come first, and equal ranks follow the set's order. It is an error to add a member
    /// again.
    void insert(Puck puck, double rank = 0, Site site = Site::here());
    /// Removes a puck. Returns false if it was not a member.
    bool remove(Puck puck, Site site = Site::here());
    /// Removes the first puck and returns it. It is an error if the set is empty.
    Puck take_first(Site site = Site::here());

    /// Returns the number of members. After the run it keeps its final value, although the members have been unwound.
    std::int64_t size() const;
    bool empty() const { return !first(); }
    bool contains(Puck puck) const;
    /// Returns the first member. If the set is empty it returns a default handle, which converts to false.
    Puck first() const;
    /// Returns the first member that passes the test, or a default handle.
    template <std::predicate<Puck> Test>
    Puck find(Test test) const {
        note_read();
        for (const detail::Membership& member : members_)
            if (test(puck_of(member))) return puck_of(member);
        return {};
    }
    /// Returns a copy of the members, so a loop over them may change the set or wait.
    std::vector<Puck> members() const;

    std::vector<PuckGroup> groups() const override { return {{"members", members()}}; }

private:
    void summarize(Summary& summary) const override;
    void on_dropped(Puck puck) override;

    SetOrder order_;
    std::int64_t insertions_ = 0;
    LevelAccumulator sizes_{*this};
};

}  // namespace pucksim
