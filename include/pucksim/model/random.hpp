#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include <pucksim/kernel/simulation.hpp>
#include <pucksim/random/distributions.hpp>

namespace pucksim {

/// Anything that makes a number from a Generator. If it has `validate()`, that is called before it is used.
template <class T>
concept Distribution = requires(const T& distribution, Generator& generator) {
    { distribution(generator) } -> std::convertible_to<double>;
};

namespace detail {

template <class Duration>
struct InUnits {
    static double of(Duration duration, Site site) { return Nanoseconds{duration}.in(unit_in_force(site)); }
};

template <Distribution D>
void validate(const D& distribution, Site site) {
    if constexpr (requires { distribution.validate(); }) {
        try {
            distribution.validate();
        } catch (const std::invalid_argument& problem) {
            throw_model_error(problem.what(), site);
        }
    }
}

}  // namespace detail

/// A stream of random numbers. Its copies are the same stream, so passing one by value repeats no number.
class Stream {
public:
    /// Its numbers depend on the seed, the replication and this name alone. A name can be used once in a simulation.
    Stream(Simulation& simulation, const std::string& name, Site site = Site::here());
    /// From a generator of its own, such as `Generator::gpssh(1)`.
    explicit Stream(const Generator& generator) : generator_(std::make_shared<Generator>(generator)) {}

    /// One draw, for parameters that vary: `stream(Exponential{.mean = job.size})`.
    template <Distribution D>
    double operator()(const D& distribution, Site site = Site::here()) const {
        detail::validate(distribution, site);
        return distribution(*generator_);
    }
    /// A stream for one entity, whose numbers depend on its index and not on what others have drawn.
    Stream for_entity(std::uint64_t index) const { return Stream{generator_->substream(index)}; }
    Generator& generator() const { return *generator_; }

private:
    std::shared_ptr<Generator> generator_;
};

namespace detail {

/// Where a Random gets its numbers. Those between `next` and `end` are drawn already.
struct Draws {
    explicit Draws(Stream from) : stream(std::move(from)) {}
    Draws(const Draws&) = delete;
    Draws& operator=(const Draws&) = delete;
    virtual ~Draws() = default;
    virtual void draw_more() = 0;
    virtual std::shared_ptr<Draws> on(Stream other) const = 0;

    const Draw* next = nullptr;
    const Draw* end = nullptr;
    Stream stream;
};

template <Distribution D>
struct DrawsOf : Draws {
    DrawsOf(Stream from, std::shared_ptr<const D> shape) : Draws(std::move(from)), distribution(std::move(shape)) {}
    void draw_more() override {
        single = Draw::of((*distribution)(stream.generator()));
        next = &single;
        end = next + 1;
    }
    std::shared_ptr<Draws> on(Stream other) const override {
        return std::make_shared<DrawsOf>(std::move(other), distribution);
    }

    std::shared_ptr<const D> distribution;
    Draw single{};
};

/// Returns the end of what it wrote.
Draw* with_ticks(std::span<const double> numbers, Draw* draws);

/// Nothing else can reach a Random's own stream, so drawing ahead changes no number. It takes the work of a draw off
/// the path to the scheduler's next decision.
template <Distribution D>
struct DrawsAheadOf final : DrawsOf<D> {
    using DrawsOf<D>::DrawsOf;
    void draw_more() override {
        // The first batches are short, for the sake of short runs.
        batch = std::min(2 * batch, longest_batch);
        std::array<double, longest_batch> numbers;
        draw_many(*this->distribution, this->stream.generator(), std::span{numbers.data(), batch});
        this->next = drawn.data();
        this->end = with_ticks({numbers.data(), batch}, drawn.data());
    }

    static constexpr std::size_t longest_batch = 128;
    std::size_t batch = 2;
    std::array<Draw, longest_batch> drawn;
};

}  // namespace detail

/// A distribution on a stream: call it for a draw. Its copies share the stream.
class Random {
public:
    /// On a stream of its own with this name.
    template <Distribution D>
    Random(Simulation& simulation, const std::string& name, D distribution, Site site = Site::here()) {
        using Kind = std::conditional_t<detail::BuiltIn<D>, detail::DrawsAheadOf<D>, detail::DrawsOf<D>>;
        detail::validate(distribution, site);
        draws_ =
            std::make_shared<Kind>(Stream{simulation, name, site}, std::make_shared<const D>(std::move(distribution)));
    }

    template <Distribution D>
    Random(Stream stream, D distribution, Site site = Site::here()) {
        detail::validate(distribution, site);
        draws_ =
            std::make_shared<detail::DrawsOf<D>>(std::move(stream), std::make_shared<const D>(std::move(distribution)));
    }

    [[gnu::always_inline]] double operator()() const {
        detail::Draws& draws = *draws_;
        if (draws.next == draws.end) [[unlikely]]
            draws.draw_more();
        const detail::Draw& draw = *draws.next++;
        detail::latest_draw.ticks = draw.ticks;
        return detail::latest_draw.value = draw.value;
    }
    /// The same distribution on `Stream::for_entity`.
    Random for_entity(std::uint64_t index) const { return Random{draws_->on(draws_->stream.for_entity(index))}; }

private:
    explicit Random(std::shared_ptr<detail::Draws> draws) : draws_(std::move(draws)) {}

    std::shared_ptr<detail::Draws> draws_;
};

}  // namespace pucksim
