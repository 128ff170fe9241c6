#pragma once

#include <map>
#include <optional>
#include <string>

#include <pucksim/observe/narrator.hpp>

#include "inspector.hpp"

namespace pucksim::detail {

/// They go by names and not by addresses, so they hold in every replay.
class Breakpoints {
public:
    /// These three throw BadCommand, or return what to tell the user.
    std::string add_break(const std::string& place, const Inspector& inspector, const Simulation& simulation);
    std::string add_watch(const std::string& words, const Inspector& inspector);
    std::string remove(const std::string& which);
    std::string list() const;

    bool empty() const { return all_.empty(); }
    /// What to tell the user, if one stops the run.
    std::optional<std::string> hit_by(const Happening& happening) const;
    std::optional<std::string> hit_at(Time time) const;
    Time next_time_after(Time time) const;

    /// To take them to another process.
    void pack(std::string& bytes) const;
    void unpack(std::string_view& bytes);

private:
    struct Breakpoint {
        enum class Kind { time, puck, line, element, watch };

        Kind kind;
        std::string description;
        /// Of the puck, the element, or the end of the file's path.
        std::string name{};
        Time time{};
        long line = 0;
        std::optional<std::string> value{};

        bool is_hit_by(const Happening& happening) const;
    };

    std::string add(Breakpoint breakpoint);

    std::map<std::int64_t, Breakpoint> all_;
    std::int64_t last_number_ = 0;
};

/// Throws BadCommand.
Time time_in(const std::string& text, const Simulation& simulation);

}  // namespace pucksim::detail
