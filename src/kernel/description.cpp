#include <pucksim/kernel/description.hpp>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/text/one_line.hpp>

#include "internals.hpp"

namespace pucksim {

PuckDescription::PuckDescription(std::function<std::string()> words, Site site)
    : words_(std::move(words)),
      puck_(this_puck(site)),
      hidden_(std::exchange(detail::Scheduler::alive(puck_)->extras().description, this)) {}

PuckDescription::~PuckDescription() {
    detail::Record* record = detail::Scheduler::alive(puck_);
    if (record == nullptr) return;
    PuckDescription** link = &record->extras().description;
    while (*link != this) link = &(*link)->hidden_;
    *link = hidden_;
}

std::string Puck::description() const {
    if (!alive() || !record_->has_extras || record_->extras().description == nullptr) return {};
    detail::Extras& extras = record_->extras();
    const PuckDescription& latest = *extras.description;
    detail::Scheduler& scheduler = *record_->scheduler;
    const detail::RunningScope scope{scheduler};
    // The function runs like the rule of a Reminder: it may read anything and change nothing. The description is hidden
    // meanwhile, since the message of an error in the function would call the function again.
    const bool is_in_condition = scheduler.mode == detail::Mode::condition;
    bool has_read_now = false;
    const detail::Restore hidden{extras.description, static_cast<PuckDescription*>(nullptr)};
    const detail::Restore mode{scheduler.mode, detail::Mode::condition};
    const detail::Restore rule{scheduler.rare->rule_has_read_now, &has_read_now};
    const detail::Restore described{scheduler.active, record_};
    scheduler.stop_running_alone();
    if (!is_in_condition) scheduler.reads.clear();
    try {
        return detail::one_line(latest.words_());
    } catch (const std::exception& problem) {
        return detail::one_line(std::string{"its description failed: "} + problem.what());
    }
}

}  // namespace pucksim
