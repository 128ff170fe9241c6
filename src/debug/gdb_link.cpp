// The model's side of `pucksim debug`. The other side is gdb/pucksim_debug/link.py.
//
// A run is cut into "ticks", which have nothing to do with the ticks of Time and are the same in every replay. There is
// a tick for each Happening, for the end of each event, and for each long stretch of computing if the compiler reports
// those. gdb says at which tick to stop, and the run gets there at full speed.
//
// A replay must also get the same addresses on the heap, so that watchpoints work. So anything that allocates, and is
// done only because the user asked for it, is done in a forked copy of the process.

#include "gdb_link.hpp"

#include <fmt/ostream.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

#include <pucksim/platform/debugging.hpp>
#include <pucksim/platform/exceptions.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>
#include <pucksim/platform/shared_memory.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

#include "debugger.hpp"
#include "muting.hpp"

namespace pucksim::detail {

enum class Trap : std::int64_t { none, tick, breakpoint, awake, disturbed, finished, pause, end, failure };

/// gdb reads and writes this as a row of 64-bit numbers.
struct LinkState {
    // gdb sets the first five members. An "actor" is a puck, given by its id, or a callback, given by minus its event
    // number.
    std::int64_t stop_tick = 0;
    /// While a puck is followed, only what it does itself hits a breakpoint.
    std::int64_t followed_actor = 0;
    std::int64_t stops_when_awake = 0;
    std::int64_t heeds_goal = 1;
    /// If this is 2, the stop at `stop_tick` is put off until the conditions that have changed have been tested.
    std::int64_t heeds_breakpoints = 0;

    Trap trap = Trap::none;
    std::int64_t tick = 0;
    std::uint64_t event = 0;
    std::int64_t clock = 0;
    std::uint64_t fingerprint = 0;
    /// The actor that is running, or 0, and the last actor that ran.
    std::int64_t actor = 0;
    std::int64_t last_actor = 0;
    std::int64_t first_tick_of_event = 0;
    std::int64_t breakpoint = 0;
    const char* puck_name = "";
    /// The type of the exception that has ended the run, if that is known.
    const std::type_info* thrown = nullptr;
    /// The buffer for requests and answers. A request begins with '?'. An answer begins with an Orders::Move, or with
    /// '!' if the request was refused.
    char* text = nullptr;
};

}  // namespace pucksim::detail

extern "C" {
constinit pucksim::detail::LinkState pucksim_link;
}

namespace pucksim::detail {
namespace {

/// gdb takes snapshots of the process only at the first tick, and at multiples of this many ticks after it.
constexpr std::int64_t ticks_between_milestones = 4096;
constexpr int blocks_in_a_tick = 1024;
constexpr std::size_t most_text_bytes = std::size_t{1} << 28;
constexpr std::size_t most_threads = 50;

/// The number of basic blocks of the model's code that may still run in this tick, or 0 while they are not counted.
constinit int blocks_left = 0;

class GdbLink final : public Debugger {
public:
    GdbLink(Simulation& simulation, Orders& orders, History& history) : Debugger(simulation, orders, history) {
        state_.text = static_cast<char*>(text_.get());
        orders.goal.event = 0;
        print_whole_lines();
    }

    /// Runs `work` as the start of a new tick.
    template <class Work>
    void tick(Work work) {
        blocks_left = 0;
        ++state_.tick;
        state_.event = event();
        state_.clock = clock().ticks();
        state_.fingerprint = view().fingerprint();
        heed();
        work();
        if (state_.tick >= state_.stop_tick && !awaits_test()) trap(Trap::tick);
        // Entering the sandbox lists the descriptors too. Doing so here keeps the heap the same in a run and in its
        // replay.
        if (state_.tick % ticks_between_milestones == 1 && !std::exchange(is_new_copy_, false)) open_descriptors();
        blocks_left = state_.actor != 0 || !has_started_ ? blocks_in_a_tick : 0;
    }

    void serve() {
        const Restore uncounted{blocks_left, 0};
        const std::string_view request = state_.text + 1;
        if (request == "!copy") return become_copy();
        if (request == "!mute") return muting_ ? void() : void(muting_.emplace());
        if (request == "!unmute") return muting_.reset();
        if (request == "!clear-goal") return order(Orders::Move::none);
        ChildProcess copy;
        if (copy.id() == 0) {
            reply(answer_to(std::string{request}));
            std::_Exit(0);
        }
        copy.wait();
        if (state_.text[0] == '?') reply("!The model cannot be looked at here: " + copy.ending() + '.');
    }

private:
    void heed() {
        heeds_goal_ = state_.heeds_goal != 0;
        heeds_breakpoints_ = state_.heeds_breakpoints != 0;
    }
    void trap(Trap reason) {
        flush_streams();
        state_.trap = reason;
        stop_for_gdb();
        state_.trap = Trap::none;
        heed();
    }
    bool awaits_test() {
        const auto is_untested = [](const Breakpoint& breakpoint) { return breakpoint.is_untested; };
        return state_.heeds_breakpoints > 1 && std::any_of(breakpoints().begin(), breakpoints().end(), is_untested);
    }
    void become_copy() {
        if (std::exchange(is_copy_, true)) return;
        is_new_copy_ = true;
        muting_.reset();
        sandbox::enter(standard_streams_);
    }

    void on_happening(const Happening& happening) override {
        const Restore current{happening_, &happening};
        tick([&] {
            const Kind kind = happening.kind;
            auto who = static_cast<std::int64_t>(kind == Kind::callback ? -event() : happening.puck.id());
            if (kind == Kind::run || kind == Kind::callback) begin_turn(who, happening.puck);
            Debugger::on_happening(happening);
            if (who != 0 && who == state_.followed_actor) {
                if (kind == Kind::run && state_.stops_when_awake != 0) trap(Trap::awake);
                if (kind == Kind::interrupt || kind == Kind::cancel) trap(Trap::disturbed);
                if (kind == Kind::finish && !view().has_failed()) trap(Trap::finished);
            }
            if (kind == Kind::wait || kind == Kind::finish) state_.actor = 0;
        });
    }
    void begin_turn(std::int64_t actor, Puck puck) {
        if (!std::exchange(is_in_event_, true)) state_.first_tick_of_event = state_.tick;
        state_.actor = state_.last_actor = actor;
        state_.puck_name = puck ? puck.name().data() : "";
    }
    void after_event(bool) override {
        tick([&] {
            is_in_event_ = false;
            const std::int64_t actor = std::exchange(state_.actor, 0);
            if (actor < 0 && actor == state_.followed_actor && !is_over_) trap(Trap::finished);
        });
    }
    void on_hit(const Breakpoint& breakpoint, const Happening* happening) override {
        if (state_.followed_actor > 0 && state_.followed_actor != state_.actor) return;
        if (happening == nullptr && hit_between_events_ != 0) return;
        (happening != nullptr ? state_.breakpoint : hit_between_events_) = breakpoint.id;
        if (happening != nullptr) trap(Trap::breakpoint);
    }
    void on_advance(Time now) override {
        state_.clock = now.ticks();
        heed();
        Debugger::on_advance(now);
    }
    bool wants_pause() override {
        has_started_ = true;
        blocks_left = 0;
        heed();
        return Debugger::wants_pause() || hit_between_events_ != 0;
    }
    void on_pause() override {
        state_.breakpoint = std::exchange(hit_between_events_, 0);
        if (state_.breakpoint != 0 || (heeds_goal_ && orders_.goal.is_reached)) trap(Trap::pause);
    }
    void on_over(const std::exception_ptr& error) override {
        try {
            if (error) std::rethrow_exception(error);
        } catch (...) {
            state_.thrown = type_of_caught_exception();
        }
        has_started_ = true;
        state_.actor = 0;
        tick([&] { trap(error || std::uncaught_exceptions() > 0 ? Trap::failure : Trap::end); });
        is_gone_ = true;
    }

    void reply(const std::string& answer) const { state_.text[answer.copy(state_.text, most_text_bytes - 1)] = '\0'; }
    std::string answer_to(const std::string& request) {
        if (is_gone_) return "!The run is over, and its pucks are gone. `reverse-continue` goes back.";
        std::ostringstream out;
        orders_.move = Orders::Move::none;
        try {
            const std::size_t gap = std::min(request.find(' '), request.size());
            if (request.starts_with('!'))
                tell_gdb(request.substr(1, gap - 1), request.substr(std::min(gap + 1, request.size())), out);
            else
                execute_command(*this, request, out);
        } catch (const BadCommand& problem) {
            return '!' + one_line(problem.what());
        }
        return static_cast<char>(orders_.move) + out.str();
    }

    /// Answers the requests that the Python side makes for its own use, which begin with '!'.
    void tell_gdb(const std::string& topic, const std::string& argument, std::ostream& out) {
        const Inspector looking = inspector(out);
        if (topic == "where") out << one_line(situation());
        if (topic == "happening" && happening_ != nullptr) out << one_line(happening_->sentence());
        if (topic == "change" && happening_ != nullptr && happening_->element != nullptr)
            out << one_line(happening_->sentence());
        if (topic == "label") out << one_line(looking.puck_called(argument).label());
        if (topic == "element" && looking.element_at_start_of(argument).first != nullptr) out << "yes";
        if (topic == "goal") out << orders_.goal.event;
        if (topic == "pause") {
            const Time time = Time::from_ticks(parse_whole(argument).value_or(0));
            order(Orders::Move::none, time > clock() ? Goal{.time = time} : Goal{.is_reached = true});
        }
        if (topic == "prime") {
            for (Breakpoint& breakpoint : breakpoints()) breakpoint.is_untested &= argument != "afresh";
            breakpoints().prime(looking);
        }
        if (topic == "complete")
            for (const std::string& name : completions(*this, argument)) out << one_line(name) << '\n';
        if (topic == "stack") {
            Puck puck = argument == "-" && has_just_waited() ? subject() : Puck{};
            if (argument != "0" && argument != "-") puck = looking.puck_called(argument);
            fmt::print(out, "{} {} {}", puck.id(), fmt::ptr(view().saved_registers(puck)), title_of(puck));
        }
        if (topic == "threads") {
            out << simulation().pucks().size() << '\n';
            for (const Puck puck :
                 looking.most_relevant(argument == "0" ? subject() : looking.puck_called(argument), most_threads))
                fmt::print(out, "{} {}\n", puck.id(), title_of(puck));
        }
    }
    static std::string title_of(Puck puck) {
        return one_line(fmt::format("{}: {}", described(puck), to_string(puck.state())));
    }
    std::string situation() const {
        if (is_over_) return ending();
        if (!has_started_) return moment() + "the model is being set up";
        if (state_.trap == Trap::finished && happening_ != nullptr)
            return moment() + happening_->puck.label() + " has finished";
        if (state_.actor == 0 && (state_.trap == Trap::pause || state_.trap == Trap::finished)) return whereabouts();
        if (state_.actor == 0) return moment() + "between two events";
        if (state_.actor < 0) return moment() + "a callback";
        return moment() + described(inspector(std::cout).puck_called(std::to_string(state_.actor)));
    }

    LinkState& state_ = pucksim_link;
    std::shared_ptr<void> text_ = map_shared_memory(most_text_bytes);
    std::vector<int> standard_streams_{Descriptor::standard_output, Descriptor::standard_error};
    std::optional<Muting> muting_;
    const Happening* happening_ = nullptr;
    std::int64_t hit_between_events_ = 0;
    bool has_started_ = false;
    bool is_in_event_ = false;
    bool is_gone_ = false;
    bool is_copy_ = false;
    bool is_new_copy_ = false;
};

/// It is never destroyed, since gdb may call it for as long as the process lives.
constinit GdbLink* gdb_link = nullptr;

void link_to_gdb(Simulation& simulation) {
    // Such a simulation only provides the unit for reading parameters.
    if (simulation.options().most_pucks == 0) return;
    on_new_simulation = nullptr;
    static const auto orders = make_shared_with_children<Orders>();
    gdb_link = new GdbLink{simulation, *orders, *new History};
    gdb_link->tick([] {});
}

const bool was_started_by_gdb = [] {
    // The variable is removed, since other programs that the model runs would inherit it.
    if (take_variable("PUCKSIM_UNDER_GDB")) on_new_simulation = link_to_gdb;
    return on_new_simulation != nullptr;
}();

}  // namespace

bool is_driven_by_gdb() { return was_started_by_gdb; }

}  // namespace pucksim::detail

extern "C" [[gnu::used, gnu::retain]] void pucksim_serve() { pucksim::detail::gdb_link->serve(); }

/// The compiler calls this in each block of a model that is built with -fsanitize-coverage=trace-pc.
extern "C" [[gnu::weak]] void __sanitizer_cov_trace_pc() {
    using namespace pucksim::detail;
    if (blocks_left != 0 && --blocks_left == 0) gdb_link->tick([] {});
}
