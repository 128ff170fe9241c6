#include <pucksim/model/storage.hpp>

#include <fmt/format.h>

namespace pucksim {
namespace {

constexpr double largest_amount = 1e18;

}  // namespace

class Storage::Transfer final : public LineWait {
public:
    Transfer(Line& line, Parts size) : LineWait(line, line.order()), parts(size), way_(line) {
        amount = to_amount(size);
    }
    ~Transfer() { settle(false); }

    void commit(bool first) {
        way_.unsettled += parts;
        unsettled_ = true;
        way_.storage.change_contents(way_.sign * parts, puck());
        serve(first);
    }
    std::string describe() const override {
        return fmt::format("{} {} in {}", way_.sign > 0 ? "room for" : "an amount of", amount, way_.storage.label());
    }

    const Parts parts;

private:
    void insert() override { way_.insert(*this); }
    void erase() override { way_.erase(*this); }
    void look_again() override { way_.storage.look_again(); }
    void pass_on() override { settle(true); }

    void settle(bool undo) {
        if (!std::exchange(unsettled_, false) || orphaned()) return;
        Storage& storage = way_.storage;
        if (storage.ended()) return;
        way_.unsettled -= parts;
        if (undo) {
            // Only `leave` can have taken an unsettled entry, and what has left cannot be taken back.
            const Parts undone = way_.sign > 0 ? std::min(parts, storage.contents_) : parts;
            storage.entries_ -= undone;  // Either it never entered, or it is about to be counted as entering again.
            storage.change_contents(-way_.sign * undone, puck());
        }
        storage.note_change();
        storage.look_again();
    }

    Line& way_;
    bool unsettled_ = false;
};

Storage::Line::Line(Storage& owner, int direction, const StorageOptions& options)
    : SupplyLine(owner, options.discipline, options.rules, direction > 0 ? LineKind::main : LineKind::draw,
                 direction > 0 ? options.wait_bins : std::nullopt),
      storage(owner),
      sign(direction) {}

double Storage::Line::supply() const {
    if (sign < 0) return to_amount(std::max<Parts>(0, storage.contents_ - storage.entering_.unsettled));
    if (!storage.availability_.available()) return -1;
    if (storage.capacity_ == unlimited) return unlimited;
    return to_amount(std::max<Parts>(0, to_parts(storage.capacity_) - storage.contents_ - storage.drawing_.unsettled));
}

bool Storage::Line::serve_next(bool first) {
    Waiter* waiter = empty() ? nullptr : next(supply());
    if (waiter != nullptr) static_cast<Transfer*>(waiter)->commit(first);
    return waiter != nullptr;
}

Storage::Storage(Simulation& simulation, std::string name, double capacity, StorageOptions options, Site site)
    : Element(simulation, "storage", std::move(name), site),
      largest_request_(std::max(capacity, options.max_capacity)),
      entering_(*this, 1, options),
      drawing_(*this, -1, options) {
    if (options.rules.head_of_line == HeadOfLine::takes_part)
        reject("HeadOfLine::takes_part needs holders, so it is only for a Resource", site);
    set_capacity(capacity, site);
    if (largest_request_ == 0) largest_request_ = unlimited;
    if (options.contents > capacity)
        reject(fmt::format("its contents ({}) are above its capacity ({})", options.contents, capacity), site);
    contents_ = checked(options.contents, site);
    for (const double amount : {capacity, options.contents})
        if (detail::RoundingWatch::distorts(amount))
            reject(detail::RoundingWatch::complaint("the amount", amount), site);
    levels_.set(contents());
    reset_statistics();
}

Storage::~Storage() {
    const Puck entering = entering_.dismiss();
    const Puck drawing = drawing_.dismiss();
    entering_.report_dismissed(entering ? entering : drawing);
}

Storage::Parts Storage::to_parts(double amount) {
    const auto whole = static_cast<std::int64_t>(amount);
    return Parts{whole} * Time::ticks_per_unit +
           detail::nearest_whole((amount - static_cast<double>(whole)) * Time::ticks_per_unit);
}

double Storage::to_amount(Parts parts) {
    // Dividing 128 bits is slow, and few storages need them.
    if (parts < Parts{1} << 53) return static_cast<double>(static_cast<std::int64_t>(parts)) / Time::ticks_per_unit;
    const Parts whole = parts / Time::ticks_per_unit;
    return static_cast<double>(whole) + to_amount(parts - whole * Time::ticks_per_unit);
}

Storage::Parts Storage::checked(double amount, Site site) {
    if (!(amount >= 0 && amount <= largest_amount))
        reject(fmt::format("an amount must be from 0 to 1e18, not {}", amount), site);
    ++amounts_;
    if (const double ticks = amount * Time::ticks_per_unit;
        ticks < Delay::shortest_usual && rounding_.is_too_much(ticks, detail::RoundingWatch::error_of(ticks), amounts_))
        reject(detail::RoundingWatch::complaint("an amount such as", amount), site);
    return to_parts(amount);
}

bool Storage::transfer_at_once(Line& line, Parts parts, Site site) {
    Waiter request;
    request.rank = request.order = 0;
    request.amount = to_amount(parts);
    const Puck puck = simulation().active_puck();
    if (request.amount > largest_request_ && to_parts(largest_request_) < parts)
        reject(fmt::format("{} was asked for, but it never holds more than {}. If set_capacity will raise that, say so "
                           "with the option max_capacity",
                           request.amount, largest_request_),
               site);
    if (!line.empty()) line.rank(request, puck, puck.priority());
    if (!line.admits(request, puck, line.supply())) return false;
    line.pass(puck);
    change_contents(line.sign * parts, puck);
    look_again();
    return true;
}

bool Storage::transfer(Line& line, double amount, Delay patience) {
    const Parts parts = checked(amount, patience.site());
    // A callback may call this too, so long as it does not have to wait.
    if (simulation().in_puck()) simulation().begin_wait(patience.site(), patience.time());
    if (transfer_at_once(line, parts, patience.site())) return true;
    if (!simulation().in_puck()) simulation().begin_wait(patience.site());
    Transfer wait{line, parts};
    wait.join();
    if (line.discipline().choose || line.discipline().key) look_again();  // A key may differ each time it is taken.
    return wait.block_for(patience.time());
}

bool Storage::try_enter(double amount, Site site) { return transfer_at_once(entering_, checked(amount, site), site); }

void Storage::leave(double amount, Site site) {
    if (ended()) return;
    const Parts parts = checked(amount, site);
    if (parts > contents_)
        reject(
            fmt::format("{} cannot leave, as it holds only {}. To wait for the amount, use draw", amount, contents()),
            site);
    change_contents(-parts, simulation().active_puck());
    look_again();
}

void Storage::change_contents(Parts change, Puck puck) {
    if (ended()) return;
    note_change();
    contents_ += change;
    if (change > 0) entries_ += change;
    levels_.set(to_amount(contents_));
    announce(change > 0 ? Happened::enter : Happened::leave, puck, to_amount(change > 0 ? change : -change));
}

void Storage::look_again() {
    if (ended()) return;
    if (!entering_.empty()) entering_.look_again();
    if (!drawing_.empty()) drawing_.look_again();
}

void Storage::set_capacity(double capacity, Site site) {
    if (!(capacity >= 0) || (capacity > largest_amount && capacity != unlimited))
        reject(fmt::format("its capacity must be from 0 to 1e18, or Storage::unlimited, not {}", capacity), site);
    if (ended()) return;
    note_change();
    was_unlimited_ = capacity == unlimited || (was_unlimited_ && clock() > levels_.start());
    capacity_ = capacity;
    largest_request_ = std::max(largest_request_, capacity);
    capacities_.set(capacity == unlimited ? 0 : capacity);
    announce(Happened::capacity, capacity);
    entering_.look_again_after_change();
}

void Storage::set_available(bool available) {
    if (ended()) return;
    note_change();
    availability_.set(available, totals());
    announce(available ? Happened::available : Happened::unavailable);
    entering_.look_again_after_change();
}

double Storage::room() const {
    return read(capacity_ == unlimited ? unlimited : to_amount(std::max<Parts>(0, to_parts(capacity_) - contents_)));
}

detail::Availability::Totals Storage::totals() const {
    const double room = was_unlimited_ ? std::numeric_limits<double>::quiet_NaN() : capacities_.area();
    return {read(clock()) - levels_.start(), levels_.area(), room};
}

std::vector<TimeRatio> Storage::time_ratios() const {
    const auto [time, contents, room] = totals();
    return {{"mean_contents", contents, time}, {"utilisation", std::isnan(room) ? room : contents, room}};
}

void Storage::reset_statistics() {
    Element::reset_statistics();
    entries_ = contents_;
    was_unlimited_ = capacity_ == unlimited;
    availability_.reset();
}

void Storage::summarize(Summary& summary) const {
    summary.add("capacity", capacity_);
    summary.add("contents", contents());
    summary.add("mean_contents", mean_contents());
    summary.add("max_contents", max_contents());
    summary.add("utilisation", utilisation());
    summary.add({"entries", Metric::Unit::count}, entries());
    summary.add("mean_time", mean_time());
    availability_.summarize(summary, totals());
    entering_.summarize(summary);
    drawing_.summarize(summary, Metric::Shown::unless_zero);
}

}  // namespace pucksim
