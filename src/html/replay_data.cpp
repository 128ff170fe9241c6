#include <boost/range/irange.hpp>

#include <pucksim/kernel/calendar.hpp>

#include "../experiment/repeats.hpp"
#include "frame_recorder.hpp"
#include "position_recorder.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_waiting_listed = 5000;

/// For a model with a calendar: the start of the run and each change of the time zone's offset, each with the local
/// time that it then is, in milliseconds since 1970.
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

/// Tells a FrameRecorder in words what happens. That is slow, so this exists only while frames are recorded.
class FrameNarrator final : public Narrator {
public:
    FrameNarrator(Simulation& simulation, FrameRecorder& frames) : Narrator(simulation), frames_(frames) {}

private:
    void on_happening(const Happening& happening) override { frames_.narrate(happening); }
    void on_false_alarm(Puck puck) override { on_happening({Kind::false_alarm, "false alarm", puck}); }

    FrameRecorder& frames_;
};

/// Follows the traffic of a whole run, and records frames in the window, which is the part of the run to be replayed.
class ReplayRecorder final : public Observer {
public:
    ReplayRecorder(Simulation& simulation, const HtmlOptions& options, Json& replay)
        : Observer(simulation),
          options_(options),
          replay_(replay),
          view_(simulation),
          traffic_(simulation, Focus{options.follow}),
          visits_(traffic_, Focus{options.follow}),
          positions_(simulation, Focus{options.follow}),
          frames_(simulation, visits_, options) {}

private:
    enum class Phase { unstarted, before_window, in_window, after_window };
    using Moment = std::tuple<std::uint64_t, Time, const void*>;

    Time clock() const { return view_.now(); }
    /// This changes with every step of the scheduler. The library's own actions and false alarms are not counted as
    /// activations, but they change the head of the current-event chain.
    Moment moment() const { return {view_.activations(), clock(), view_.head_of_chain()}; }

    void on_reset() override {
        traffic_.reset_statistics();
        frames_.reset_statistics();
    }

    void on_element(const ElementEvent& event) override {
        const FlowNode* node = traffic_.follow(event);
        if (node != nullptr && phase_ == Phase::in_window) visits_.note_event(event, *node);
        positions_.follow(event);
    }

    void on_spawn(Puck puck) override { traffic_.spawn(puck); }

    void on_wait(Puck puck) override {
        if (phase_ == Phase::before_window) frames_.note_earlier_wait(puck, clock());
    }

    void on_finish(Puck puck) override {
        if (phase_ == Phase::before_window) frames_.note_earlier_finish(puck);
        if (phase_ == Phase::in_window) visits_.note_finish(puck);
        traffic_.finish(puck);
        positions_.finish(puck);
    }

    /// True if nothing more will happen before the window opens.
    bool has_reached_window() const {
        if (clock() >= options_.from) return true;
        return view_.head_of_chain() == nullptr && view_.next_future_time() > options_.from;
    }

    bool wants_pause() override {
        if (phase_ == Phase::before_window) return has_reached_window();
        if (phase_ != Phase::in_window) return phase_ == Phase::unstarted;
        return clock() >= options_.until || (last_frame_ != moment() && frames_.has_news());
    }

    void on_pause() override {
        if (phase_ == Phase::unstarted) {
            traffic_.start();
            phase_ = Phase::before_window;
        }
        if (!wants_pause()) return;
        if (phase_ == Phase::before_window)
            open_window();
        else if (clock() >= options_.until || frames_.is_full() || positions_.is_full())
            close_window();
        else  // A condition that is polled may run after the first frame, and before the time that was asked for.
            record_frame(std::max(clock(), options_.from));
    }

    void open_window() {
        phase_ = Phase::in_window;
        narrator_.emplace(simulation(), frames_);
        traffic_.keep_moves_begun_before(Time::never());
        positions_.begin_frame(0);
        record_frame(options_.from);
    }

    void record_frame(Time time) {
        visits_.record(frames_.size());
        frames_.record(time);
        positions_.begin_frame(frames_.size());
        last_frame_ = moment();
    }

    void close_window() {
        phase_ = Phase::after_window;
        cut_by_ = clock() >= options_.until ? "until" : "room";
        window_end_ = std::min(clock(), options_.until);
        narrator_.reset();
        traffic_.keep_moves_begun_before(clock());
        positions_.begin_frame({});
    }

    void on_end() override {
        on_pause();
        traffic_.write(replay_);
        visits_.write(replay_);
        positions_.write(replay_);
        frames_.write(replay_);
        if (clock() < options_.from) replay_["frames"].clear();
        replay_["cutBy"] = cut_by_;
        replay_["windowEnd"] = double{window_end_.value_or(clock())};
        replay_["follows"] = options_.follow;
        replay_["endTime"] = double{clock()};
        replay_["wallClock"] = wall_clock_data(simulation(), clock());
        replay_["events"] = view_.activations();
        const std::vector<Puck> held_up = view_.held_up();
        replay_["waitingCount"] = held_up.size();
        for (const Puck puck : std::span{held_up}.first(std::min(held_up.size(), most_waiting_listed)))
            replay_["waiting"].push_back({described(puck), puck.waiting_for(), puck.site().text()});
    }

    const HtmlOptions& options_;
    Json& replay_;
    SimulationView view_;
    Traffic traffic_;
    VisitRecorder visits_;
    PositionRecorder positions_;
    FrameRecorder frames_;
    std::optional<FrameNarrator> narrator_;
    Phase phase_ = Phase::unstarted;
    Moment last_frame_{};
    std::string cut_by_;
    std::optional<Time> window_end_;
};

Study study_of_one_run(const Model& model, Study study, const Scenario& scenario, std::uint64_t replication) {
    study.scenarios = {scenario};
    study.sweeps.clear();
    study.precision.clear();
    study.shard = {};
    study.only_replication = replication;
    // A result that was read from a store does not have the model's limits.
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
