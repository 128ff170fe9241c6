#include <pucksim/random/generator.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <set>
#include <string>

#include <pucksim/random/distributions.hpp>

using namespace pucksim;

static_assert(std::uniform_random_bit_generator<Generator>);

namespace {

constexpr std::int64_t lehmer_modulus = 2'147'483'647;

// Law's generator, straight from its definition.
struct LawsStream {
    std::int64_t z;

    double operator()() {
        z = 630'360'016 * z % lehmer_modulus;
        return static_cast<double>((z >> 7) | 1) / 16'777'216;
    }
};

// The correlation of the first draws of streams 0 and 1, 1 and 2, and so on, in standard errors.
template <class StreamAt>
double neighbour_correlation(StreamAt stream_at) {
    constexpr std::uint64_t pairs = 10'000;
    double sum = 0;
    for (std::uint64_t index = 0; index < pairs; ++index)
        sum += (stream_at(index).uniform() - 0.5) * (stream_at(index + 1).uniform() - 0.5);
    return std::abs(12 * sum / std::sqrt(pairs));
}

}  // namespace

TEST_CASE("xoshiro256++ gives the outputs of Blackman and Vigna's reference code") {
    Generator generator = Generator::xoshiro({1, 2, 3, 4});
    for (const std::uint64_t expected :
         {41943041ULL, 58720359ULL, 3588806011781223ULL, 3591011842654386ULL, 9228616714210784205ULL,
          9973669472204895162ULL, 14011001112246962877ULL, 12406186145184390807ULL, 15849039046786891736ULL})
        CHECK(generator() == expected);
}

TEST_CASE("the stream of a seed, replication and name is the same everywhere") {
    // From a separate implementation in Python's unbounded integers.
    CHECK(Generator{1, 0, "gap"}() == 16745451852852253333ULL);
    CHECK(Generator{7, 3, "caf\xc3\xa9 customers"}() == 8674180087779305027ULL);
    CHECK(Generator{1, 0, "gap"}.substream(5)() == 735059505848531612ULL);
}

TEST_CASE("uniform stays inside 0 and 1 when all bits are clear or all are set") {
    CHECK(Generator::xoshiro({0, 1, 0, 0}).uniform() > 0);
    CHECK(Generator::xoshiro({0, 1, 0, UINT64_MAX}).uniform() < 1);
}

TEST_CASE("every seed, replication, name and substream has its own stream") {
    using namespace std::string_literals;
    std::set<std::uint64_t> seen;
    std::size_t draws = 0;
    const auto record = [&](Generator generator) {
        for (int draw = 0; draw < 4; ++draw, ++draws) seen.insert(generator());
    };
    for (std::uint64_t seed = 0; seed < 12; ++seed)
        for (std::uint64_t replication = 0; replication < 12; ++replication)
            for (const auto& name : {""s, "\0"s, "\0a"s, "a"s, "ab"s, "ba"s, "customer"s, "customer\1"s}) {
                const Generator generator{seed, replication, name};
                record(generator);
                record(generator.substream(0));
                record(generator.substream(1));
                record(generator.substream(0).substream(1));
                record(generator.substream(1).substream(0));
            }
    for (const Generator& lehmer : {Generator::gpssh(1), Generator::gpssh(2), Generator::simlib(1)})
        record(lehmer.substream(0));
    CHECK(seen.size() == draws);
}

TEST_CASE("neighbouring streams are uncorrelated") {
    CHECK(neighbour_correlation([](std::uint64_t n) { return Generator{n, 0, "gap"}; }) < 4);
    CHECK(neighbour_correlation([](std::uint64_t n) { return Generator{1, n, "gap"}; }) < 4);
    CHECK(neighbour_correlation([](std::uint64_t n) { return Generator{1, 0, "gap" + std::to_string(n)}; }) < 4);
    CHECK(neighbour_correlation([](std::uint64_t n) { return Generator{1, 0, "gap"}.substream(n); }) < 4);
}

TEST_CASE("a substream does not depend on earlier draws, and a copy repeats its original") {
    for (Generator generator : {Generator{1, 2, "gap"}, Generator::gpssh(1), Generator::simlib(99)}) {
        Generator before = generator.substream(7);
        generator();
        CHECK(generator.substream(7)() == before());
        Generator copy = generator;
        CHECK(copy() == generator());
    }
}

TEST_CASE("GPSS/H's first stream starts as published, and each stream is 100,000 steps on") {
    Generator generator = Generator::gpssh(1);
    for (const double published : {0.270295, 0.499354, 0.739771})
        CHECK(std::abs(generator.uniform() - published) < 5e-7);
    for (int step = 3; step < 100'000; ++step) generator.uniform();
    CHECK(generator.uniform() == Generator::gpssh(2).uniform());
}

TEST_CASE("GPSS/H's barbershop closes at the published time") {
    Generator generator = Generator::gpssh(1);
    const Uniform gap{12, 24};
    const Uniform haircut{12, 18};
    std::set<double> at_the_chair_by;
    double next_arrival = gap(generator);
    double chair_free = 0;
    for (int served = 0; served < 100;) {
        const double start = at_the_chair_by.empty() ? INFINITY : std::max(*at_the_chair_by.begin(), chair_free);
        if (next_arrival < start) {
            at_the_chair_by.insert(next_arrival + 0.5);
            next_arrival += gap(generator);
        } else {
            at_the_chair_by.erase(at_the_chair_by.begin());
            chair_free = start + haircut(generator);
            ++served;
        }
    }
    CHECK(std::abs(chair_free - 1780.6667) < 5e-5);
}

TEST_CASE("on Law's generator, distributions follow simlib's formulas exactly") {
    Generator generator = Generator::simlib(1'973'272'912);
    LawsStream next_u{1'973'272'912};
    const Discrete job_type{{1, 0.3}, {2, 0.5}, {3, 0.2}};
    for (int round = 0; round < 100; ++round) {
        REQUIRE(generator.uniform() == next_u());
        REQUIRE(Uniform{12, 24}(generator) == 12 + 12 * next_u());
        REQUIRE(Exponential{.mean = 0.25}(generator) == -0.25 * std::log(next_u()));
        for (const int k : {2, 7}) {
            double sum = 0;
            for (int phase = 0; phase < k; ++phase) sum += -(0.85 / k) * std::log(next_u());
            REQUIRE(Erlang{.k = k, .mean = 0.85}(generator) == sum);
        }
        const double u = next_u();
        REQUIRE(job_type(generator) == 1 + (u >= 0.3) + (u >= 0.8));
    }
}
