// CPU time of a draw from each distribution, through a Random.

#include <ctime>
#include <numeric>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

int main() {
    Simulation sim;
    const auto measure = [&](const char* name, const auto& distribution) {
        constexpr int draws = 5'000'000;
        const Random random{sim, name, distribution};
        double sum = 0;
        const std::clock_t start = std::clock();
        for (int i = 0; i < draws; ++i) sum += random();
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        fmt::print("{:<18}{:>6.1f} ns   mean {:.3f}\n", name, 1e9 * seconds / draws, sum / draws);
    };
    std::vector<double> observed(1000);
    std::iota(observed.begin(), observed.end(), 0);

    measure("Uniform", Uniform{0, 1});
    measure("UniformInteger", UniformInteger{1, 6});
    measure("Exponential", Exponential{.mean = 1});
    measure("Normal", Normal{.mean = 1, .deviation = 1});
    measure("TruncatedNormal", TruncatedNormal{.mean = 1, .deviation = 1, .low = 0});
    measure("Lognormal", Lognormal{.mean = 1, .deviation = 1});
    measure("Gamma", Gamma{.shape = 2.5, .scale = 1});
    measure("Erlang", Erlang{.k = 3, .mean = 1});
    measure("Weibull", Weibull{.shape = 1.5, .scale = 1});
    measure("Beta", Beta{.alpha = 2, .beta = 3});
    measure("Triangular", Triangular{.low = 0, .mode = 1, .high = 5});
    measure("Pert", Pert{.low = 0, .mode = 1, .high = 5});
    measure("Poisson", Poisson{.mean = 20});
    measure("Binomial", Binomial{.trials = 100, .probability = 0.3});
    measure("Geometric", Geometric{.probability = 0.2});
    measure("Bernoulli", Bernoulli{.probability = 0.2});
    measure("Discrete", Discrete{{1, 0.3}, {2, 0.5}, {3, 0.2}});
    measure("Empirical", Empirical{observed});
}
