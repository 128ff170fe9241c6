#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace pucksim {

namespace detail {
struct Xoshiro;
}

/// A stream of random numbers, and a UniformRandomBitGenerator of 64 bits. A copy repeats the draws of its original.
class Generator {
public:
    using result_type = std::uint64_t;

    /// Makes a stream of Blackman and Vigna's xoshiro256++. Each combination of seed, replication and name has its own
    /// stream, which is the same on every platform.
    Generator(std::uint64_t seed, std::uint64_t replication, std::string_view name);

    /// Makes xoshiro256++ with a given state, for comparing with another program. The state must not be all zeros.
    static Generator xoshiro(const std::array<std::uint64_t, 4>& state);

    /// Makes GPSS/H's Lehmer generator. Each stream starts 100,000 steps after the one before, and RN1 is stream 1.
    static Generator gpssh(int stream);

    /// The Lehmer generator of Law's simlib, from a seed of 1 to 2,147,483,646.
    static Generator simlib(std::int64_t seed);

    /// Returns an independent stream, such as for one entity. It depends on the index and on how this generator was
    /// made, but not on the draws so far. It is always xoshiro256++, and has substreams of its own.
    Generator substream(std::uint64_t index) const;

    /// Returns 64 random bits. A Lehmer generator takes three steps to make them.
    result_type operator()() {
        if (is_lehmer()) [[unlikely]]
            return lehmer_bits();
        return xoshiro_bits();
    }

    /// Returns a number strictly between 0 and 1, and takes one step.
    double uniform() {
        if (is_lehmer()) [[unlikely]]
            return lehmer_uniform();
        return (static_cast<double>(xoshiro_bits() >> 12) + 0.5) * 0x1p-52;
    }

    /// Returns true for gpssh() and simlib(). With these, distributions use the textbook formulas, to match published
    /// runs.
    bool is_lehmer() const { return engine_ != Engine::xoshiro; }

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT64_MAX; }

private:
    friend struct detail::Xoshiro;

    enum class Engine : std::uint8_t { xoshiro, gpssh, simlib };
    using Key = std::array<std::uint64_t, 2>;

    Generator(Engine engine, const Key& key, const std::array<std::uint64_t, 4>& state);
    explicit Generator(const Key& key);
    Generator(Engine lehmer, std::uint64_t seed);

    std::uint64_t xoshiro_bits() {
        const std::uint64_t bits = std::rotl(state0_ + state3_, 23) + state0_;
        const std::uint64_t even = state0_ ^ state2_;
        const std::uint64_t odd = state1_ ^ state3_;
        state0_ ^= odd;
        state2_ = even ^ (state1_ << 17);
        state1_ ^= even;
        state3_ = std::rotl(odd, 45);
        return bits;
    }

    std::uint64_t lehmer_step();
    std::uint64_t lehmer_bits();
    double lehmer_uniform();

    // The state words are kept apart. Side by side, GCC pairs them in vector registers, and each draw then stalls on
    // the stores of the one before. A Lehmer generator uses only the first.
    std::uint64_t state0_;
    std::uint64_t key0_;
    std::uint64_t state1_;
    std::uint64_t key1_;
    std::uint64_t state2_;
    Engine engine_;
    std::uint64_t state3_;
};

}  // namespace pucksim
