#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

struct Profile {
    /// The figures of all the pucks that have one name.
    struct Process {
        std::string name;
        std::uint64_t pucks = 0;
        std::uint64_t activations = 0;
        double seconds = 0;
        /// The most bytes of stack in use at a wait.
        std::size_t stack_at_wait = 0;
    };
    /// The figures of one source line, at which pucks wait or are spawned, or at which a callback was scheduled.
    struct Line {
        Site site;
        /// Like GPSS's block counts, these say how many pucks have stopped here and how many are here now.
        std::uint64_t total = 0;
        std::uint64_t current = 0;
        std::uint64_t activations = 0;
        /// The time spent in the code from this line to the next wait.
        double seconds = 0;
        /// How often the condition on this line was tested again and was still false.
        std::uint64_t false_alarms = 0;
    };

    /// Both lists are sorted by time, with the longest first.
    std::vector<Process> processes;
    std::vector<Line> lines;
    /// The most bytes that any stack has had in use at any moment, and that stack's size.
    std::size_t deepest_stack = 0;
    std::size_t stack_size = 0;
};

std::ostream& operator<<(std::ostream& out, const Profile& profile);

/// While this object exists, it counts and times what the pucks do.
class Profiler : public Observer {
public:
    /// The pucks of a group count as one process. If `pucks` has patterns, the pucks that match are listed by name, and
    /// all others count as one process.
    explicit Profiler(Simulation& simulation, std::vector<std::string> pucks = {});
    ~Profiler() override;

    Profile profile() const;

private:
    struct Counts;

    void on_spawn(Puck puck) override;
    void on_activate(Puck puck) override;
    void on_wait(Puck puck) override;
    void on_finish(Puck puck) override;
    void on_false_alarm(Puck puck) override;
    void on_callback(Site site) override;
    bool wants_pause() override;
    void on_end() override;

    std::unique_ptr<Counts> counts_;
    Profile at_end_;
};

}  // namespace pucksim
