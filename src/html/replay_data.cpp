#include <boost/range/irange.hpp>

#include <pucksim/kernel/calendar.hpp>

#include "../experiment/repeats.hpp"
#include "film.hpp"
#include "scenery.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_waiting_listed = 5000;

/// The times at which the clock on the wall is set, from the start on, each with what it then shows in milliseconds.
Json wall_clock_data(const Simulation& simulation, Time end) {
    Json settings = Json::array();
    const SimulationCalendar* calendar = SimulationCalendar::of(simulation);
    if (calendar == nullptr) return settings;
    const auto offset_at = [&](std::int64_t ticks) { return calendar->date_time_at(Time::from_ticks(ticks)).offset; };
    const auto add = [&](Time time) {
        const std::chrono::duration<double, std::milli> shown = calendar->clock_at(time).time_since_epoch();
        settings.push_back({double{time}, shown.count()});
    };
    add(0);
    // Clocks change about twice a year, so these steps find every change in a run of centuries.
    const std::int64_t step = end.ticks() / 4096 + 1;
    for (std::int64_t from = 0; from < end.ticks();) {
        const std::int64_t to = from + std::min(step, end.ticks() - from);
        if (offset_at(from) != offset_at(to)) {
            const auto ticks = boost::irange(from, to);
            const auto is_before = [&](std::int64_t tick) { return offset_at(tick) == offset_at(from); };
            add(Time::from_ticks(*std::partition_point(ticks.begin(), ticks.end(), is_before)));
        }
        from = to;
    }
    return settings;
}

/// Follows the traffic of a whole run, and films a window of it.
class ReplayRecorder final : public Narrator {
public:
    ReplayRecorder(Simulation& simulation, const HtmlOptions& options, Json& replay)
        : Narrator(simulation),
          options_(options),
          replay_(replay),
          traffic_(simulation, Focus{options.follow}),
          scenery_(simulation, Focus{options.follow}),
          film_(simulation, traffic_, options) {}

private:
    enum class Phase { unstarted, before, filming, after };
    using Moment = std::tuple<std::uint64_t, Time, const void*>;

    /// The library's own actions and false alarms are not counted as events, but they too leave the chain.
    Moment moment() const { return {event(), clock(), view().head_of_chain()}; }

    void on_reset() override {
        traffic_.reset_statistics();
        film_.reset_statistics();
    }

    void on_false_alarm(Puck puck) override { on_happening({Kind::false_alarm, "false alarm", puck}); }

    void on_element(const ElementEvent& event) override {
        traffic_.follow(event);
        scenery_.follow(event);
        if (phase_ == Phase::filming) Narrator::on_element(event);
    }

    void on_happening(const Happening& happening) override {
        if (happening.kind == Kind::spawn) traffic_.spawn(happening.puck);
        if (happening.kind == Kind::run) traffic_.run(happening.puck);
        if (phase_ == Phase::before) film_.note_earlier(happening);
        if (phase_ == Phase::filming) film_.narrate(happening);
        if (happening.kind != Kind::finish) return;
        traffic_.finish(happening.puck);
        scenery_.finish(happening.puck);
    }

    /// Nothing more will happen before the window opens.
    bool has_reached_window() const {
        if (clock() >= options_.from) return true;
        return view().head_of_chain() == nullptr && view().next_future_time() > options_.from;
    }

    bool wants_pause() override {
        if (phase_ == Phase::before) return has_reached_window();
        if (phase_ != Phase::filming) return phase_ == Phase::unstarted;
        return clock() >= options_.until || (shot_ != moment() && film_.has_news());
    }

    /// What happens from now on belongs to this frame, or to none.
    void begin_frame(std::optional<std::size_t> frame) {
        traffic_.film(frame);
        scenery_.film(frame);
    }

    void on_pause() override {
        if (phase_ == Phase::unstarted) {
            traffic_.take_stock();
            phase_ = Phase::before;
        }
        if (!wants_pause()) return;
        if (phase_ == Phase::filming && (clock() >= options_.until || film_.is_full() || scenery_.is_out_of_film())) {
            cut_by_ = clock() >= options_.until ? "until" : "room";
            window_end_ = std::min(clock(), options_.until);
            phase_ = Phase::after;
            return begin_frame({});
        }
        const bool is_first = std::exchange(phase_, Phase::filming) == Phase::before;
        if (is_first) begin_frame(0);
        // A condition that is polled may run after the first frame, and before the time that was asked for.
        film_.shoot(is_first ? options_.from : std::max(clock(), options_.from));
        begin_frame(film_.size());
        shot_ = moment();
    }

    void on_end() override {
        on_pause();
        traffic_.write(replay_);
        scenery_.write(replay_);
        film_.write(replay_);
        if (clock() < options_.from) replay_["frames"].clear();
        replay_["cutBy"] = cut_by_;
        replay_["windowEnd"] = double{window_end_.value_or(clock())};
        replay_["follows"] = options_.follow;
        replay_["endTime"] = double{clock()};
        replay_["wallClock"] = wall_clock_data(simulation(), clock());
        replay_["events"] = event();
        const std::vector<Puck> held_up = view().held_up();
        replay_["waitingCount"] = held_up.size();
        for (const Puck puck : std::span{held_up}.first(std::min(held_up.size(), most_waiting_listed)))
            replay_["waiting"].push_back({described(puck), puck.waiting_for(), puck.site().text()});
    }

    const HtmlOptions& options_;
    Json& replay_;
    Traffic traffic_;
    Scenery scenery_;
    Film film_;
    Phase phase_ = Phase::unstarted;
    Moment shot_{};
    std::string cut_by_;
    std::optional<Time> window_end_;
};

Study study_of_one_run(const Model& model, Study study, const Scenario& scenario, std::uint64_t replication) {
    study.scenarios = {scenario};
    study.sweeps.clear();
    study.precision.clear();
    study.shard = {};
    study.only_replication = replication;
    // A store does not keep the model's limits.
    const Study& usual = model.defaults();
    study.stack_size = std::max(study.stack_size, usual.stack_size);
    study.most_pucks = std::max(study.most_pucks, usual.most_pucks);
    study.most_events_per_instant = std::max(study.most_events_per_instant, usual.most_events_per_instant);
    return study;
}

}  // namespace

Json replay_data(const Model& model, const StudyResult& result, const Scenario& scenario, const Replication& run,
                 const HtmlOptions& options) {
    const std::uint64_t number = number_of(result, run);
    Json replay{{"scenario", scenario.name},
                {"replication", number},
                {"error", run.error},
                {"waitingCount", 0},
                {"waiting", Json::array()}};
    if (run.error.starts_with(over_time)) throw StudyError("the run never ended: " + run.error);
    const Plan plan{model, study_of_one_run(model, result.study, scenario, number)};
    const auto record = [&](const Task&, Simulation& simulation, std::string& packed) {
        try {
            const ReplayRecorder recorder{simulation, options, replay};
            plan.functions.front()(simulation);
            result_of_model(simulation);
        } catch (...) {
            Json::to_cbor(replay, packed);  // A run that fails is replayed up to its error.
            throw;
        }
        Json::to_cbor(replay, packed);
    };
    const Delivery again = repeat_run(plan, {0, number}, record);
    if (again.extra.empty()) throw StudyError("the run could not be recorded: " + again.replication.error);
    if (again.replication.fingerprint != run.fingerprint || again.replication.error != run.error)
        throw StudyError(again.doubtful
                             ? why_doubtful(again.replication)
                             : "the run came out differently when it was made again. The model or its input has "
                               "changed, or it depends on more than its seed");
    replay = Json::from_cbor(again.extra);
    if (!replay.contains("frames")) throw StudyError("the run failed before it began: " + run.error);
    return replay;
}

}  // namespace pucksim::detail
