#include <pucksim/model/hold.hpp>

#include <fmt/format.h>

#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/kernel/view.hpp>

#include "resource_steps.hpp"

namespace pucksim {

void Hold::take_over(Hold& other) {
    resource_ = other.resource_;
    puck_ = other.puck_;
    wanted_ = other.wanted_;
    taken_ = std::exchange(other.taken_, 0);
    priority_ = other.priority_;
    first_number_ = std::exchange(other.first_number_, 0);
    seniority_ = other.seniority_;
    state_ = std::exchange(other.state_, State::empty);
    outcome_ = other.outcome_;
    doubt_ = std::exchange(other.doubt_, Doubt::none);
    is_borrowed_ = std::exchange(other.is_borrowed_, false);
    has_terms_ = other.has_terms_;
    if (has_terms_) terms = other.terms;
    if (!*this) return;
    if (first_number_ != 0) resource_->features_->units->follow_move(*this);
    rank = other.rank;
    order = other.order;
    amount = other.amount;
    presence.wait = nullptr;
    if (state_ == State::held) {
        resource_->holders_.remove(other);
        resource_->holders_.insert(*this);
    } else {
        resource_->take_from_order(other);
        resource_->put_in_order(*this);
    }
    follow_move_to(this);
}

void Hold::follow_move_to(const void* place) {
    if (!*this || resource_->ended()) return;
    // A swap or a sort takes a hold through a local and back, which must not make it the sorter's.
    using Visit = std::tuple<const Resource*, std::int64_t, std::uint64_t>;
    static constinit thread_local std::pair<Visit, Puck> borrowed{};
    const Visit visit{resource_, seniority_, SimulationView{resource_->simulation()}.activations()};
    const std::optional<Puck> owner = resource_->owner_of(place);
    if (owner && *owner != puck_) {
        borrowed = {visit, puck_};
        change_owner(*owner);
        is_borrowed_ = true;
    } else if (!owner && is_borrowed_ && borrowed.first == visit && borrowed.second) {
        change_owner(borrowed.second);
    }
}

void Hold::note_preemption() {
    const PuckState state = puck_.state();
    if (is_watched_ || doubt_ == Doubt::settled || state == PuckState::time_delayed || state == PuckState::ready)
        return;
    doubt_ = state == PuckState::finished ? Doubt::owner_finished : Doubt::owner_waited;
}

/// Reports a hold whose preemption stopped the wrong puck. A puck that destroys a hold was its real owner, but a puck
/// that only releases it may be acting for an owner that is waiting.
void Hold::check_owner(bool is_destroyed) const {
    if (resource_->ended() || doubt_ < (is_destroyed ? Doubt::owner_waited : Doubt::owner_finished)) return;
    const Simulation& simulation = resource_->simulation();
    if (!simulation.in_puck() || !puck_ || simulation.active_puck() == puck_) return;
    resource_->call_hook([this] {
        resource_->reject(
            fmt::format("this puck's hold was preempted while it belonged to {}, so no work was stopped. After "
                        "passing a hold on in a container or by a pointer, call hold.hand_to(puck)",
                        puck_.label()),
            {});
    });
}

Hold::State Hold::watched_state() const { return *this ? resource_->consult(Resource::history, state_) : state_; }

int Hold::number_after(int number, Site site) const {
    if (state_ != State::held) throw_model_error("this hold has no unit now, so it has no number. Test it first", site);
    if (!resource_->features_ || !resource_->features_->units)
        resource_->reject("its units have no numbers. Give it the option {.numbered = true}", site);
    return number == 0 ? first_number_ : (*resource_->features_->units)[number].next_of_hold;
}

int Hold::number(Site site) const {
    int lowest = number_after(0, site);
    for (int number = lowest; number != 0; number = number_after(number, site)) lowest = std::min(lowest, number);
    return lowest;
}

std::vector<int> Hold::numbers(Site site) const {
    std::vector<int> result;
    for (int number = number_after(0, site); number != 0; number = number_after(number, site)) result.push_back(number);
    std::sort(result.begin(), result.end());
    return result;
}

ResourceUnit& Hold::unit(Site site) const {
    const int lowest = number(site);
    return resource_->units()[lowest];
}

void Hold::release(int count, Site site) {
    if (dropped()) return;
    if (count < 0 || count > units())
        throw_model_error(fmt::format("cannot release {} units of a hold that has {}", count, units()), site);
    if (count == units()) return release();
    if (count == 0) return;
    if (state_ == State::evicted) resource_->take_from_order(*this);
    const bool was_stalled = is_stalled();
    if (was_stalled) resource_->features_->units->take_back_broken(*this, count);
    wanted_ -= count;
    if (const auto& features = resource_->features_;
        features && features->crews && state_ == State::held && !resource_->ended())
        features->crews->on_release(seniority_, count);
    resource_->return_units(*this, std::max(0, taken_ - wanted_), state_ == State::held);
    if (was_stalled && !is_stalled()) resource_->carry_on(*this, first_number_);
    amount = wanted_ - taken_;
    if (state_ == State::evicted) resource_->put_in_order(*this);
    resource_->tell_released(*this, count, 0);
    resource_->look_again();
}

bool Hold::work(Delay duration) {
    if (!*this) return false;
    change_owner(this_puck(duration.site()));
    return work_for(duration);
}

void Hold::hand_to(Puck puck) {
    change_owner(puck);
    doubt_ = Doubt::settled;
}

void Hold::change_owner(Puck puck) {
    if (puck == puck_ || !*this) return;
    resource_->note_change();
    if (state_ == State::evicted || is_stalled()) {
        puck_.resume_delays(*resource_);
        puck.pause_delays(*resource_);
    }
    resource_->announce({.kind = ElementEvent::Kind::hand_over,
                         .puck = puck,
                         .amount = static_cast<double>(wanted_),
                         .unit = first_number_,
                         .from = puck_,
                         .hold = seniority_});
    puck_ = puck;
    doubt_ = Doubt::none;
    is_borrowed_ = false;
}

}  // namespace pucksim
