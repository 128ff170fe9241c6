// A resource and a station whose units have skills, set-ups and failures of their own, and take batches.
#include <map>

#include <pucksim/flow/station.hpp>
#include <pucksim/kernel/patience.hpp>
#include <pucksim/model/breakdowns.hpp>
#include <pucksim/model/seize_several.hpp>

#include "random_model.hpp"

namespace pucksim::random_models {
namespace {

struct Job {
    Puck puck;
    int type = 0;
    int unit = 0;
    int units = 1;
    bool is_joint = false;
    /// Null until the call has returned.
    Hold* hold = nullptr;
};

class Units {
public:
    Units(Model& model, Dice& dice)
        : model_(model), size_(dice.between(1, 4)), has_skills_(dice.one_in(2)), is_limited_(dice.one_in(6)) {
        ResourceOptions options{.discipline = dice.one_in(3) ? Discipline::fifo() : Discipline::priority(),
                                .rules = {static_cast<AfterRelease>(dice.one_in(3) ? dice.between(0, 2) : 0)},
                                .push_out = is_limited_,
                                .dispatch = rules(dice),
                                .preempted = static_cast<Preempted>(dice.between(0, 2)),
                                .shifts = shifts(dice)};
        if (is_limited_) options.queue_limit = 2;
        tools_ = &model.add<Resource>(model.sim, "tools", size_, options);
        helper_ = &model.add<Resource>(model.sim, "helper", 1);
        tools_->unit(1);
        StationOptions layout{.servers = size_, .output = dice.between(0, 1), .dispatch = rules(dice)};
        if (dice.one_in(3)) layout.input = 3;
        if (dice.one_in(2)) layout.setup = [](int from, int to) { return Time{(from + to) % 3}; };
        layout.shifts = shifts(dice);
        oven_ = &model.add<Station>(model.sim, "oven", layout);
        oven_->unit(1);
        model.note("{} units, skills {}, limited {}, outcome {}", size_, has_skills_, is_limited_,
                   static_cast<int>(options.preempted));
        for (Resource* resource : {tools_, static_cast<Resource*>(oven_)}) {
            for (int left = dice.between(0, 2); left > 0; --left) add_failures(*resource, dice);
            model.steps.emplace_back([this, resource](Dice& own) { take_out(*resource, own); });
            model.checks.emplace_back([this, resource] { check_counts(*resource); });
        }
        model.steps.insert(model.steps.end(), 4, [this](Dice& own) { use_tool(own); });
        model.steps.insert(model.steps.end(), 4, [this](Dice& own) { bake(own); });
        model.upsets.emplace_back([this](Dice& own) { barred_ = own.between(0, size_); });
        model.checks.emplace_back([this] { check_jobs(); });
    }

private:
    bool is_able(int unit, int type) const { return !has_skills_ || (unit != barred_ && (unit + type) % 3 != 0); }

    DispatchRules rules(Dice& dice) {
        DispatchRules rules{.unit_order = static_cast<UnitOrder>(dice.between(0, 3))};
        // What a rule reads of a request decides which waiters it is asked about.
        const int reads = dice.between(0, 2);
        const auto trait = [reads](const UnitRequest& job) {
            return reads == 0 ? 0 : reads == 1 ? job.priority() : static_cast<int>(job.puck().id() % 2);
        };
        if (has_skills_)
            rules.may_take = [this, trait](auto& unit, auto& job) {
                trait(job);
                return is_able(unit.number(), job.type());
            };
        if (dice.one_in(2))
            rules.rank_waiters = [trait](auto& unit, auto& job) {
                return DispatchRank{unit.setup() != job.type(), trait(job)};
            };
        if (dice.one_in(4)) rules.rank_units = [](auto& unit, auto&) { return DispatchRank{-unit.number()}; };
        model_.note("reads {}, order {}, ranks {}", reads, static_cast<int>(rules.unit_order),
                    rules.rank_waiters != nullptr);
        return rules;
    }
    Shifts shifts(Dice& dice) {
        if (!dice.one_in(3)) return {};
        const Cut cut = dice.one_in(2) ? Cut::evict : Cut::finish;
        const int fewer = dice.between(0, size_ - 1);
        model_.note("shifts down to {}, cut {}", fewer, static_cast<int>(cut));
        return {{{0, size_}, {7, fewer}}, 10, cut};
    }
    void add_failures(Resource& resource, Dice& dice) {
        const BreakdownOptions options{.wear = static_cast<Wear>(dice.between(0, 3)),
                                       .cut = dice.one_in(2) ? Cut::evict : Cut::finish,
                                       .each_unit = !dice.one_in(5)};
        const int uptime = options.wear == Wear::count ? dice.between(1, 3) : dice.between(7, 12);
        const int repair = dice.time();
        const bool by_puck = dice.one_in(3);
        model_.note("{} fails after {} for {}: wear {}, cut {}, each {}, by a puck {}", resource.name(), uptime, repair,
                    static_cast<int>(options.wear), static_cast<int>(options.cut), options.each_unit, by_puck);
        if (by_puck)
            model_.add<Breakdowns>(
                resource, uptime, [repair] { wait_for(repair); }, options);
        else
            model_.add<Breakdowns>(resource, uptime, repair, options);
    }

    void take_out(Resource& resource, Dice& dice) {
        const int number = dice.between(1, size_);
        const Cut cut = dice.one_in(2) ? Cut::evict : Cut::finish;
        model_.note("takes out unit {} of {}, cut {}", number, resource.name(), static_cast<int>(cut));
        const Outage outage{resource.unit(number), cut};
        model_.linger(dice);
    }

    Hold ask(const Job& job, Dice& dice) {
        const SeizeOptions options{.type = job.type, .unit = job.unit, .units = job.units};
        const int patience = is_limited_ ? dice.time() : dice.patience();
        const bool preempts = dice.one_in(4);
        const bool is_fickle = dice.one_in(6);
        model_.note("wants {} of type {}, unit {}, patience {}, preempts {}, fickle {}", job.units, job.type, job.unit,
                    patience, preempts, is_fickle);
        if (is_fickle) return tools_->try_seize_for(move_on_when([this] { return barred_ == 1; }), options);
        if (patience == Dice::forever) return preempts ? tools_->preempt(options) : tools_->seize(options);
        return preempts ? tools_->try_preempt_for(patience, options) : tools_->try_seize_for(patience, options);
    }
    void use_tool(Dice& dice) {
        if (std::any_of(jobs_.begin(), jobs_.end(), [](const Job* job) { return job->puck == this_puck(); })) return;
        Entry<Job> job{jobs_, {this_puck()}};
        Holds both;
        Hold hold;
        if (!is_limited_ && dice.one_in(8)) {
            job.is_joint = true;
            model_.note("wants a tool and the helper");
            both = seize_all({*tools_, *helper_});
        } else {
            job.type = dice.between(0, 2);
            job.unit = dice.one_in(4) ? dice.between(1, size_) : 0;
            job.units = job.unit == 0 && dice.one_in(4) ? dice.between(1, size_) : 1;
            hold = ask(job, dice);
        }
        job.hold = job.is_joint ? &both[0] : &hold;
        model_.note("has {} tools", job.hold->units());
        if (!*job.hold) return;
        model_.linger(dice);
        if (job.hold->units() > 1 && dice.one_in(2)) {
            model_.note("releases 1 tool");
            --job.units;
            job.hold->release(1);
            model_.linger(dice);
        }
        model_.note("releases its tools");
    }

    void bake(Dice& dice) {
        Load load{{.type = dice.between(0, 1)}};
        const int least = dice.between(1, 3);
        const ProcessOptions options{.server = dice.one_in(6) ? dice.between(1, size_) : 0,
                                     .batch = {.least = least,
                                               .most = dice.between(least, 3),
                                               .longest_wait = dice.one_in(2) ? Time::never() : Time{dice.time()}}};
        const int patience = dice.patience();
        model_.note("bakes type {} on {} in a batch of {} to {} within {}, patience {}", load.type(), options.server,
                    least, options.batch.most, double{options.batch.longest_wait}, patience);
        const Time start = now();
        const bool is_done =
            oven_->try_process_for(patience == Dice::forever ? Time::never() : Time{patience}, load, 2, options);
        model_.note("has baked: {}", is_done);
        if (!is_done) return;
        model_.expect(now() >= start + 2, "oven", "work is done in less than its time");
        model_.expect(options.server == 0 || load.server() == options.server, "oven", "a load has another server");
        model_.linger(dice);
        model_.note("leaves the oven");
    }

    void check_counts(const Resource& resource) {
        int busy = 0;
        int idle = 0;
        for (int number = 1; number <= size_; ++number) {
            const ResourceUnit& unit = resource.unit(number);
            busy += unit.busy() ? 1 : 0;
            idle += !unit.holder() && !unit.broken() && unit.on_shift() ? 1 : 0;
        }
        model_.expect(busy == resource.in_use(), resource.name(), "the busy units are not those in use");
        model_.expect(idle >= resource.free(), resource.name(), "more units are free than stand idle");
        if (&resource != oven_) return;
        model_.expect(oven_->blocked() >= 0 && oven_->blocked() <= busy, "oven", "idle servers are blocked");
        model_.expect(!(oven_->batch_sizes().max() > 3), "oven", "a batch is too large");
        model_.expect_at_rest(oven_->contents() > 0 || busy == 0, "oven", "a server is in use with no load");
    }
    void check_jobs() {
        const bool any_is_joint = std::any_of(jobs_.begin(), jobs_.end(), [](Job* job) { return job->is_joint; });
        std::map<std::uint64_t, int> held;
        for (int number = 1; number <= size_; ++number) ++held[tools_->unit(number).holder().id()];
        for (const Job* job : jobs_) {
            if (job->hold != nullptr && !*job->hold) continue;
            const int has = held[job->puck.id()];
            model_.expect(has == 0 || has == job->units, "tools", "a puck has more or fewer units than it asked for");
            model_.expect(has == 0 || job->unit == 0 || tools_->unit(job->unit).holder() == job->puck, "tools",
                          "a puck has another unit than it asked for");
            int usable = 0;
            for (int number = 1; number <= size_; ++number) {
                const ResourceUnit& unit = tools_->unit(number);
                const bool suits = (job->unit == 0 || job->unit == number) && is_able(number, job->type);
                usable += suits && !unit.holder() && !unit.broken() && unit.on_shift() ? 1 : 0;
                if (unit.holder() != job->puck) continue;
                model_.expect(!has_skills_ || (number + job->type) % 3 != 0, "tools", "a unit lacks the skill");
                model_.expect(job->hold == nullptr || !unit.broken() || job->hold->preempted(), "tools",
                              "a puck works on a broken unit");
            }
            // Without skills, a waiter for several units may hold up those behind it.
            const bool is_free_to_go = has_skills_ && !any_is_joint && std::min(usable, tools_->free()) >= job->units;
            model_.expect_at_rest(has > 0 || !is_free_to_go, "tools", "a puck waits that could be served");
        }
    }

    Model& model_;
    int size_;
    bool has_skills_;
    bool is_limited_;
    /// A unit that may take nobody for now.
    Control<int> barred_{0};
    Resource* tools_;
    Resource* helper_;
    Station* oven_;
    Book<Job> jobs_;
};

}  // namespace

void add_units(Model& model, Dice& dice) { model.add<Units>(model, dice); }

}  // namespace pucksim::random_models
