#include <fmt/format.h>

#include "resource_steps.hpp"

namespace pucksim {

detail::ResourceFeatures& Resource::features() {
    if (!features_) features_ = std::make_unique<detail::ResourceFeatures>(*this);
    return *features_;
}

void Resource::attach(detail::Attachment& attachment, bool listens) {
    attachment.resource = this;
    (listens ? features().listeners : features().attachments).push_back(attachment);
    features_->follows_use = features_->follows_use || listens;
}

int Resource::most_units() const { return features_ ? features_->most_units : capacity_; }

void Resource::allow_capacity(int capacity, Site site) {
    if (capacity < 0) reject(fmt::format("its capacity cannot be negative ({})", capacity), site);
    if (capacity > 1 && std::string_view{kind()} == "facility")
        reject(fmt::format("a facility has one unit, not {}. Use a Resource", capacity), site);
    largest_request_ = std::max(largest_request_, capacity);
}

void Resource::change_capacity(int capacity) {
    note_change();
    features();
    capacity_ = capacity;
    features_->most_units = std::max(features_->most_units, capacity);
    if (capacity > features_->largest.count()) features_->largest.set_count(capacity);
    if (features_->units) features_->units->follow_capacity(capacity);
    announce(Happened::capacity, capacity);
}

void Resource::set_capacity(int capacity, Cut cut, Site site) {
    allow_capacity(capacity, site);
    if (ended()) return;
    change_capacity(capacity);
    if (cut == Cut::evict && features_->reports_units) {
        count_working();
        features_->units->evict_those_off_shift();
    }
    apply_capacity();
    if (cut != Cut::evict || free_ >= 0) return;
    const int left = features_->working(features_->units_out - features_->units_due);
    // A repair that ends in this same instant may still make up for the lost units, so the eviction waits for it.
    if (!features_->others_are_due(Stage::early)) return cut_down_to(left);
    features_->most_in_use = left;
    features_->eviction.schedule_first();
}

void Resource::count_working() {
    const int working = features_->working(features_->units_out);
    free_ = working - in_use_;
    if (const std::int64_t unnamed = features_->units_out - features_->own_units_out; features_->units)
        features_->units->set_all_out(unnamed > 0 && unnamed >= capacity_);
    // The totals walk a table as long as the capacity, so they are worked out only when needed.
    if (features_->availability.available() != (working > 0)) features_->availability.set(working > 0, totals());
    record_capacity();
}

void Resource::apply_capacity() {
    count_working();
    line_.look_again_after_change();
}

void Resource::record_capacity() {
    const int staffed = std::max(capacity_, in_use_);
    const int broken_units = staffed - in_use_ - std::max(0, free_);
    // These levels seldom change, and in a large model their tables are not in the cache.
    if (staffed != features_->staffed.count()) features_->staffed.set_count(staffed);
    if (broken_units != features_->broken.count()) features_->broken.set_count(broken_units);
    if (features_->overtime) {
        const int of_old_crew = features_->crews ? features_->crews->on_overtime() : 0;
        features_->overtime->set_count(std::min(in_use_, staffed - capacity_ + of_old_crew));
    }
    if (features_->wear) features_->wear->set_use(in_use_);
    for (detail::Attachment& listener : features_->listeners) listener.on_use_change();
}

bool Resource::may_free_itself() const {
    if (features_ && features_->matcher && free_ > 0) return true;  // A batch may fill, or a rule change its answer.
    return features_ && in_use_ < largest_request_ &&
           (features_->pending() || features_->units_out > 0 || capacity_ < largest_request_ || line_.holds_back());
}

Outage::Outage(Resource& broken, int units, Cut cut, Site site) : units_(units) {
    if (units < 1) broken.reject(fmt::format("an outage must take at least 1 unit, not {}", units), site);
    if (broken.ended()) return;
    broken.note_change();
    begun_ = cut == Cut::evict;
    broken.attach(*this, !begun_);
    broken.features_->units_out += units;
    broken.features_->units_due += begun_ ? 0 : units;
    broken.failures_.add();
    broken.announce(ElementEvent::Kind::fail, std::min(units, broken.capacity_));
    broken.apply_capacity();
    // This outage does not evict the jobs that an earlier cut is allowing to finish.
    if (cut == Cut::evict && broken.free_ < 0)
        broken.cut_down_to(std::max(0, std::min(broken.in_use_, broken.features_->most_in_use) - units));
    if (const auto& hook = broken.features_->options.on_failure) broken.call_hook([&] { hook(); });
}

Outage::Outage(ResourceUnit& broken, Cut cut)
    : units_(1), unit_(&detail::PooledUnit::of(broken)), evicts_(cut == Cut::evict) {
    Resource& owner = broken.resource();
    if (owner.ended()) return;
    owner.note_change();
    begun_ = false;
    owner.units().add(*this);
    if (const auto& hook = owner.features_->options.on_failure) owner.call_hook([&] { hook(); });
}

bool Outage::begun() const { return resource != nullptr ? resource->read(begun_) : begun_; }

void Outage::on_use_change() {
    detail::ResourceFeatures& features = *resource->features_;
    if (resource->in_use_ > features.working(features.units_out - features.units_due + units_)) return;
    begun_ = true;
    features.units_due -= units_;
    unlink();
    resource->attach(*this);
    if (on_begun_ != nullptr) on_begun_->schedule_in(Time{});
}

void Outage::end() {
    Resource* mended = std::exchange(resource, nullptr);
    if (mended == nullptr) return;
    unlink();
    mended->note_change();
    if (unit_ != nullptr) mended->units().remove(*this);
    if (mended->ended()) return;
    if (unit_ == nullptr) {
        mended->features_->units_out -= units_;
        mended->features_->units_due -= begun_ ? 0 : units_;
        mended->announce(ElementEvent::Kind::repair, std::min(units_, mended->capacity_));
        mended->apply_capacity();
    }
    if (const auto& hook = mended->features_->options.on_repair) mended->call_hook([&] { hook(); });
}

}  // namespace pucksim
