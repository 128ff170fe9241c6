#pragma once

#include <vector>

#include <pucksim/model/resource.hpp>

namespace pucksim {

/// Some units of one resource: `berths` or `{tugs, 2}`.
struct Need {
    Need(Resource& from, int count = 1) : resource(&from), units(count) {}

    Resource* resource;
    int units;
};

/// One hold for each need, in the order of the needs. It tests false if nothing was seized.
class [[nodiscard]] Holds {
public:
    Holds() = default;
    explicit Holds(std::vector<Hold> holds) : holds_(std::move(holds)) {}
    Holds(Holds&& other) noexcept { *this = std::move(other); }
    Holds& operator=(Holds&& other) noexcept {
        if (this != &other) {
            release();
            holds_.swap(other.holds_);
            for (Hold& hold : holds_) hold.follow_move_to(this);
        }
        return *this;
    }
    ~Holds() { release(); }

    explicit operator bool() const& { return !holds_.empty(); }
    template <class Unnamed = void>
    explicit operator bool() const&& {
        static_assert(detail::is_allowed<Unnamed>,
                      "these holds have no name, so their units are released at once. Write: if (auto holds = "
                      "try_seize_all_for(10, {bed, nurse}))");
        return false;
    }
    Hold& operator[](std::size_t index) { return holds_.at(index); }
    /// Gives back everything before anyone is served.
    void release() {
        detail::ResourceWait::release_together(holds_);
        holds_.clear();
    }

private:
    std::vector<Hold> holds_;
};

/// Waits until all the needs can be met, and then takes them together. While it waits, units that come free are kept
/// from requests of lower priority, so long as the holders of the other units can still release them.
Holds seize_all(const std::vector<Need>& needs, Site site = Site::here());
/// Tests false if the patience ran out, or one of the lines was at its limit.
Holds try_seize_all_for(Delay patience, const std::vector<Need>& needs);
/// Works as `seize_all` does, but preempts where it has to. It preempts nobody unless that meets all the needs.
Holds preempt_all(const std::vector<Need>& needs, Site site = Site::here());

/// Takes the first choice that is free, or else waits in the lines of all. `Hold::resource` says which it got.
Hold seize_any(const std::vector<Need>& choices, Site site = Site::here());
/// Tests false if the patience ran out, or every line was at its limit.
Hold try_seize_any_for(Delay patience, const std::vector<Need>& choices);

}  // namespace pucksim
