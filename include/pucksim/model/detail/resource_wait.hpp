#pragma once

#include <span>
#include <string>
#include <vector>

#include <pucksim/model/hold.hpp>

namespace pucksim::detail {

struct ResourceFeatures;
struct Victims;

/// A wait whose claims stand in the lines of resources.
class ResourceWait : public Wait {
public:
    ResourceWait(Hold* claims, std::size_t count);

    /// Gives back every unit before anyone is served, so that those who wait for several have their chance.
    static void release_together(std::span<Hold> holds);
    /// One claim has all its units.
    void served(bool first);
    Hold& claim_at(std::size_t index) const { return claims_[index]; }
    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    std::vector<std::pair<const Element*, const Ranked*>> places() const override;
    void on_priority_change() override;

protected:
    void withdraw() override;
    void pass_on() override;
    /// Takes the claims that still wait out of their lines, and lets others have the chance.
    void leave_lines(bool gave_up);
    virtual void after_reranking() {}
    virtual const char* conjunction() const { return " or "; }

    Hold* claims_;
    std::size_t count_;
};

struct Outlook;

/// Something that a resource lets go of when it is destroyed.
struct Attachment : Link {
    /// For one that listens.
    virtual void on_use_change() {}
    virtual void on_more_units() {}
    virtual void add_to(Outlook&) const {}
    Resource* resource = nullptr;

protected:
    ~Attachment() = default;
};

/// A claim that may share its unit with others. As an action, it is the end of its longest wait.
class BatchClaim : public Action {
public:
    BatchClaim(Simulation& simulation, Hold& hold);

    /// It is served without a unit, since it shares the leader's.
    virtual void join(BatchClaim& leader) = 0;

    int key = 0;
    int least = 1;
    int most = 1;
    bool is_overdue = false;

private:
    void fire() override;
    std::string describe() const override;

    Hold& hold_;
};

}  // namespace pucksim::detail
