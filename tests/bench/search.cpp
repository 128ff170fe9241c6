// Answers the questions of compare_search, a line for each:
//   list                            a line for each problem, with its limit and its ranges, and an empty one
//   solve PROBLEM BUDGET SEED       the same as gap for the answer of our search, and the processor seconds that it
//   took run PROBLEM RUNS SEED X...      the mean cost and risk of the first runs, or "no" if a rule forbids them gap
//   PROBLEM 0 0 X...            how far an answer is from the optimum, and 1 if it breaks the limit

#include <fmt/format.h>

#include <ctime>
#include <iostream>
#include <iterator>
#include <sstream>

#include "../search/problems.hpp"

using namespace problems;

namespace {

std::string judgement(const Problem& problem, const Numbers& x) {
    const auto [cost, risk] = problem.exact(x);
    return fmt::format("{} {:d}", std::abs(cost / problem.optimum - 1), risk > problem.limit.value_or(risk));
}

void answer(const Problem& problem, const std::string& question, std::istream& words) {
    std::uint64_t runs = 0;
    std::uint64_t seed = 0;
    words >> runs >> seed;
    const Numbers x{std::istream_iterator<double>{words}, {}};
    if (question == "solve") {
        const std::clock_t start = std::clock();
        const std::optional<Numbers> best = solve(problem, runs, seed);
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        std::cout << (best ? judgement(problem, *best) : "inf 0") << ' ' << seconds;
    } else if (question == "gap") {
        std::cout << judgement(problem, x);
    } else if (problem.allows(x)) {
        Figures mean{0};
        for (std::uint64_t replication = 1; replication <= runs; ++replication) {
            Generator generator{seed, replication, "problem"};
            const auto [cost, risk] = problem.run(x, generator);
            mean.cost += cost / static_cast<double>(runs);
            mean.risk += risk / static_cast<double>(runs);
        }
        std::cout << mean.cost << ' ' << mean.risk;
    } else {
        std::cout << "no";
    }
}

}  // namespace

int main() {
    std::cout.precision(12);
    const std::vector<Problem> known = all();
    for (std::string line; std::getline(std::cin, line); std::cout << '\n' << std::flush) {
        std::istringstream words{line};
        std::string question;
        std::string name;
        words >> question >> name;
        for (const Problem& problem : known) {
            if (problem.name == name) answer(problem, question, words);
            if (question != "list") continue;
            std::cout << problem.name << ' ' << problem.optimum << ' ' << problem.limit.value_or(Range::unbounded);
            for (const std::string& range : problem.ranges) std::cout << ' ' << range;
            std::cout << '\n';
        }
    }
}
