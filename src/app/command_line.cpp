#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include <pucksim/app/files.hpp>

#include "../debug/gdb_link.hpp"
#include "repeat_command.hpp"
#include "study_layout.hpp"
#include "typed_date.hpp"

namespace pucksim::detail {
namespace {

using Kind = ParameterInfo::Kind;

std::uint64_t count_in(const char* name, const std::string& text, double least, double most) {
    const ParameterInfo count{.name = name, .kind = Kind::whole, .range = between(least, most)};
    return std::stoull(count.checked(text).text);
}

std::uint64_t seed_in(const std::string& text) {
    const auto seed = parse_unsigned(text);
    if (!seed) throw StudyError(fmt::format("seed is '{}', but must be a whole number from 0 to 2^64 - 1", text));
    return *seed;
}

Shard shard_in(const std::string& text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    const auto index = parse_whole(text.substr(0, slash));
    const auto count = parse_whole(text.substr(std::min(slash + 1, text.size())));
    if (!index || !count || *count < 1 || *index < 0 || *index > *count)
        throw StudyError(fmt::format("shard is '{}', but must be I/N, with I from 0 to N", text));
    return {static_cast<std::uint64_t>(*index), static_cast<std::uint64_t>(*count)};
}

double confidence_in(std::string text) {
    const std::string typed = text;
    if (text.ends_with('%')) text.pop_back();
    const double number = parse_number(text);
    const double share = number > 1 || text != typed ? number / 100 : number;
    if (!(share >= 0.5 && share < 1))
        throw StudyError(fmt::format("confidence is '{}', but must be from 0.5 to below 1, such as 0.95", typed));
    return share;
}

TraceFormat trace_format_in(const std::string& text) {
    const ParameterInfo format{.name = "trace-format", .kind = Kind::choice, .choices = {"text", "csv", "json"}};
    const auto chosen = std::find(format.choices.begin(), format.choices.end(), format.checked(text).text);
    return static_cast<TraceFormat>(chosen - format.choices.begin());
}

class Parser {
public:
    Parser(const Model& model, const char* program)
        : model_(model), request_{program, model.defaults()}, app_(model.about(), model.name()) {
        app_.allow_extras();
        app_.set_help_flag();
        app_.get_formatter()->column_width(32);
        for (const ParameterInfo& parameter : model.parameters()) add_parameter(parameter);
        add_study_options();
        add_analysis_options();
        add_search_options();
        add_output_options();
        app_.set_help_flag("-h,--help", "Print this and exit")->group(group_);
        add_page_options();
        add_debugging_options();
    }

    Request parse(int argc, const char* const* argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::CallForHelp&) {
            request_.answer = app_.help();
        } catch (const CLI::ParseError& problem) {
            if (app_.remaining().empty()) throw StudyError(problem.what());
        }
        if (!request_.answer.empty()) return request_;
        if (!app_.remaining().empty()) refuse_unknown(app_.remaining().front());
        if (request_.batches && given_.has_replications)
            throw StudyError("--batches cuts up one run, so it does not go with --replications");
        lay_out_study(model_, given_, request_);
        for (const auto& convert : date_conversions_) convert();
        if (unrepeatable_) request_.study.check_repeats = false;
        for (const auto& [path, kind] : output_options)
            if (request_.*path == "/dev/stdout") request_.*path = "-";
        if (request_.records && !request_.store && has_database_extension(*request_.records))
            request_.store = request_.records;
        if (request_.records && request_.records == request_.store) request_.records = "";
        // The command leaves out the program's folder, since the page goes to other people.
        std::string& command = request_.html_options.command;
        command = program_words(std::filesystem::path{request_.program}.filename());
        for (int i = 1; i < argc; ++i) command += ' ' + shell_word(argv[i]);
        request_.html_options.metrics = request_.metrics;
        // Looking inside one run takes replication 1, even if the model's default study has many.
        if (request_.follows_one_run() && !request_.study.only_replication && !given_.has_replications) {
            request_.study.only_replication = 1;
            request_.study.precision.clear();
        }
        return request_;
    }

private:
    /// What an option does with its value.
    using Take = std::function<void(const std::string&)>;

    static Take assign_to(auto& field) {
        return [&field](const std::string& text) { field = text; };
    }
    static Take append_to(std::vector<std::string>& list) {
        return [&list](const std::string& text) { list.push_back(text); };
    }

    void add_parameter(const ParameterInfo& parameter) {
        const std::string plain = plain_name(parameter.name);
        std::string help = parameter.help;
        const bool is_flag = parameter.kind == Kind::flag && !parameter.is_list;
        if (parameter.kind == Kind::choice || parameter.is_list || !parameter.range.text().empty())
            help += "; " + parameter.expectation();
        if (is_flag && parameter.default_value == Value{true}) help += fmt::format("; --{} false turns it off", plain);
        if (!parameter.default_value.text.empty() && parameter.default_value != Value{false})
            help += " [" + parameter.default_value.text + "]";
        if (parameter.required && !model_.defaults_set(parameter)) help += " [required]";
        const Take take = [this, &parameter](const std::string& text) {
            given_.values[parameter.name] = parameter.checked(text);
        };
        constexpr const char* placeholders[] = {"", "N", "X", "TEXT", "NAME", "FILE", "TIME"};
        CLI::Option* option =
            app_.add_option_function("--" + plain, take, help)
                ->type_name(parameter.is_list ? "LIST" : placeholders[static_cast<int>(parameter.kind)]);
        option->group("Parameters")->ignore_case();
        if (is_flag) option->expected(0, 1)->default_str("true")->option_text(" ");
        names_.push_back("--" + plain);
        if (plain.find('-') == std::string::npos) return;
        CLI::Option* alias =
            app_.add_option_function("--" + boost::replace_all_copy(plain, "-", "_"), take)->group("")->ignore_case();
        if (is_flag) alias->expected(0, 1)->default_str("true");
    }

    /// Returns the parser that an option is to be added to. If the model has a parameter of the same name, the
    /// parameter wins and the option goes to a parser that is never used. A new option therefore breaks no program.
    CLI::App& owner_of(const std::string& name) {
        if (std::find(names_.begin(), names_.end(), name) != names_.end()) {
            constexpr std::string_view essential[] = {"--seed", "--replication", "--warmup", "--until"};
            if (std::find(std::begin(essential), std::end(essential), name) == std::end(essential)) return shadowed_;
            throw StudyError(
                fmt::format("the parameter '{}' has the name of a setting of the study. Rename it, or use the setting",
                            name.substr(2)));
        }
        names_.push_back(name);
        return app_;
    }
    CLI::Option* option(const std::string& name, const char* placeholder, const std::string& help, const Take& take) {
        const Take checked = [name, take](const std::string& text) {
            // CLI11 would take the next option for a value that was left out.
            if (text.starts_with("--")) throw StudyError(fmt::format("{} needs a value before {}", name, text));
            take(text);
        };
        return owner_of(name).add_option_function(name, checked, help)->type_name(placeholder)->group(group_);
    }
    CLI::Option* repeatable(const std::string& name, const char* placeholder, const std::string& help,
                            const Take& take) {
        const std::function each = [take](const std::vector<std::string>& texts) {
            std::for_each(texts.begin(), texts.end(), take);
        };
        return owner_of(name).add_option_function(name, each, help)->type_name(placeholder)->group(group_);
    }
    CLI::Option* flag(const std::string& name, const std::string& help, bool& value) {
        return owner_of(name).add_flag(name, value, help)->group(group_);
    }

    /// An option that takes a simulated time or a date. A date is converted later, once the scenarios are known.
    void time_option(const std::string& name, const std::string& help, auto& field) {
        option(name, "TIME", help, [this, name, &field](const std::string& text) {
            try {
                field = parse_time(text, request_.study.unit);
            } catch (const StudyError&) {
                const std::optional<DateTime> date = typed_date(text);
                if (!date) throw;
                date_conversions_.emplace_back(
                    [this, name, &field, moment = *date] { field = time_of_date(model_, request_, name, moment); });
            }
        });
    }

    /// A flag that patterns may follow.
    void flag(const std::string& name, const std::string& help, bool& value, std::vector<std::string>& patterns) {
        const Take take = [&](const std::string& text) {
            value = true;
            if (!text.empty()) patterns.push_back(text);
        };
        repeatable(name, "", help, take)->expected(0, CLI::detail::expected_max_vector_size)->option_text("[NAME...]");
    }

    void add_study_options() {
        group_ = "Study";
        Study& study = request_.study;
        const std::string until = study.until_time() == Time::never() ? "" : " [" + to_string(study.until_time()) + "]";
        option("--seed", "N", fmt::format("Of all random streams [{}]", study.seed),
               [&](auto& text) { study.seed = seed_in(text); });
        option("--replications", "N", fmt::format("Runs of each scenario [{}]", study.replications), [&](auto& text) {
            study.replications = count_in("replications", text, 1, Study::most_runs);
            given_.has_replications = true;
        });
        option("--replication", "K", "Run just this one", [&](auto& text) {
            study.only_replication = count_in("replication", text, 1, Study::most_runs);
            study.precision.clear();
        });
        time_option("--warmup", fmt::format("Reset the statistics then [{}]", to_string(study.warmup_time())),
                    study.warmup);
        time_option("--until", "End each run then" + until, study.until);
        repeatable("--sweep", "NAME=VALUES", "Such as x=1,2,5 or x=1..8 or x=0.5..2:0.25; several make a grid",
                   [&](auto& text) { given_.sweeps.push_back(parse_sweep(text, model_)); });
        option("--scenarios", "FILE", "TOML, with a table of parameter values for each",
               assign_to(request_.scenario_file));
        option("--scenarios-encoding", "NAME", "Of that file, such as windows-1252 [UTF-8]",
               assign_to(given_.scenario_encoding));
        option("--scenario", "NAME", "Run just this one of them", assign_to(given_.only_scenario));
        option("--jobs", "N", "Runs to make at once [one on each core]",
               [&](auto& text) { study.jobs = static_cast<unsigned>(count_in("jobs", text, 1, 4096)); });
        option("--time-limit", "TIME", "Fail a run that takes longer on the wall clock, such as 90s or 2h",
               [&](auto& text) {
                   request_.time_limit = double{parse_time(text, 1s)};
                   if (!(request_.time_limit > 0)) throw StudyError("the time limit must be above 0");
               });
        flag("--no-repeat-check", "Accept a model whose runs come out differently each time", unrepeatable_);
        option("--shard", "I/N", "Run one of N shares, for a job array",
               [&](auto& text) { study.shard = shard_in(text); });
    }

    void add_analysis_options() {
        group_ = "Analysis";
        Study& study = request_.study;
        repeatable("--metric", "NAME", "Show this metric or table; * and ? are wildcards", append_to(request_.metrics));
        repeatable("--lowest", "METRIC", "Say which scenarios could have the lowest",
                   [&](auto& text) { request_.rankings.emplace_back(text, Best::lowest); });
        repeatable("--highest", "METRIC", "Say which could have the highest",
                   [&](auto& text) { request_.rankings.emplace_back(text, Best::highest); });
        repeatable("--require", "LIMIT", "Such as 'late<=0.05': what the mean of a metric must keep to",
                   [&](auto& text) { study.require.push_back(parse_limit(text, study.unit)); });
        option("--baseline", "NAME", "The scenario that the others are compared with [the first]", [&](auto& text) {
            study.baseline = text;
            given_.has_baseline = true;
        });
        option("--confidence", "X", fmt::format("Of the intervals [{}]", study.confidence),
               [&](auto& text) { study.confidence = confidence_in(text); });
        repeatable("--precision", "METRIC=WIDTH", "Replicate until the half-width is at most this, such as 0.5 or 2%",
                   [&](auto& text) { study.precision.push_back(parse_precision(text)); });
        option(
            "--most-replications", "N", fmt::format("Give up on the precision then [{}]", study.most_replications),
            [&](auto& text) { study.most_replications = count_in("most-replications", text, 10, Study::most_runs); });
        flag("--rare-metrics", "Carry on though the first replication lacks a metric that is named",
             request_.rare_metrics);
        option("--batches", "N", "Cut one long run into batches, in place of replications",
               [&](auto& text) { request_.batches = static_cast<int>(count_in("batches", text, 2, 10'000)); });
        flag("--suggest-warmup", "Find a warm-up by MSER-5, for all elements or for these", request_.suggest_warmup,
             request_.warmup_elements);
        flag("--check-ties", "Say which results depend on the order of ties, and on which tie", request_.check_ties);
    }

    void add_search_options() {
        group_ = "Search and sensitivity";
        SearchOptions& search = request_.search;
        repeatable("--search", "NAME=RANGE", "Find the best value, as in x=1..8, 'list[*]=0.5..2' or rule=a,b",
                   append_to(search.ranges));
        option("--budget", "N", "The most runs of a search [250 for each variable, and at least 1000]",
               [&](auto& text) {
                   search.budget = count_in("budget", text, SearchOptions::least_budget, SearchOptions::most_budget);
               });
        repeatable("--sample", "NAME=DISTRIBUTION", "Draw an uncertain input, as in 'x=Uniform(0.9, 1.1)'",
                   [&](auto& text) { given_.inputs.push_back(parse_uncertain_input(text, request_.study.unit)); });
        option("--samples", "N",
               fmt::format("How many to draw; --replications is the runs of each [{}]", request_.study.samples.count),
               [&](auto& text) { given_.samples = count_in("samples", text, 2, Study::most_scenarios); });
    }

    void add_output_options() {
        group_ = "Output";
        option("--csv", "FILE", "Write every value; - for standard output", assign_to(request_.csv));
        option("--wide-csv", "FILE", "Write a row for each run, with a column for each parameter and metric",
               assign_to(request_.wide_csv));
        option("--json", "FILE", "Write every value and estimate; - for standard output", assign_to(request_.json));
        option("--records", "[FILE]", "Write a row for each entity as CSV; with --store they go into that too",
               assign_to(request_.records))
            ->expected(0, 1);
        repeatable("--records-table", "NAME", "Only this table [the model's own, or else puck_stays]",
                   append_to(request_.record_tables));
        option("--store", "FILE", "Keep each run in SQLite, and carry on from what it has", assign_to(request_.store));
        flag("--accept-build", "Use a store from before a rebuild, if the results are the same",
             request_.store_options.accept_build);
        repeatable("--merge", "FILE", "Report on these stores without running; with --store, combine them there",
                   append_to(request_.merge));
    }

    void add_page_options() {
        group_ = "Web page";
        HtmlOptions& page = request_.html_options;
        option("--html", "FILE", "Write one page with the results and a replay of one run", assign_to(request_.html));
        flag("--html-source", "Put the text of the model's lines in the page, and not only their numbers", page.source);
        option("--map-picture", "FILE,W,S,E,N",
               "Draw the map over this PNG or JPEG, whose edges have those coordinates",
               [&](auto& text) { page.picture = parse_map_picture(text); });
        option("--replay-scenario", "NAME", "Of the run to replay [the best, or else the first]",
               assign_to(page.scenario));
        option("--replay-replication", "K", "Of the run to replay [the first]",
               [&](auto& text) { page.replication = count_in("replay-replication", text, 1, Study::most_runs); });
        repeatable("--replay-follow", "NAME", "Follow only this element, group or puck, for a longer replay",
                   append_to(page.follow));
        time_option("--replay-from", "Begin the replay at this time or date [0]", page.from);
        time_option("--replay-until", "End it then [when the page is full]", page.until);
    }

    void add_debugging_options() {
        group_ = "Looking inside one run";
        TraceOptions& trace = request_.trace_options;
        flag("--debug", "Open the debugger", request_.debug);
        request_.debug = is_driven_by_gdb();
        flag("--log", "Print every event", request_.log);
        flag("--profile", "Count and time each process and each line that waits", request_.profile,
             request_.profiled_pucks);
        option("--trace", "FILE", "Write every change of state; .csv, .json for Perfetto, or else text",
               assign_to(request_.trace));
        option("--trace-format", "NAME", "text, csv or json, whatever the file is called",
               [&](auto& text) { request_.trace_format = trace_format_in(text); });
        time_option("--trace-from", "Leave out what comes before", trace.from);
        time_option("--trace-until", "Leave out what comes then or after", trace.until);
        repeatable("--trace-puck", "NAME",
                   "Keep only what involves these, as NAME or #ID; a NAME may be a group or have wildcards",
                   append_to(trace.pucks));
        repeatable("--trace-element", "NAME", "Keep only what happens to these", append_to(trace.elements));
        repeatable("--compare-traces", "FILE FILE", "Name the first event at which two traces differ",
                   append_to(request_.traces_to_compare));
    }

    [[noreturn]] void refuse_unknown(const std::string& word) const {
        if (!word.starts_with('-')) throw StudyError(fmt::format("'{}' belongs to no option. See --help", word));
        const std::string name = word.substr(0, word.find('='));
        const std::string advice = hint(name, names_);
        throw StudyError(
            fmt::format("there is no option {}. {}", name, advice.starts_with("Did") ? advice : "See --help."));
    }

    const Model& model_;
    Request request_;
    CLI::App app_;
    CLI::App shadowed_;
    std::string group_;
    bool unrepeatable_ = false;
    std::vector<std::string> names_;
    GivenStudy given_;
    std::vector<std::function<void()>> date_conversions_;
};

}  // namespace

Request parse_command_line(const Model& model, int argc, const char* const* argv) {
    model.check();
    for (const ParameterInfo& parameter : model.parameters())
        if (plain_name(parameter.name) == "help") throw StudyError("a parameter cannot be named 'help'");
    return Parser{model, argv[0]}.parse(argc, argv);
}

}  // namespace pucksim::detail
