#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// GPSS's queue: it only measures, and holds nobody up. A puck may be in several. Everything about it can be read in a
/// condition.
class Queue : public Element {
public:
    /// A stay in the queue, which ends when this is destroyed.
    class [[nodiscard]] Ticket : detail::Link {
    public:
        Ticket() : Link{} {}
        Ticket(Ticket&& other) noexcept : Link{} { *this = std::move(other); }
        Ticket& operator=(Ticket&& other) noexcept;
        ~Ticket() { leave(); }

        /// Does nothing if it has already left.
        void leave() {
            if (queue_ != nullptr) queue_->depart(*this, units_);
        }
        void leave(std::int64_t units, Site site = Site::here());

    private:
        friend class Queue;
        friend class detail::List<Ticket>;
        friend class detail::LinkIterator<Ticket>;

        Queue* queue_ = nullptr;
        std::int64_t units_ = 0;
        Time since_;
        Puck joiner_;
    };

    /// With `bins`, the report has a histogram of the stays.
    Queue(Simulation& simulation, std::string name, std::optional<Bins> bins = {}, Site site = Site::here());
    ~Queue() override;

    Ticket join(std::int64_t units = 1, Site site = Site::here());

    std::int64_t contents() const { return read(levels_.count()); }
    double mean_contents() const { return read(levels_.mean()); }
    std::int64_t max_contents() const { return static_cast<std::int64_t>(read(levels_.max())); }
    /// In units, counting those inside when the statistics were reset.
    std::int64_t entries() const { return read(entries_.value()); }
    /// Units that left at the time at which they joined.
    std::int64_t zero_entries() const { return static_cast<std::int64_t>(read(stays_.statistics().zeros())); }
    /// The area under the contents over the entries, as in GPSS, so it includes those still inside.
    double mean_time() const { return read(levels_.area()) / static_cast<double>(entries()); }
    double mean_nonzero_time() const { return read(levels_.area()) / static_cast<double>(entries() - zero_entries()); }
    /// The stays that have ended, as `served`, and those that have not.
    Waits waits() const;
    /// Of the stays that have ended: in the bins that it was given, or else in 20 from the shortest to the longest.
    std::vector<Bin> histogram() const { return read(stays_.histogram()); }

    void reset_statistics() override;

private:
    void depart(Ticket& ticket, std::int64_t units);
    void summarize(Summary& summary) const override;

    detail::List<Ticket> tickets_;
    CountAccumulator<> entries_{*this};
    LevelAccumulator levels_{*this};
    SampleAccumulator stays_;
    /// The stays that had not ended with the run, from when their pucks are unwound.
    Statistics left_waiting_;
};

}  // namespace pucksim
