#include "random_supply.hpp"

#include <array>
#include <cmath>

#include <pucksim/model/breakdowns.hpp>

namespace pucksim::random_models {
namespace {

double key_of(Puck puck) { return static_cast<double>(puck.id() % 3); }
const char* name_of(Cut cut) { return cut == Cut::evict ? "evict" : "finish"; }

}  // namespace

Order::Order(Model& model, Dice& dice) : kind(dice.one_in(2) ? priority : static_cast<Kind>(dice.between(fifo, key))) {
    model.note("  order {}", std::array{"priority", "fifo", "lifo", "by id % 3"}.at(kind));
}

Discipline Order::discipline() const {
    return std::array{Discipline::priority(), Discipline::fifo(), Discipline::lifo(), Discipline::by_key(key_of)}.at(
        kind);
}

Policy::Policy(Model& model, Dice& dice, bool may_take_part) : order_(model, dice), chooses_(dice.one_in(6)) {
    static constexpr std::pair<const char*, Rules> presets[] = {
        {"arena", Rules::arena()},       {"simio", Rules::simio()}, {"extendsim", Rules::extendsim()},
        {"promodel", Rules::promodel()}, {"slx", Rules::slx()},     {"gpssh", Rules::gpssh()},
        {"automod", Rules::automod()}};
    const auto& preset = dice.one_in(4) ? presets[0] : dice.pick(presets);
    rules = preset.second;
    if (!may_take_part && rules.head_of_line == HeadOfLine::takes_part) rules.head_of_line = HeadOfLine::blocks;
    model.note("  rules {}{}", preset.first, chooses_ ? ", but by choice of the last" : "");
    if (!chooses_) return;
    model.upsets.emplace_back([this, &model](Dice& own) {
        open_ = !own.one_in(3);
        model.note("lets a rule of choice take {}", is_open() ? "the last" : "nobody");
    });
}

Discipline Policy::discipline() {
    if (!chooses_) return order_.discipline();
    return Discipline::by_choice([this](const std::vector<Puck>& line) {
        if (!is_open()) return Puck{};
        chosen_.insert(line.back().id());
        return line.back();
    });
}

bool Policy::must_serve(const std::vector<Request>& waiting, double supply) const {
    const auto fits = [&](const Request& request) { return request.amount <= supply; };
    if (waiting.empty() || !is_open()) return false;
    if (chooses_ || rules.head_of_line == HeadOfLine::is_passed)
        return std::any_of(waiting.begin(), waiting.end(), fits);
    if (rules.head_of_line == HeadOfLine::takes_part) return supply > 0;

    const auto rank = [&](const Request& request) {
        const auto place = static_cast<double>(&request - waiting.data());
        return std::array{-1.0 * request.puck.priority(), place, -place, key_of(request.puck)}.at(order_.kind);
    };
    double best = 1e9;
    for (const Request& request : waiting)
        if (!request.is_preempted) best = std::min(best, rank(request));
    // The first in line is one of the best rank, or one that was preempted.
    return std::all_of(waiting.begin(), waiting.end(), [&](const Request& request) {
        return fits(request) || (!request.is_preempted && rank(request) > best);
    });
}

Capacity::Capacity(Model& model, Dice& dice, int units)
    : most(units), model_(model), always_evicts_(dice.one_in(2)), set_by_hand_(units), roof_(units) {
    if (!dice.one_in(4)) return;
    const int fall = dice.between(0, 6);
    const int rise = fall + dice.between(1, 4);
    shifts = {.changes = {{fall, dice.between(0, most - 1)}, {rise, most}}, .cut = draw_cut(dice)};
    if (!dice.one_in(4)) shifts.cycle = rise + dice.between(1, 5);
    model.note("  shifts: {} from {} to {}, cycle {}, {}", shifts.changes[0].capacity, fall, rise, double{shifts.cycle},
               name_of(shifts.cut));
}

void Capacity::govern(Resource& resource, Dice& dice) {
    resource_ = &resource;
    model_.checks.emplace_back([this] { check(); });
    model_.conditions.push_back({resource.name() + " idle", [&resource] { return resource.idle(); }});
    model_.conditions.push_back({resource.name() + " free", [&resource] { return resource.free() > 0; }});
    while (dice.one_in(4)) model_.episode(dice, [this](Dice& own) { add_breakdowns(own); });
    if (dice.one_in(4)) model_.steps.emplace_back([this](Dice& own) { take_out(own); });
    if (!shifts.changes.empty() || !dice.one_in(3)) return;
    model_.upsets.emplace_back([this](Dice& own) {
        set_by_hand_ = own.one_in(2) ? most : own.between(0, most);
        roof_ = most;
        const Cut cut = draw_cut(own);
        model_.note("sets {} to {}, {}", resource_->name(), set_by_hand_, name_of(cut));
        resource_->set_capacity(set_by_hand_, cut);
    });
}

void Capacity::add_breakdowns(Dice& dice) {
    breaks_down_ = true;
    const BreakdownOptions options{dice.one_in(2) ? Wear::clock : Wear::busy, dice.one_in(2) ? 1 : Outage::all_units,
                                   draw_cut(dice), dice.between(0, 2)};
    const int uptime = dice.between(2, 9);
    const int repair_time = dice.time();
    const bool needs_crew = dice.one_in(2);
    model_.note("  fails after {} of {} time for {}{}: {} units, {}", uptime,
                options.wear == Wear::busy ? "busy" : "clock", repair_time, needs_crew ? " by a function" : "",
                options.units, name_of(options.cut));
    if (!needs_crew) {
        model_.add<Breakdowns>(*resource_, uptime, repair_time, options);
        return;
    }
    auto& crew = model_.add<Facility>(model_.sim, model_.new_name("crew"));
    const auto repair = [this, &crew, repair_time, units = std::min(options.units, most)] {
        const Counted out{out_, units};
        const Hold repairer = crew.seize();
        wait_for(repair_time);
    };
    model_.add<Breakdowns>(*resource_, uptime, repair, options);
}

void Capacity::take_out(Dice& dice) {
    const int units = dice.between(1, most);
    const Cut cut = draw_cut(dice);
    model_.note("takes {} out of {}, {}", units, resource_->name(), name_of(cut));
    roof_ = most;
    const Outage outage{*resource_, units, cut};
    const Counted out{out_, units};
    model_.linger(dice);
    model_.note("ends the outage");
}

int Capacity::on_shift() const {
    if (shifts.changes.empty()) return set_by_hand_;
    const Time time = shifts.cycle == Time::never() ? model_.sim.now() : model_.sim.now() % shifts.cycle;
    return time >= shifts.changes[0].start && time < shifts.changes[1].start ? shifts.changes[0].capacity : most;
}

void Capacity::check() {
    const std::string& name = resource_->name();
    const int use = resource_->in_use();
    const int working = std::max(0, resource_->capacity() - out_);
    const int spare = std::max(0, working - use);
    model_.expect(use >= 0 && use <= std::max({last_use_, roof_, working}), name, "units are given beyond capacity");
    model_.expect_at_rest(resource_->capacity() == on_shift(), name, "the capacity is not that of the timetable");
    model_.expect_at_rest(!always_evicts_ || use <= working, name, "a cut has evicted too little");
    model_.expect_at_rest(breaks_down_ ? resource_->free() <= spare : resource_->free() == spare, name,
                          "the free units are not those that work and are not in use");
    busy_time_ += last_use_ * double{model_.sim.now() - last_time_};
    const double reported = resource_->mean_time() * static_cast<double>(resource_->entries());
    model_.expect(resource_->entries() == 0 || std::abs(reported - busy_time_) < 1e-6, name, "the busy time is wrong");
    last_time_ = model_.sim.now();
    last_use_ = use;
    roof_ = working;
}

}  // namespace pucksim::random_models
