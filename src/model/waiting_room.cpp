#include <pucksim/model/detail/waiting_room.hpp>

#include <fmt/format.h>

namespace pucksim::detail {

class WaitingRoom::Stay final : public LineWait {
public:
    explicit Stay(WaitingRoom& room) : LineWait(room.line_, room.order_), room_(room) {}

    /// The order to fill if this puck is interrupted or cancelled before it runs.
    Order replacement{0, nullptr, false};

private:
    void pass_on() override { room_.fill(replacement); }

    WaitingRoom& room_;
};

WaitingRoom::WaitingRoom(Simulation& simulation, const char* kind, std::string name, Discipline discipline, Site site)
    : Element(simulation, kind, std::move(name), site), line_(*this, std::move(discipline)) {
    line_.forbid_choice();
}

bool WaitingRoom::passes(const Order& order, Puck puck) const {
    bool passed = !order.test;
    if (!passed) call_hook([&] { passed = (*order.test)(puck); });
    return passed;
}

bool WaitingRoom::stay(Delay patience) {
    const Puck puck = simulation().begin_wait(patience.site(), patience.time());
    for (auto order = back_orders_.begin(); order != back_orders_.end() && !ended(); ++order) {
        if (!passes(*order, puck)) continue;
        note_change();
        if (order->count != everyone && --order->count == 0) back_orders_.erase(order);
        line_.record_no_wait();
        announce(Happened::serve, puck);
        return true;
    }
    Stay wait{*this};
    wait.join();
    return wait.block_for(patience.time());
}

std::int64_t WaitingRoom::let_go(std::int64_t count, Test test, bool keep_rest, Site site) {
    if (count < 0) reject(fmt::format("cannot order a negative number of pucks ({})", count), site);
    return fill({count, test ? std::make_shared<const Test>(std::move(test)) : nullptr, keep_rest});
}

std::int64_t WaitingRoom::fill(Order order) {
    if (ended()) return 0;
    note_change();
    std::int64_t gone = 0;
    for (Waiter& waiter : order_) {
        if (gone == order.count) break;
        auto& wait = static_cast<Stay&>(waiter);
        if (!passes(order, wait.puck()) || !wait.pending()) continue;  // A test may have ended a wait.
        if (order.count != everyone) wait.replacement = {1, order.test, order.keep_rest};
        wait.serve();
        ++gone;
    }
    if (order.count != everyone) order.count -= gone;
    if (order.keep_rest && order.count > 0) back_orders_.push_back(std::move(order));
    return gone;
}

std::int64_t WaitingRoom::outstanding() const {
    std::int64_t total = 0;
    for (const Order& order : back_orders_) total += std::min(order.count, everyone - total);
    return read(total);
}

void WaitingRoom::forget_outstanding() {
    if (ended()) return;
    note_change();
    back_orders_.clear();
}

}  // namespace pucksim::detail
