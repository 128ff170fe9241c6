#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <pucksim/model/detail/draws.hpp>

namespace pucksim {

/// A distribution on a stream: call it for a draw. Its copies share the stream.
class Random {
public:
    /// Draws from a new stream with this name.
    template <Distribution D>
    Random(Simulation& simulation, const std::string& name, D distribution, Site site = Site::here()) {
        using Kind = std::conditional_t<detail::BuiltIn<D>, detail::DrawsAheadOf<D>, detail::DrawsOf<D>>;
        Stream::validate(distribution, site);
        draws_ =
            std::make_shared<Kind>(Stream{simulation, name, site}, std::make_shared<const D>(std::move(distribution)));
    }

    /// Draws from a stream that may be shared.
    template <Distribution D>
    Random(Stream stream, D distribution, Site site = Site::here()) {
        Stream::validate(distribution, site);
        draws_ =
            std::make_shared<detail::DrawsOf<D>>(std::move(stream), std::make_shared<const D>(std::move(distribution)));
    }

    [[gnu::always_inline]] double operator()() const {
        detail::Draws& draws = *draws_;
        if (draws.next == draws.end) [[unlikely]]
            draws.draw_more();
        return *draws.next++;
    }
    /// The same distribution on `Stream::for_entity`.
    Random for_entity(std::uint64_t index) const { return Random{draws_->on(draws_->stream.for_entity(index))}; }

private:
    explicit Random(std::shared_ptr<detail::Draws> draws) : draws_(std::move(draws)) {}

    std::shared_ptr<detail::Draws> draws_;
};

}  // namespace pucksim
