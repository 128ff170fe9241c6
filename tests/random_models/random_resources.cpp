// Resources and facilities, with every way to ask for them and to hold them.
#include <deque>
#include <list>

#include <pucksim/model/measures.hpp>
#include <pucksim/model/seize_several.hpp>

#include "random_supply.hpp"

namespace pucksim::random_models {
namespace {

struct Pool;

/// A puck's units of one resource, from when it asks for them.
struct Claim {
    Pool* pool;
    Puck puck;
    int units;
    /// It is part of a `seize_all` or a `preempt_all`.
    bool is_joint = false;
    /// Null until the call has returned.
    Hold* hold = nullptr;
    /// It is one choice of a `seize_any`, which passes over a line that is full.
    bool is_shut_out = false;
};

struct Pool {
    Pool(Model& model, Dice& dice)
        : policy(model, dice, true), capacity(model, dice, dice.between(1, 4)), is_limited(dice.one_in(6)) {
        ResourceOptions options{.discipline = policy.discipline(),
                                .rules = policy.rules,
                                .numbered = is_numbered = dice.one_in(4),
                                .preempted = static_cast<Preempted>(dice.between(0, 2)),
                                .shifts = capacity.shifts};
        if (is_limited) options.queue_limit = queue_limit;
        const bool interrupts = dice.one_in(8);
        model.has_hook_that_wakes |= interrupts;
        if (interrupts) options.on_preempt = [](Puck victim, int) { victim.interrupt(); };
        const std::string name = model.new_name("pool");
        if (dice.one_in(6)) add_hooks(model, name, options);
        model.note("{}: {} units, outcome {}, limited {}, interrupts its victims {}", name, capacity.most,
                   static_cast<int>(options.preempted), is_limited, interrupts);
        resource = capacity.most == 1 ? &model.add<Facility>(model.sim, name, options)
                                      : &model.add<Resource>(model.sim, name, capacity.most, options);
        capacity.govern(*resource, dice);
    }

    static void add_hooks(Model& model, const std::string& name, ResourceOptions& options) {
        auto& given = model.add<Level>(model.sim, name + " given");
        auto& seizures = model.add<Counter>(model.sim, name + " seizures");
        auto& sizes = model.add<Tally>(model.sim, name + " sizes");
        options.on_seize = [&](Puck, int units) {
            given += units;
            ++seizures;
            sizes.record(units);
        };
        options.on_release = [&](Puck, int units) { given -= units; };
        model.conditions.push_back({given.name() + " > 1", [&] { return given.value() > 1; }});
        model.checks.emplace_back([&] { model.expect(given.value() >= 0, given.name(), "a hook misses a grant"); });
    }

    static constexpr int queue_limit = 2;

    Policy policy;
    Capacity capacity;
    bool is_limited;
    bool is_numbered;
    Resource* resource;
};

class Resources {
public:
    Resources(Model& model, Dice& dice) : model_(model) {
        for (int left = dice.between(1, 3); left > 0; --left) pools_.emplace_back(model, dice);
        model.steps.insert(model.steps.end(), 3, [this](Dice& own) { use_one(own); });
        if (dice.one_in(2)) model.steps.emplace_back([this](Dice& own) { use_any(own); });
        if (dice.one_in(2)) model.steps.emplace_back([this](Dice& own) { use_all(own); });
        for (Pool& pool : pools_) {
            model.checks.emplace_back([this, &pool] { check_holds(pool); });
            model.checks.emplace_back([this, &pool] { check_line(pool); });
        }
    }

private:
    using Claims = std::list<Entry<Claim>>;

    /// A hold and its entry, which move together.
    struct Parcel {
        Parcel(Entry<Claim>& from) : claim(std::move(from)), hold(std::move(*claim.hold)) { claim.hold = &hold; }
        Parcel(Parcel&& other) noexcept : Parcel(other.claim) {}

        Entry<Claim> claim;
        Hold hold;
    };

    /// Opens claims on up to `count` resources that the puck has no claim on yet.
    Claims open_claims(Dice& dice, int count, bool is_joint) {
        Claims claims;
        for (; count > 0; --count) {
            Pool& pool = dice.pick(pools_);
            const auto is_mine = [&](const Claim* claim) { return claim->pool == &pool && claim->puck == this_puck(); };
            if (std::any_of(book_.begin(), book_.end(), is_mine)) continue;
            const int units = dice.one_in(2) ? 1 : dice.between(1, pool.capacity.most);
            claims.emplace_back(book_, Claim{&pool, this_puck(), units, is_joint});
            pool.policy.forget(this_puck());
            model_.note("wants {} of {}", units, pool.resource->name());
        }
        return claims;
    }
    static std::vector<Need> needs_of(const Claims& claims) {
        std::vector<Need> needs;
        for (const Claim& claim : claims) needs.emplace_back(*claim.pool->resource, claim.units);
        return needs;
    }
    /// A call that cannot fail is an error at a full line.
    static int patience_for(const Claims& claims, Dice& dice) {
        const auto is_limited = [](const Claim& claim) { return claim.pool->is_limited; };
        return std::any_of(claims.begin(), claims.end(), is_limited) ? dice.time() : dice.patience();
    }

    Hold ask(const Claim& claim, int patience, Dice& dice) {
        Resource& resource = *claim.pool->resource;
        const bool waits = patience == Dice::forever;
        if (dice.one_in(3)) {
            model_.note("preempts, with patience {}", patience);
            return waits ? resource.preempt(claim.units) : resource.try_preempt_for(patience, claim.units);
        }
        if (dice.one_in(6)) {
            const bool at_once = dice.one_in(2);
            model_.note("calls {}", at_once ? "try_seize" : "seize_or_balk");
            return at_once ? resource.try_seize(claim.units) : resource.seize_or_balk(claim.units);
        }
        model_.note("seizes, with patience {}", patience);
        Hold hold = waits ? resource.seize(claim.units) : resource.try_seize_for(patience, claim.units);
        model_.expect(!hold || claim.pool->policy.has_allowed(claim.puck), resource.name(), "a grant was not chosen");
        return hold;
    }
    void use_one(Dice& dice) {
        Claims claims = open_claims(dice, 1, false);
        if (claims.empty()) return;
        Hold hold = ask(claims.front(), patience_for(claims, dice), dice);
        use(claims.front(), hold, dice);
    }
    void use_any(Dice& dice) {
        Claims claims = open_claims(dice, 3, false);
        if (claims.empty()) return;
        const int patience = patience_for(claims, dice);
        for (Claim& claim : claims)
            claim.is_shut_out = claim.pool->is_limited && claim.pool->resource->waiting() >= Pool::queue_limit;
        model_.note("seizes any, with patience {}", patience);
        Hold hold =
            patience == Dice::forever ? seize_any(needs_of(claims)) : try_seize_any_for(patience, needs_of(claims));
        claims.remove_if([&](const Claim& claim) { return claim.pool->resource != hold.resource(); });
        if (!claims.empty()) use(claims.front(), hold, dice);
    }
    void use_all(Dice& dice) {
        Claims claims = open_claims(dice, 3, true);
        if (claims.empty()) return;
        const int patience = patience_for(claims, dice);
        const bool preempts = patience == Dice::forever && dice.one_in(3);
        model_.note("{} all, with patience {}", preempts ? "preempts" : "seizes", patience);
        const std::vector<Need> needs = needs_of(claims);
        Holds holds = preempts                    ? preempt_all(needs)
                      : patience == Dice::forever ? seize_all(needs)
                                                  : try_seize_all_for(patience, needs);
        if (!holds) return model_.note("gets nothing");
        std::size_t index = 0;
        for (Claim& claim : claims) claim.hold = &holds[index++];
        use(claims.front(), holds[0], dice);
    }

    void use(Entry<Claim>& claim, Hold& hold, Dice& dice) {
        claim.hold = &hold;
        const std::string& name = claim.pool->resource->name();
        model_.note("has {} of {}", hold.units(), name);
        if (!hold) return;
        if (dice.one_in(10)) {
            const int outcome = dice.between(0, 2);
            model_.note("asks for outcome {}", outcome);
            hold.when_preempted(static_cast<Preempted>(outcome));
        }
        if (dice.one_in(10)) return give_away(claim, dice);
        dice.one_in(3) ? work(hold, dice.time(), name) : model_.linger(dice);
        if (claim.units > 1 && dice.one_in(3)) {
            model_.note("releases 1 of {}", name);
            --claim.units;
            hold.release(1);
            model_.linger(dice);
        }
        model_.note("releases {}", name);
    }
    void work(Hold& hold, int time, const std::string& name) {
        model_.note("works for {}", time);
        const Time start = now();
        const bool is_done = hold.work(time);
        model_.note("has done its work: {}", is_done);
        model_.expect(!is_done || now() >= start + time, name, "work is done in less than its time");
    }
    void give_away(Entry<Claim>& claim, Dice& dice) {
        const auto carry_on = [this, own = dice.split()](Parcel parcel) mutable {
            parcel.claim.puck = this_puck();
            model_.visit(own);
        };
        const Pool* pool = claim.pool;
        const Puck heir = spawn("heir", carry_on, Parcel{claim});
        const bool tells = dice.one_in(2);
        model_.note("moves its hold to #{}, with hand_to: {}", heir.id(), tells);
        for (Claim* moved : book_) {
            if (moved->pool != pool || moved->puck != this_puck()) continue;
            moved->puck = heir;
            if (tells) moved->hold->hand_to(heir);
        }
    }

    void check_holds(const Pool& pool) {
        const Resource& resource = *pool.resource;
        int held = 0;
        int wanted = 0;
        std::multiset<std::uint64_t> holders;
        std::set<int> numbers;
        for (const Claim* claim : book_) {
            if (claim->pool != &pool || (claim->hold != nullptr && !*claim->hold)) continue;
            if (claim->hold == nullptr || claim->hold->preempted()) {
                wanted += claim->units;
                continue;
            }
            held += claim->units;
            holders.insert(claim->puck.id());
            if (pool.is_numbered)
                for (const int number : claim->hold->numbers())
                    if (number >= 1 && number <= pool.capacity.most) numbers.insert(number);
        }
        const std::string& name = resource.name();
        const int use = resource.in_use();
        model_.expect(use >= held && use <= held + wanted, name, "units are made or lost");
        model_.expect(!pool.is_numbered || std::ssize(numbers) == held, name, "a unit has no number of its own");
        model_.expect(!pool.is_limited || resource.waiting() <= Pool::queue_limit, name, "the line is over its limit");
        if (pool.policy.rules.head_of_line == HeadOfLine::takes_part && wanted > 0) return;  // A waiter may hold some.
        model_.expect_at_rest(use == held, name, "units are in use that nobody holds");
        std::multiset<std::uint64_t> listed;
        for (const Puck puck : resource.holders()) listed.insert(puck.id());
        model_.expect_at_rest(listed == holders, name, "the holders are not the pucks that have the holds");
    }

    /// Those that stand in the line, which the pucks in `seize_all` do not.
    std::vector<Request> line_of(const Pool& pool) const {
        std::vector<Request> line;
        for (const Claim* claim : book_) {
            const bool stands =
                claim->hold != nullptr ? claim->hold->preempted() : !claim->is_joint && !claim->is_shut_out;
            if (claim->pool == &pool && stands)
                line.push_back({claim->puck, 1.0 * claim->units, claim->hold != nullptr});
        }
        return line;
    }
    /// Whether a `seize_all` of higher priority may be keeping the free units, which it must not do for ever.
    bool may_be_kept(const Pool& pool, Puck from) const {
        return !model_.has_stalled && std::any_of(book_.begin(), book_.end(), [&](const Claim* claim) {
            return claim->pool == &pool && claim->is_joint && claim->hold == nullptr &&
                   claim->puck.priority() > from.priority();
        });
    }
    bool could_have_all(Puck puck) const {
        return std::all_of(book_.begin(), book_.end(), [&](const Claim* claim) {
            const Pool& pool = *claim->pool;
            return claim->puck != puck || claim->hold != nullptr ||
                   (claim->units <= pool.resource->free() && pool.policy.is_open() && line_of(pool).empty() &&
                    !may_be_kept(pool, puck));
        });
    }
    void check_line(const Pool& pool) {
        const std::string& name = pool.resource->name();
        const std::vector<Request> line = line_of(pool);
        const auto is_held_back = [&](const Request& request) {
            // A hold keeps the priority with which it was served, which may have been the lowest.
            return may_be_kept(pool, request.is_preempted ? Puck{} : request.puck);
        };
        model_.expect_at_rest(
            std::any_of(line.begin(), line.end(), is_held_back) || !pool.policy.must_serve(line, pool.resource->free()),
            name, "a puck waits that could be served");
        std::int64_t waiting = 0;
        for (const Claim* claim : book_) {
            if (claim->pool != &pool || claim->hold != nullptr || claim->is_shut_out) continue;
            ++waiting;
            model_.expect_at_rest(!claim->is_joint || !could_have_all(claim->puck), name,
                                  "a puck waits that could have all it needs");
        }
        model_.expect_at_rest(pool.resource->waiting() == waiting, name, "the line is miscounted");
    }

    Model& model_;
    std::deque<Pool> pools_;
    Book<Claim> book_;
};

}  // namespace

void add_resources(Model& model, Dice& dice) { model.add<Resources>(model, dice); }

}  // namespace pucksim::random_models
