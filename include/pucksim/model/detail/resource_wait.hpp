#pragma once

#include <span>
#include <string>
#include <vector>

#include <pucksim/model/hold.hpp>

namespace pucksim::detail {

struct ResourceFeatures;
struct Victims;

/// A wait at one or more resources. A *claim* is a Hold that has not got its units yet.
class ResourceWait : public Wait {
public:
    ResourceWait(Hold* claims, std::size_t count);

    /// Gives back every unit before anyone is served, so that those who wait for several have their chance.
    static void release_together(std::span<Hold> holds);
    /// Is called when one of the claims has all its units.
    void served(bool first);
    Hold& claim_at(std::size_t index) const { return claims_[index]; }
    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    std::vector<std::pair<const Element*, const Ranked*>> places() const override;
    std::optional<Time> waiting_since() const override;
    void on_priority_change() override;

protected:
    void withdraw() override;
    void pass_on() override;
    /// Takes the claims that still wait out of their lines, and then lets those resources serve others.
    void leave_lines(bool gave_up);
    virtual void after_reranking() {}
    virtual const char* conjunction() const { return " or "; }

    Hold* claims_;
    std::size_t count_;
};

struct Outlook;

/// Something that points to a resource, such as an Outage. The resource clears that pointer when it is destroyed.
struct Attachment : Link {
    /// Is called only on an attachment that was added as a listener.
    virtual void on_use_change() {}
    virtual void on_more_units() {}
    virtual void add_to(Outlook&) const {}
    Resource* resource = nullptr;

protected:
    ~Attachment() = default;
};

/// A claim that may share its unit with others in a batch. Its action fires when its longest wait is over.
class BatchClaim : public Action {
public:
    BatchClaim(Simulation& simulation, Hold& hold);

    /// Is called when this claim is served without a unit, since it shares the leader's.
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
