#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// GPSS's queue, which only measures and makes nobody wait. A puck may be in several queues. Conditions can read all of
/// a queue's state.
class Queue : public Element {
public:
    /// A stay in the queue, which ends when this is destroyed.
    class [[nodiscard]] Ticket : detail::Link {
    public:
        Ticket() : Link{} {}
        Ticket(Ticket&& other) noexcept : Link{} { *this = std::move(other); }
        Ticket& operator=(Ticket&& other) noexcept;
        ~Ticket() { leave(); }

        /// Ends the stay. It does nothing if the stay has already ended.
        void leave() {
            if (queue_ != nullptr) queue_->depart(*this, units_);
        }
        /// Ends the stay of only some of the units.
        void leave(std::int64_t units, Site site = Site::here());

    private:
        friend class Queue;
        friend class detail::List<Ticket>;
        friend class detail::LinkIterator<Ticket>;

        Queue* queue_ = nullptr;
        std::int64_t units_ = 0;
        std::int64_t number_ = 0;
        Time since_;
        Puck joiner_;
    };

    /// With `bins`, the report has a histogram of the stays.
    Queue(Simulation& simulation, std::string name, std::optional<Bins> bins = {}, Site site = Site::here());
    ~Queue() override;

    /// Begins a stay that counts for `units`.
    Ticket join(std::int64_t units = 1, Site site = Site::here());

    std::int64_t contents() const { return read(levels_.count()); }
    double mean_contents() const { return read(levels_.mean()); }
    std::int64_t max_contents() const { return static_cast<std::int64_t>(read(levels_.max())); }
    /// The units that have joined, including those that were inside when the statistics were reset.
    std::int64_t entries() const { return read(entries_.value()); }
    /// Units that left at the time at which they joined.
    std::int64_t zero_entries() const { return static_cast<std::int64_t>(read(stays_.statistics().zeros())); }
    /// The area under the contents over the entries, as in GPSS, so it includes those still inside.
    double mean_time() const { return read(levels_.area()) / static_cast<double>(entries()); }
    double mean_nonzero_time() const { return read(levels_.area()) / static_cast<double>(entries() - zero_entries()); }
    /// The stays that have ended, as `served`, and those that have not, as `still_waiting`.
    Waits waits() const;
    /// A histogram of the stays that have ended. It uses `bins`, or else 20 bins from the shortest to the longest.
    std::vector<Bin> histogram() const { return read(stays_.histogram()); }

    void reset_statistics() override;

private:
    void depart(Ticket& ticket, std::int64_t units);
    void summarize(Summary& summary) const override;

    detail::List<Ticket> tickets_;
    std::int64_t tickets_given_ = 0;
    CountAccumulator<> entries_{*this};
    LevelAccumulator levels_{*this};
    SampleAccumulator stays_;
    /// The stays that were unfinished at the end of the run. Each is added as its puck is unwound.
    Statistics left_waiting_;
};

}  // namespace pucksim
