#include "recorder.hpp"

#include <fmt/compile.h>

#include <pucksim/kernel/view.hpp>

#include "stays.hpp"

namespace pucksim::detail {
namespace {

constexpr double blank = std::numeric_limits<double>::quiet_NaN();

}  // namespace

/// The names are copied on arrival, since the puck and the element may be gone by the time that the row is written.
struct StayNames {
    std::string puck;
    std::string element;
};

bool is_past_warmup(const Simulation& simulation, Time time) {
    return time >= simulation.options().warmup.in(simulation.options().unit, {});
}

void add_moment(PieceWriter& row, const SimulationCalendar* calendar, Time time) {
    row.add(time != Time::never() ? double{time} : blank);
    if (calendar == nullptr) return;
    if (time == Time::never()) return row.add(std::string_view{});
    const LocalTime shown = calendar->clock_at(time);
    const auto day = std::chrono::floor<std::chrono::days>(shown);
    const std::chrono::year_month_day date{day};
    const auto seconds = std::chrono::floor<std::chrono::seconds>(shown - day).count();
    char text[40];
    const char* end =
        fmt::format_to(text, FMT_COMPILE("{}-{:02}-{:02} {:02}:{:02}:{:02}"), int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, seconds / 3600, seconds / 60 % 60, seconds % 60);
    row.add(std::string_view{text, static_cast<std::size_t>(end - text)});
}

class Recorder::Stays final : Observer, StayTracker<StayNames> {
public:
    explicit Stays(Recorder& owner) : Observer(owner.simulation_), owner_(owner) {}

private:
    void on_element(const ElementEvent& event) override {
        // A fleet announces what its vehicles do itself, so the resource that keeps their shifts gets no rows.
        if (event.element->kind() != std::string_view{"vehicles"}) follow(event, clock());
    }
    void on_finish(Puck puck) override { forget(puck); }
    void on_end() override {
        writer();
        end_all(clock());
    }
    Time clock() const { return SimulationView{simulation()}.now(); }

    /// The writer is made on first use, by when it is known whether the model has a calendar.
    PieceWriter& writer() {
        if (writer_) return *writer_;
        constexpr ColumnType text = ColumnType::text;
        calendar_ = SimulationCalendar::of(simulation());
        writer_ = owner_.add_table(stays_table, {{"puck", text},
                                                 "id",
                                                 {"element", text},
                                                 {"line", text},
                                                 {"outcome", text},
                                                 {"arrived", ColumnType::time},
                                                 "served",
                                                 "left",
                                                 "wait",
                                                 "stay",
                                                 "preempted",
                                                 "amount",
                                                 "unit"});
        return *writer_;
    }

    StayNames on_arrival(const TrackedStay& stay) override {
        return {std::string{stay.puck.name()}, stay.element->name()};
    }

    void on_end_of_stay(const NotedStay& stay, StayOutcome outcome) override {
        constexpr std::string_view outcomes[] = {"served",  "gave_up", "balked", "served_elsewhere",
                                                 "dropped", "waiting", "inside"};
        constexpr std::string_view lines[] = {"main", "get", "put", "draw", "entry"};
        const bool holds = stay.left != Time::never() || outcome == StayOutcome::inside;
        const Time end = holds || !stay.is_served() ? clock() : stay.served;
        if (!is_past_warmup(simulation(), end)) return;
        PieceWriter& row = writer();
        const bool is_finished = outcome < StayOutcome::waiting;
        row.add(is_finished ? 1 : 0);
        row.add(stay.note.puck);
        row.add(static_cast<double>(stay.puck.id()));
        row.add(stay.note.element);
        row.add(lines[static_cast<int>(stay.line)]);
        row.add(outcomes[static_cast<int>(outcome)]);
        add_moment(row, calendar_, stay.arrived);
        row.add(stay.is_served() ? double{stay.served} : blank);
        row.add(is_finished ? double{end} : blank);
        row.add(std::min(stay.served, end) - stay.arrived);
        row.add(holds ? double{end - stay.served} : blank);
        row.add(holds ? double{stay.time_preempted} : blank);
        row.add(stay.amount);
        row.add(stay.unit > 0 ? stay.unit : blank);
        row.end_row();
    }

    Recorder& owner_;
    const SimulationCalendar* calendar_ = nullptr;
    std::shared_ptr<PieceWriter> writer_;
};

Recorder::Recorder(Simulation& simulation, bool wants_stays, PieceWriter::Send send)
    : simulation_(simulation),
      wants_stays_(wants_stays),
      send_(std::make_shared<PieceWriter::Send>(std::move(send))),
      stays_(std::make_unique<Stays>(*this)) {
    recorder_of(simulation) = this;
}

Recorder::~Recorder() { recorder_of(simulation_) = nullptr; }

void Recorder::flush() {
    for (const std::shared_ptr<PieceWriter>& writer : writers_) writer->flush();
}

std::shared_ptr<PieceWriter> Recorder::declare(const std::string& table, const std::vector<RecordColumn>& columns) {
    if (!wants_stays_ && SimulationView{simulation_}.activations() == 0) stays_.reset();
    return add_table(table, columns);
}

std::shared_ptr<PieceWriter> Recorder::add_table(std::string_view table, const std::vector<RecordColumn>& columns) {
    RecordLayout layout{std::string{table}, {{"finished"}}};
    for (const RecordColumn& column : columns) {
        layout.columns.push_back({column.name, column.type == ColumnType::text});
        if (column.type == ColumnType::time && SimulationCalendar::of(simulation_) != nullptr)
            layout.columns.push_back({column.name + "_date", true});
    }
    const auto send = [to = std::weak_ptr{send_}](std::string_view piece) {
        if (const auto receiver = to.lock()) (*receiver)(piece);
    };
    writers_.emplace_back(std::make_shared<PieceWriter>(layout, send))->flush();  // So that tables keep their order.
    return writers_.back();
}

}  // namespace pucksim::detail
