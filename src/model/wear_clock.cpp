#include "wear_clock.hpp"

#include <algorithm>
#include <cmath>

namespace pucksim::detail {

void PieceCounter::add(PieceLimit& limit, double pieces) {
    limit.due = done_ + std::max<std::int64_t>(1, static_cast<std::int64_t>(std::ceil(pieces)));
    next_due_ = std::min(next_due_, limit.due);
    limits_.push_back(&limit);
}

void PieceCounter::take_reached(std::vector<PieceLimit*>& reached) {
    next_due_ = std::numeric_limits<std::int64_t>::max();
    for (PieceLimit* limit : limits_)
        if (limit->due <= done_)
            reached.push_back(limit);
        else
            next_due_ = std::min(next_due_, limit->due);
    std::erase_if(limits_, [this](const PieceLimit* limit) { return limit->due <= done_; });
}

void WearClock::catch_up() {
    const std::int64_t now = present().ticks();
    const Wide worn = worn_ + Wide{now - worn_at_} * in_use_;
    worn_ = limits_.empty() ? 0 : static_cast<std::int64_t>(std::min<Wide>(limits_.front().rank, worn));
    worn_at_ = now;
}

void WearClock::add(WearLimit& limit, Time busy_time) {
    catch_up();
    if (busy_time.ticks() >= Time::never().ticks() - worn_) {
        for (WearLimit& other : limits_) other.rank -= worn_;
        worn_ = 0;
    }
    limit.rank = worn_ + busy_time.ticks();
    limit.order = ++added_;
    limit.clock = this;
    limits_.insert(limit);
    change(in_use_);
}

void WearClock::remove(WearLimit& limit) {
    catch_up();
    forget(limit);
    limits_.empty() ? cancel() : change(in_use_);
}

void WearClock::change(int in_use) {
    catch_up();
    in_use_ = in_use;
    const std::int64_t to_go = limits_.front().rank - worn_;
    if (in_use > 0)
        schedule_in_background({Time::from_ticks(to_go / in_use + (to_go % in_use > 0 ? 1 : 0)), site()});
    else if (to_go > 0)
        cancel();
}

void WearClock::fire() {
    catch_up();
    while (!limits_.empty() && limits_.front().rank <= worn_) {
        limits_.front().failure->schedule_in(Time{});
        remove(limits_.front());
    }
}

}  // namespace pucksim::detail
