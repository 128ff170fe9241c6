#pragma once

#include <concepts>
#include <string>
#include <vector>

#include <pucksim/kernel/accumulators.hpp>
#include <pucksim/kernel/detail/puck_list.hpp>

namespace pucksim {

enum class SetOrder { first_in, last_in };

/// An ordered set of pucks, in which dormant ones can be found and reactivated. A puck may be in many sets, and leaves
/// them all when it finishes. Everything here can be read in a condition.
class PuckSet : public Element, detail::PuckList {
public:
    PuckSet(Simulation& simulation, std::string name, SetOrder order = SetOrder::first_in, Site site = Site::here());

    /// Lower ranks come first, and equal ranks in the set's order. It is an error if the puck is already a member.
    void insert(Puck puck, double rank = 0, Site site = Site::here());
    /// False if the puck was not a member.
    bool remove(Puck puck, Site site = Site::here());
    /// Removes the first puck and returns it. It is an error if the set is empty.
    Puck take_first(Site site = Site::here());

    /// A statistic, so it stays as it was at the end of the run, although the members then finish and leave.
    std::int64_t size() const;
    bool empty() const { return !first(); }
    bool contains(Puck puck) const;
    /// A default handle, which tests false, if there is none.
    Puck first() const;
    template <std::predicate<Puck> Test>
    Puck find(Test test) const {
        note_read();
        for (const detail::Membership& member : members_)
            if (test(puck_of(member))) return puck_of(member);
        return {};
    }
    /// A copy, so a loop over it may change the set or wait.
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
