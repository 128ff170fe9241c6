#pragma once

#include <array>
#include <cmath>
#include <numeric>

#include <pucksim/search/search.hpp>

// Problems whose best answers are known. Their runs are plain loops, so that thousands of them cost little.
namespace problems {

using namespace pucksim;
using Numbers = std::vector<double>;

/// The cost is to be low, and the risk within the problem's limit.
struct Figures {
    double cost;
    double risk = 0;
};

struct Problem {
    std::string name;
    /// For each variable, "1..8" for whole numbers, "0.0..1.0" for real ones, or a list of choices.
    std::vector<std::string> ranges;
    Figures (*run)(const Numbers&, Generator&);
    /// The true means.
    Figures (*exact)(const Numbers&);
    double optimum;
    std::optional<double> limit{};
    bool (*rule)(const Numbers&) = nullptr;

    bool allows(const Numbers& x) const { return rule == nullptr || rule(x); }
    /// The distance from the optimal cost, as a share of that cost. It is infinite for an answer that is not allowed.
    double gap(const Numbers& x) const {
        if (!allows(x)) return Range::unbounded;
        const auto [cost, risk] = exact(x);
        return risk > limit.value_or(risk) ? Range::unbounded : (cost - optimum) / std::abs(optimum);
    }
};

inline double total(const Numbers& x) { return std::accumulate(x.begin(), x.end(), 0.0); }
inline std::size_t whole(double number) { return static_cast<std::size_t>(number); }

// Pichitlamken and Nelson's line: three rates, and the places at stations 2 and 3. The cost is minus the throughput.
inline Figures run_line(const Numbers& x, Generator& generator) {
    constexpr std::size_t lead = 20;
    constexpr std::size_t warmup = 200;
    constexpr std::size_t jobs = 1200;
    std::vector<std::array<double, 3>> leaves(lead + jobs + 1);
    for (std::size_t job = lead + 1; job <= lead + jobs; ++job)
        for (std::size_t at = 0; at < 3; ++at)
            leaves[job][at] = std::max(
                std::max(leaves[job - 1][at], at > 0 ? leaves[job][at - 1] : 0) + Exponential{1}(generator) / x[at],
                at < 2 ? leaves[job - whole(x[3 + at])][at + 1] : 0);
    return {-double{jobs - warmup} / (leaves.back()[2] - leaves[lead + warmup][2])};
}

/// The Markov chain of how many jobs have been finished by station 1 and not by 2, and by 2 and not by 3.
inline Figures exact_line(const Numbers& x) {
    const std::size_t second = whole(x[3]);
    const std::size_t third = whole(x[4]);
    std::array<std::array<double, 22>, 22> chance{{{1}}};
    double throughput = 0;
    for (int step = 0; step < 20'000; ++step) {
        auto next = chance;
        throughput = 0;
        for (std::size_t a = 0; a <= second + 1; ++a) {
            for (std::size_t b = 0; b <= third + 1; ++b) {
                const auto move = [&](double rate, double& to) {
                    to += chance[a][b] * rate / 21;
                    next[a][b] -= chance[a][b] * rate / 21;
                };
                if (a + (b > third ? 1 : 0) <= second) move(x[0], next[a + 1][b]);
                if (a > 0 && b <= third) move(x[1], next[a - 1][b + 1]);
                if (b > 0) move(x[2], next[a][b - 1]);
                if (b > 0) throughput += chance[a][b] * x[2];
            }
        }
        chance = next;
    }
    return {-throughput};
}

inline double poisson_chance(double mean, int count) {
    double chance = std::exp(-mean);
    for (int i = 1; i <= count; ++i) chance *= mean / i;
    return chance;
}
inline double cost_of_stock(double left) { return left > 0 ? left : -5 * left; }
inline double mean_cost_of_stock(double level, double demand) {
    double cost = 0;
    for (int sold = 0; sold < 150; ++sold) cost += poisson_chance(demand, sold) * cost_of_stock(level - sold);
    return cost;
}

// Koenig and Law's (s, S) stock, over 30 periods after 100.
inline Figures run_stock(const Numbers& x, Generator& generator) {
    double stock = x[1];
    double cost = 0;
    for (int period = -100; period < 30; ++period) {
        if (period == 0) cost = 0;
        if (stock < x[0]) cost += 32 + 3 * (x[1] - std::exchange(stock, x[1]));
        stock -= static_cast<double>(Poisson{25}(generator));
        cost += cost_of_stock(stock);
    }
    return {cost / 30};
}

/// By renewal theory, from how often a period between two orders begins with each number of items below S.
inline Figures exact_stock(const Numbers& x) {
    Numbers visits;
    double cost = 32;
    for (int below = 0; below <= x[1] - x[0]; ++below) {
        double count = below == 0 ? 1 : 0;
        for (int earlier = 0; earlier < below; ++earlier)
            count += visits[whole(earlier)] * poisson_chance(25, below - earlier);
        cost += visits.emplace_back(count / (1 - poisson_chance(25, 0))) * mean_cost_of_stock(x[1] - below, 25);
    }
    return {3 * 25 + cost / total(visits)};
}

// The levels of eight products, over 30 periods.
inline constexpr std::array<double, 8> demands{4, 22, 9, 30, 14, 6, 18, 11};
inline Figures run_shelves(const Numbers& x, Generator& generator) {
    double cost = 0;
    for (int period = 0; period < 30; ++period)
        for (std::size_t i = 0; i < x.size(); ++i)
            cost += cost_of_stock(x[i] - static_cast<double>(Poisson{demands[i]}(generator)));
    return {cost / 30};
}
inline Figures exact_shelves(const Numbers& x) {
    double cost = 0;
    for (std::size_t i = 0; i < x.size(); ++i) cost += mean_cost_of_stock(x[i], demands[i]);
    return {cost};
}

// Groups of servers with no room to wait, which lose the share of their load that Erlang's formula gives.
inline constexpr std::array<double, 12> loads{1.5, 4, 7, 2.5, 9, 5.5, 3, 8, 1, 6, 4.5, 2};
inline double lost_share(const Numbers& servers, const std::function<double(std::size_t)>& share_at) {
    double lost = 0;
    double offered = 0;
    for (std::size_t i = 0; i < servers.size(); offered += loads[i++]) lost += loads[i] * share_at(i);
    return lost / offered;
}
inline double run_losses(const Numbers& servers, Generator& generator) {
    return lost_share(servers, [&](std::size_t i) {
        Numbers free_at(whole(servers[i]));
        double now = 0;
        double lost = 0;
        for (int call = -50; call < 200; ++call) {
            now += Exponential{1 / loads[i]}(generator);
            const double length = Exponential{1}(generator);
            double& first = *std::min_element(free_at.begin(), free_at.end());
            if (first > now && call >= 0) ++lost;
            if (first <= now) first = now + length;
        }
        return lost / 200;
    });
}
inline double erlang_loss(double load, double servers) {
    double share = 1;
    for (int count = 1; count <= servers; ++count) share = load * share / (count + load * share);
    return share;
}
inline double exact_losses(const Numbers& servers) {
    return lost_share(servers, [&](std::size_t i) { return erlang_loss(loads[i], servers[i]); });
}
/// Erlang's formula is convex, so it is best to add each server where it saves most.
inline Numbers best_servers(std::size_t groups, const std::function<bool(const Numbers&)>& is_enough) {
    Numbers best(groups, 1);
    while (!is_enough(best)) {
        const Numbers before = best;
        for (std::size_t i = 0; i < groups; ++i) {
            Numbers more = before;
            ++more[i];
            if (exact_losses(more) < exact_losses(best)) best = more;
        }
    }
    return best;
}

// Eight groups of servers with queues. A server costs 1 and each waiting customer 2, so too few servers cost hundreds.
inline Figures run_queues(const Numbers& x, Generator& generator) {
    double waiting = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        Numbers free_at(whole(x[i]));
        double now = 0;
        for (int job = -100; job < 500; ++job) {
            now += Exponential{1 / loads[i]}(generator);
            double& first = *std::min_element(free_at.begin(), free_at.end());
            const double start = std::max(first, now);
            if (job >= 0) waiting += loads[i] * (start - now) / 500;
            first = start + Exponential{1}(generator);
        }
    }
    return {total(x) + 2 * waiting};
}
/// By Erlang's formula for delay.
inline double cost_of_queue(double load, double servers) {
    if (load >= servers) return Range::unbounded;
    const double lost = erlang_loss(load, servers);
    return servers + 2 * servers * lost / (servers - load * (1 - lost)) * load / (servers - load);
}
inline Figures exact_queues(const Numbers& x) {
    return {std::inner_product(x.begin(), x.end(), loads.begin(), 0.0, std::plus{},
                               [](double servers, double load) { return cost_of_queue(load, servers); })};
}

// The rates of five single servers with arrivals at 1. The risk is the sum of their mean stays.
inline constexpr std::array<double, 5> prices{1, 4, 2.25, 9, 1};
inline double price_of(const Numbers& x) { return std::inner_product(x.begin(), x.end(), prices.begin(), 0.0); }
inline Figures run_rates(const Numbers& x, Generator& generator) {
    double stays = 0;
    for (const double rate : x) {
        double stay = Exponential{1 / (rate - 1)}(generator);  // as in the long run
        for (int job = 0; job < 400; ++job) {
            stay = std::max(stay - Exponential{1}(generator), 0.0);
            stays += stay += Exponential{1}(generator) / rate;
        }
    }
    return {price_of(x), stays / 400};
}
inline Figures exact_rates(const Numbers& x) {
    double stays = 0;
    for (const double rate : x) stays += 1 / (rate - 1);
    return {price_of(x), stays};
}

// Hartmann's function of six variables, which has six local minima.
inline Figures exact_hartmann(const Numbers& x) {
    constexpr double depths[] = {1, 1.2, 3, 3.2};
    constexpr double widths[4][6] = {
        {10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}};
    constexpr double centres[4][6] = {{1312, 1696, 5569, 124, 8283, 5886},
                                      {2329, 4135, 8307, 3736, 1004, 9991},
                                      {2348, 1451, 3522, 2883, 3047, 6650},
                                      {4047, 8828, 8732, 5743, 1091, 381}};
    double cost = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        double distance = 0;
        for (std::size_t j = 0; j < 6; ++j) distance += widths[i][j] * std::pow(x[j] - centres[i][j] / 1e4, 2);
        cost -= depths[i] * std::exp(-distance);
    }
    return {cost};
}

// A curved valley in five whole numbers and five real ones, which two choices move and raise.
inline Figures exact_valley(const Numbers& x) {
    constexpr double penalties[] = {3, 1, 0, 2};
    double cost = 10 + penalties[whole(x[10])] + penalties[whole(x[11] + 1)];
    double before = 0;
    for (std::size_t i = 0; i < 10; ++i) {
        const auto place = static_cast<double>(i);
        const double off = i < 5 ? (x[i] - 3 - 3 * place) / 4 : x[i] - 0.3 * place + 0.4 * x[10];
        cost += std::pow(off - 0.7 * before + 0.1 * before * before, 2);
        before = off;
    }
    return {cost};
}

/// Noise that depends on the candidate too, so that common random numbers do not reduce it.
inline double own_noise(const Numbers& x, const Generator& generator) {
    Generator own = generator;
    for (const double value : x) own = own.substream(whole(1e6 * (value + 10)));
    return Normal{0, 1}(own);
}

inline std::vector<Problem> all() {
    using Ranges = std::vector<std::string>;
    Ranges mixed(5, "0..20");
    mixed.resize(10, "-3.0..3.0");
    mixed.insert(mixed.end(), {"0,1,2,3", "0,1,2"});
    Numbers levels;  // Each is the least that meets five sixths of the demands.
    for (const double demand : demands) {
        int level = 0;
        for (double met = poisson_chance(demand, 0); met < 5.0 / 6;) met += poisson_chance(demand, ++level);
        levels.push_back(level);
    }
    Numbers servers(8, 20);
    for (std::size_t i = 0; i < servers.size(); ++i)
        while (cost_of_queue(loads[i], servers[i] - 1) < cost_of_queue(loads[i], servers[i])) --servers[i];
    return {
        {"line",
         {"1..18", "1..18", "1..18", "1..19", "1..19"},
         run_line,
         exact_line,
         exact_line({6, 7, 7, 12, 8}).cost,
         {},
         [](const Numbers& x) { return x[0] + x[1] + x[2] <= 20 && x[3] + x[4] == 20; }},
        {"stock",
         {"20..80", "40..100"},
         run_stock,
         exact_stock,
         exact_stock({20, 53}).cost,
         {},
         [](const Numbers& x) { return x[0] <= x[1]; }},
        {"shelves", Ranges(8, "0..50"), run_shelves, exact_shelves, exact_shelves(levels).cost},
        {"servers", Ranges(8, "1..20"),
         [](const Numbers& x, Generator& generator) { return Figures{total(x) + 400 * run_losses(x, generator)}; },
         [](const Numbers& x) { return Figures{total(x) + 400 * exact_losses(x)}; },
         [] {
             double least = Range::unbounded;
             best_servers(8, [&](const Numbers& x) {
                 least = std::min(least, total(x) + 400 * exact_losses(x));
                 return total(x) == 160;
             });
             return least;
         }()},
        {"queues", Ranges(8, "1..20"), run_queues, exact_queues, exact_queues(servers).cost},
        {"roster", Ranges(12, "1..20"),
         [](const Numbers& x, Generator& generator) {
             return Figures{total(x), run_losses(x, generator)};
         },
         [](const Numbers& x) {
             return Figures{total(x), exact_losses(x)};
         },
         total(best_servers(12, [](const Numbers& x) { return exact_losses(x) <= 0.05; })), 0.05},
        // Kleinrock's square-root rule.
        {"rates", Ranges(5, "1.1..6.0"), run_rates, exact_rates, 17.25 + 8.5 * 8.5 / 5, 5},
        {"hartmann", Ranges(6, "0.0..1.0"),
         [](const Numbers& x, Generator& generator) {
             return Figures{exact_hartmann(x).cost + 0.1 * own_noise(x, generator)};
         },
         exact_hartmann, -3.32237},
        {"valley", mixed,
         [](const Numbers& x, Generator& generator) {
             return Figures{exact_valley(x).cost + 0.5 * own_noise(x, generator)};
         },
         exact_valley, 10},
    };
}

/// Variable i is item i of the list that suits its range. The last two may be choices.
struct Values {
    std::array<int, 12> wholes{};
    std::array<double, 12> reals{};
    std::string first_choice = "0";
    std::string second_choice = "0";

    Numbers numbers(std::size_t count) const {
        Numbers x(count);
        for (std::size_t i = 0; i < count; ++i) x[i] = wholes[i] + reals[i];
        if (count == 12) x[10] += std::stod(first_choice);
        if (count == 12) x[11] += std::stod(second_choice);
        return x;
    }
};

/// The answer of a search, if it has one.
inline std::optional<Numbers> solve(const Problem& problem, std::uint64_t budget, std::uint64_t seed) {
    const std::size_t count = problem.ranges.size();
    const auto run = [&](Simulation& sim, const Values& values) {
        const Numbers x = values.numbers(count);
        Generator generator{seed, sim.options().replication, "problem"};
        const auto [cost, risk] = problem.run(x, generator);
        sim.run();
        sim.output("cost", cost);
        sim.output("risk", risk);
        for (std::size_t i = 0; i < count; ++i) sim.output("x" + std::to_string(i), x[i]);
    };
    std::vector<Parameter<Values>> parameters{{"wholes", &Values::wholes, ""},
                                              {"reals", &Values::reals, ""},
                                              {"choice10", &Values::first_choice, ""},
                                              {"choice11", &Values::second_choice, ""}};
    if (problem.rule != nullptr)
        parameters.emplace_back("its rule", [&](const Values& values) { return problem.rule(values.numbers(count)); });
    SearchOptions search{.metric = "cost", .budget = budget};
    for (const std::string& range : problem.ranges) {
        const std::string i = std::to_string(search.ranges.size());
        const std::string name = range.find(',') != std::string::npos  ? "choice" + i
                                 : range.find('.') == range.find("..") ? "wholes[" + i + "]"
                                                                       : "reals[" + i + "]";
        search.ranges.push_back((name + "=").append(range));
    }
    Study study{.seed = seed, .jobs = 1, .check_repeats = false};
    if (problem.limit) study.require = {{"risk", "<=", *problem.limit}};
    const SearchResult result = run_search({problem.name, "", run, parameters}, search, study);
    if (!result.best) return std::nullopt;
    Numbers x;
    while (x.size() < count) x.push_back(result.finalists.estimate("x" + std::to_string(x.size()), *result.best).mean);
    return x;
}

}  // namespace problems
