#include <fmt/format.h>

#include "resource_steps.hpp"

namespace pucksim {

detail::ResourceFeatures& Resource::features() {
    if (!features_) features_ = std::make_unique<detail::ResourceFeatures>(*this);
    return *features_;
}

void Resource::attach(detail::Attachment& attachment) {
    attachment.resource = this;
    features().attachments.push_back(attachment);
}

void Resource::allow_capacity(int capacity, Site site) {
    if (capacity < 0) reject(fmt::format("its capacity cannot be negative ({})", capacity), site);
    if (capacity > 1 && std::string_view{kind()} == "facility")
        reject(fmt::format("a facility has one unit, not {}. Use a Resource", capacity), site);
    largest_request_ = std::max(largest_request_, capacity);
}

void Resource::set_capacity(int capacity, Cut cut, Site site) {
    allow_capacity(capacity, site);
    if (ended()) return;
    note_change();
    features();
    capacity_ = capacity;
    announce("capacity", capacity);
    apply_capacity(cut);
}

void Resource::apply_capacity(Cut cut) {
    const auto working = static_cast<int>(std::max<std::int64_t>(0, capacity_ - features_->units_out));
    free_ = working - in_use_;
    // The totals walk a table as long as the capacity, so they are worked out only when needed.
    if (features_->availability.available() != (working > 0)) features_->availability.set(working > 0, totals());
    record_capacity();
    while (cut == Cut::evict && free_ < 0 && !holders_.empty()) evict(holders_.back());
    tell_evicted();
    line_.look_again_after_change();
}

void Resource::record_capacity() {
    const int staffed = std::max(capacity_, in_use_);
    features_->staffed.set_count(clock().ticks(), staffed);
    features_->broken.set_count(clock().ticks(), staffed - in_use_ - std::max(0, free_));
    for (detail::Attachment& attachment : features_->attachments) attachment.on_use_change();
}

bool Resource::may_free_itself() const {
    return features_ && in_use_ < largest_request_ &&
           (features_->pending() || features_->units_out > 0 || capacity_ < largest_request_);
}

bool Resource::is_wanted() const { return !line_.empty() || line_.length() > 0 || has_readers(); }

Outage::Outage(Resource& broken, int units, Cut cut, Site site) : units_(units) {
    if (units < 1) broken.reject(fmt::format("an outage must take at least 1 unit, not {}", units), site);
    if (broken.ended()) return;
    broken.note_change();
    broken.attach(*this);
    broken.features_->units_out += units;
    ++broken.failures_;
    broken.announce("fail", std::min(units, broken.capacity_));
    broken.apply_capacity(cut);
    if (const auto& hook = broken.features_->options.on_failure) broken.call_hook([&] { hook(); });
}

void Outage::end() {
    Resource* mended = std::exchange(resource, nullptr);
    if (mended == nullptr) return;
    unlink();
    if (mended->ended()) return;
    mended->note_change();
    mended->features_->units_out -= units_;
    mended->announce("repair", std::min(units_, mended->capacity_));
    mended->apply_capacity(Cut::finish);
    if (const auto& hook = mended->features_->options.on_repair) mended->call_hook([&] { hook(); });
}

}  // namespace pucksim
