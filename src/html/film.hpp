#pragma once

#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <unordered_map>

#include "element_states.hpp"
#include "traffic.hpp"

namespace pucksim::detail {

template <class Key, class Value>
using HashMap =
    std::unordered_map<Key, Value,
                       std::conditional_t<std::is_same_v<Key, std::string>, std::hash<Key>, boost::hash<Key>>>;

/// Keeps each distinct value once, since most of a frame is as in the one before.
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

/// The state of a simulation after each event and each move of the clock, for as long as a page has room.
class Film {
public:
    Film(Simulation& simulation, Traffic& traffic, const HtmlOptions& options)
        : simulation_(simulation), traffic_(traffic), focus_(options.follow), with_source_(options.source) {}

    /// Before the window, so that a wait which reaches into it has its true start.
    void note_earlier(const Happening& happening);
    void narrate(const Happening& happening);
    void reset_statistics() { states_.stir_all(); }
    /// Whether anything that is followed has happened since the last frame.
    bool has_news() const { return !focus_.is_narrow() || said_count_ > 0; }
    void shoot(Time time);
    std::size_t size() const { return frames_.size(); }
    bool is_full() const;
    /// For the end of the run.
    void write(Json& replay);

private:
    /// In the order of the page's names for them.
    enum class Doing { ready, served, delayed, in_line, on_condition, dormant, preempted, setting_up, blocked };
    struct Span {
        std::uint64_t puck;
        Doing doing;
        std::size_t reason;
        std::size_t site;
        std::size_t from;
        std::size_t to;
        std::optional<Time> began{};
    };
    struct Actor {
        std::size_t span = 0;
        bool has_run = true;
    };

    Doing doing(Puck puck) const;
    void shoot_pucks();
    std::size_t text(const std::string& words);
    std::size_t site(Site where);
    std::size_t row(const TextRow& cells);
    std::size_t row(const SimulationView::Pending& event);
    std::size_t list(std::size_t total, const std::vector<TextRow>& rows);
    std::size_t event_list(const std::vector<SimulationView::Pending>& events);
    std::size_t variable_list();

    Simulation& simulation_;
    Traffic& traffic_;
    Focus focus_;
    bool with_source_;
    Json frames_ = Json::array();
    std::vector<TextRow> said_;
    std::size_t said_count_ = 0;
    /// How many pucks and elements have been looked at, over all frames.
    std::size_t work_ = 0;

    HashMap<std::uint64_t, Time> earlier_waits_;
    HashMap<std::uint64_t, Actor> actors_;
    Json pucks_ = Json::array();
    bool left_out_pucks_ = false;
    std::vector<Span> spans_;
    HashMap<std::pair<const char*, long>, std::size_t> site_numbers_;
    /// By a puck's id, time, whether it is a retest, priority and site.
    HashMap<std::tuple<std::uint64_t, std::int64_t, bool, int, const char*, long>, std::size_t> event_rows_;
    ElementStates states_;
    Catalogue<std::string> texts_;
    /// Rows of texts, lists of rows, and sites.
    Catalogue<std::vector<std::size_t>> tuples_;
};

}  // namespace pucksim::detail
