#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <pucksim/kernel/puck.hpp>
#include <pucksim/kernel/ranked_list.hpp>

namespace pucksim::detail {

class PuckList;

struct Membership : Ranked {
    PuckList* list;
    Record* record;
    Membership* next_of_puck;
};

/// An ordered list of pucks, on which PuckSet and Scope are built. A puck leaves all its lists when it finishes, so no
/// list holds a stale handle.
class PuckList {
public:
    PuckList() = default;
    PuckList(const PuckList&) = delete;
    PuckList& operator=(const PuckList&) = delete;
    virtual ~PuckList();

    void add(Record& record, std::int64_t rank, std::int64_t order);
    bool has(Puck puck) const;
    /// Removes the puck. Returns false if it was not a member.
    bool drop(Puck puck);

protected:
    /// Called after each `drop`.
    virtual void on_dropped(Puck) {}
    static Puck puck_of(const Membership& membership);

    RankedList<Membership> members_;

private:
    bool drop_quietly(Puck puck);
};

}  // namespace pucksim::detail
