#include <pucksim/random/generator.hpp>

#include <climits>

#include "parameter_check.hpp"

namespace pucksim {
namespace {

using Words = std::array<std::uint64_t, 2>;

constexpr std::uint64_t lehmer_modulus = 2'147'483'647;
constexpr std::uint64_t gpssh_multiplier = 742'938'285;
constexpr std::uint64_t gpssh_origin = 266'301'881;
constexpr std::uint64_t gpssh_stream_spacing = 100'000;
constexpr std::uint64_t simlib_multiplier = 630'360'016;

// Output number `position` of SplitMix64 (Steele, Lea and Flood), which is one-to-one in the seed.
std::uint64_t splitmix(std::uint64_t seed, std::uint64_t position) {
    std::uint64_t bits = seed + position * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Mixes a word into the key. Feistel rounds are reversible, so different keys, or different words, give different
// results.
Words absorb(Words key, std::uint64_t word) {
    key[0] ^= splitmix(key[1], 1);
    key[1] ^= splitmix(key[0], 2) ^ word;
    key[0] ^= splitmix(key[1], 3);
    key[1] ^= splitmix(key[0], 4);
    return key;
}

// The length goes in first, so that a longer name cannot stand for a shorter name and a substream index.
Words absorb(Words key, std::string_view name) {
    key = absorb(key, name.size());
    for (std::size_t start = 0; start < name.size(); start += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        for (const char letter : name.substr(start, sizeof word)) word = word << 8 | static_cast<unsigned char>(letter);
        key = absorb(key, word);
    }
    return key;
}

std::uint64_t lehmer_power(std::uint64_t base, std::uint64_t exponent) {
    std::uint64_t power = 1;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 == 1) power = power * base % lehmer_modulus;
        base = base * base % lehmer_modulus;
    }
    return power;
}

}  // namespace

Generator::Generator(std::uint64_t seed, std::uint64_t replication, std::string_view name)
    : Generator{absorb({seed, replication}, name)} {}

Generator::Generator(Engine engine, const Key& key, const std::array<std::uint64_t, 4>& state)
    : state0_{state[0]},
      key0_{key[0]},
      state1_{state[1]},
      key1_{key[1]},
      state2_{state[2]},
      engine_{engine},
      state3_{state[3]} {}

// The first and third words always differ, so the state is never all zeros.
Generator::Generator(const Key& key)
    : Generator{
          Engine::xoshiro, key, {splitmix(key[0], 5), splitmix(key[1], 6), splitmix(key[0], 7), splitmix(key[1], 8)}} {}

Generator::Generator(Engine lehmer, std::uint64_t seed)
    : Generator{lehmer, absorb({seed, static_cast<std::uint64_t>(lehmer)}, "Lehmer"), {seed}} {}

Generator Generator::xoshiro(const std::array<std::uint64_t, 4>& state) {
    if (state == std::array<std::uint64_t, 4>{})
        detail::ParameterCheck{"Generator::xoshiro"}.fail("state is all zeros, but must have a bit set");
    return {Engine::xoshiro, absorb(absorb({state[0], state[1]}, state[2]), state[3]), state};
}

Generator Generator::gpssh(int stream) {
    detail::ParameterCheck{"Generator::gpssh"}.whole("stream", stream, 0, INT_MAX);
    const std::uint64_t steps = gpssh_stream_spacing * static_cast<std::uint64_t>(stream);
    return {Engine::gpssh, gpssh_origin * lehmer_power(gpssh_multiplier, steps) % lehmer_modulus};
}

Generator Generator::simlib(std::int64_t seed) {
    detail::ParameterCheck{"Generator::simlib"}.whole("seed", seed, 1, lehmer_modulus - 1);
    return {Engine::simlib, static_cast<std::uint64_t>(seed)};
}

Generator Generator::substream(std::uint64_t index) const { return Generator{absorb({key0_, key1_}, index)}; }

std::uint64_t Generator::lehmer_step() {
    state0_ = state0_ * (engine_ == Engine::gpssh ? gpssh_multiplier : simlib_multiplier) % lehmer_modulus;
    return state0_;
}

std::uint64_t Generator::lehmer_bits() {
    std::uint64_t bits = 0;
    for (int step = 0; step < 3; ++step) bits = bits << 22 | lehmer_step() >> 9;  // the top 22 of its 31 bits
    return bits;
}

double Generator::lehmer_uniform() {
    const std::uint64_t value = lehmer_step();
    if (engine_ == Engine::gpssh) return static_cast<double>(value) / lehmer_modulus;
    return static_cast<double>(value >> 7 | 1) * 0x1p-24;
}

}  // namespace pucksim
