#pragma once

#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <unordered_map>

#include "element_states.hpp"
#include "visit_recorder.hpp"

namespace pucksim::detail {

template <class Key, class Value>
using HashMap =
    std::unordered_map<Key, Value,
                       std::conditional_t<std::is_same_v<Key, std::string>, std::hash<Key>, boost::hash<Key>>>;

/// Keeps each distinct value once and refers to it by number, since most of a frame repeats the frame before it.
template <class Value>
class Catalogue {
public:
    std::size_t number_of(const Value& value) {
        const auto [place, is_new] = numbers_.try_emplace(value, values_.size());
        if (is_new) bytes_ += embedded(values_.emplace_back(value)).size() + 1;
        return place->second;
    }
    Json take_values() { return std::move(values_); }
    std::size_t bytes() const { return bytes_; }

private:
    HashMap<Value, std::size_t> numbers_;
    Json values_ = Json::array();
    std::size_t bytes_ = 0;
};

/// Records the frames of a replay. A frame is the state of the simulation after one event or one move of the clock:
/// what has just happened, what each puck is doing, and the scheduler's lists.
class FrameRecorder {
public:
    FrameRecorder(Simulation& simulation, const VisitRecorder& visits, const HtmlOptions& options)
        : simulation_(simulation), visits_(visits), focus_(options.follow), with_source_(options.source) {}

    /// These two are called before the first frame, so that a wait which began earlier is shown with its true start.
    void note_earlier_wait(Puck puck, Time now) { earlier_waits_[puck.id()] = now; }
    void note_earlier_finish(Puck puck) { earlier_waits_.erase(puck.id()); }
    /// Adds a sentence to the next frame.
    void narrate(const Happening& happening);
    void reset_statistics() { states_.note_change_of_all(); }
    /// Whether anything that is followed has happened since the last frame.
    bool has_news() const { return !focus_.is_narrow() || sentence_count_ > 0 || visits_.has_changes(); }
    void record(Time time);
    std::size_t size() const { return frames_.size(); }
    bool is_full() const;
    /// For the end of the run.
    void write(Json& replay);

private:
    /// In the order of DOINGS in page/states.js.
    enum class Doing { ready, served, delayed, in_line, on_condition, dormant, preempted, setting_up, blocked };
    /// The frames in which a puck goes on doing one thing. It is a bar in the timeline.
    struct Span {
        std::uint64_t puck;
        Doing doing;
        std::size_t reason;
        std::size_t site;
        std::size_t from;
        std::size_t to;
        std::optional<Time> began{};
    };
    /// A puck's latest span, and whether the puck has run since that began.
    struct Lane {
        std::size_t span = 0;
        bool has_run = true;
    };

    Doing doing(Puck puck) const;
    std::vector<Puck> followed_pucks();
    void record_pucks();
    std::size_t text(const std::string& words);
    std::size_t site(Site where);
    std::size_t row(const TextRow& cells);
    std::size_t row(const SimulationView::Pending& event);
    std::size_t list(std::size_t total, const std::vector<TextRow>& rows);
    std::size_t event_list(const std::vector<SimulationView::Pending>& events);
    std::size_t variable_list();

    Simulation& simulation_;
    const VisitRecorder& visits_;
    Focus focus_;
    bool with_source_;
    Json frames_ = Json::array();
    std::vector<TextRow> sentences_;
    std::size_t sentence_count_ = 0;
    /// How many pucks and elements have been looked at in all frames. This bounds the time that recording takes.
    std::size_t work_ = 0;

    HashMap<std::uint64_t, Time> earlier_waits_;
    HashMap<std::uint64_t, Lane> lanes_;
    Json pucks_ = Json::array();
    bool left_out_pucks_ = false;
    std::vector<Span> spans_;
    HashMap<std::pair<const char*, long>, std::size_t> site_numbers_;
    /// The row of each pending event, by its puck's id, its time, whether it is a retest, its priority and its site.
    HashMap<std::tuple<std::uint64_t, std::int64_t, bool, int, const char*, long>, std::size_t> event_rows_;
    ElementStates states_;
    Catalogue<std::string> texts_;
    /// Rows of texts, lists of rows, and sites.
    Catalogue<std::vector<std::size_t>> tuples_;
};

}  // namespace pucksim::detail
