#include <pucksim/experiment/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <set>

#include <pucksim/platform/cores.hpp>

#include "precision.hpp"
#include "supervisor.hpp"

namespace pucksim::detail {
namespace {

constexpr unsigned most_jobs = 4096;

void check_settings(const Study& study) {
    const auto require = [](bool kept, const char* rule) {
        if (!kept) throw StudyError(rule);
    };
    require(study.replications >= 1, "replications must be at least 1");
    require(study.only_replication.value_or(1) >= 1 && study.only_replication.value_or(1) <= Study::most_runs,
            "a replication's number must be from 1 to 100,000,000");
    require(study.confidence >= 0.5 && study.confidence < 1,
            "the confidence must be from 0.5 to below 1, such as 0.95");
    require(study.jobs <= most_jobs, "jobs must be at most 4,096");
    require(!study.scenarios.empty(), "there are no scenarios");
    require(study.shard.count >= 1 && study.shard.index <= study.shard.count,
            "a shard must be I/N, with I from 0 to N");
    require(study.warmup_time() >= 0, "the warm-up must be at least 0");
    require(study.precision.empty() || (study.shard.count == 1 && !study.only_replication),
            "a precision needs all the replications, so it does not go with a shard or a single replication");
    for (const Precision& precision : study.precision) require(precision.half_width > 0, "a precision must be above 0");
    for (const auto& [metric, relation, limit] : study.require)
        require((relation == "<=" || relation == ">=" || relation == "<" || relation == ">") && std::isfinite(limit),
                "a requirement must have <=, >=, < or >, and a finite limit");
    if (study.samples.inputs.empty()) return;
    require(study.samples.count >= 2 && study.samples.count <= Study::most_scenarios,
            "samples must be from 2 to 100,000");
    require(study.samples.runs_each >= 1 && study.samples.runs_each <= Study::most_runs,
            "each sample must have from 1 to 100,000,000 runs");
    require(study.precision.empty(), "a precision does not go with samples, whose number is fixed beforehand");
    require(study.only_replication.value_or(1) <= study.samples.count * study.samples.runs_each,
            "the samples have no replication of that number");
}

void check_warmup(const Study& study, const Study& usual) {
    if (study.warmup_time() < study.until_time()) return;
    if (study.warmup_time() == 0) throw StudyError("until must be above 0");
    const auto with_origin = [](Time time, Time by_default) {
        return to_string(time) + (time == by_default ? " (the model's default)" : "");
    };
    throw StudyError(fmt::format("the warm-up must end before the run does, but --warmup is {} and --until is {}",
                                 with_origin(study.warmup_time(), usual.warmup_time()),
                                 with_origin(study.until_time(), usual.until_time())));
}

std::vector<Scenario> swept(const Model& model, const std::vector<Scenario>& scenarios, const Sweep& sweep) {
    const Setting setting = model.setting(sweep.parameter);
    const ParameterInfo parameter = setting.info();
    if (sweep.values.empty()) throw StudyError(fmt::format("the sweep of {} has no values", parameter.name));
    if (scenarios.size() * sweep.values.size() > Study::most_scenarios)
        throw StudyError("the sweeps make more than 100,000 scenarios");
    std::vector<Scenario> grid;
    for (const Scenario& scenario : scenarios) {
        for (const auto& [name, value] : scenario.values)
            if (const Setting given = model.setting(name); given.overlaps(setting) && (given.index || !setting.index))
                throw StudyError(
                    fmt::format("{} is swept, so it cannot be given a value or another sweep as well", parameter.name));
        for (const Value& value : sweep.values) {
            Scenario& point = grid.emplace_back(scenario);
            add_to_name(point, parameter.name, point.values[parameter.name] = checked_in_sweep(parameter, value));
        }
    }
    return grid;
}

}  // namespace

Value checked_in_sweep(const ParameterInfo& parameter, const Value& value) try {
    return parameter.checked(value);
} catch (const StudyError& problem) {
    using Kind = ParameterInfo::Kind;
    const bool is_time = parameter.kind == Kind::time;
    if (parameter.is_list || !(is_time || parameter.kind == Kind::whole || parameter.kind == Kind::real) ||
        !std::isnan(parse_number(value.text)))
        throw;
    const std::string text = boost::trim_copy_if(value.text, boost::is_any_of("[]{}() "));
    const std::size_t middle = std::min(text.find_first_of(is_time ? "-," : "-,:", 1), text.size());
    const std::string low = boost::trim_copy(text.substr(0, middle));
    const std::string high = boost::trim_copy(text.substr(std::min(middle + 1, text.size())));
    const auto is_an_end = [](const std::string& end) {
        return end.find_first_of("0123456789") == (end.starts_with('-') ? 1U : 0U);
    };
    if (is_an_end(low) && is_an_end(high))
        throw StudyError(fmt::format("{}. For a range, write {}..{}", problem.what(), low, high));
    // The value may be the first half of "[1,8]", which the sweep has split at the comma.
    if (value.text.starts_with('['))
        throw StudyError(fmt::format("{}. For a range, write 1..8 in place of [1,8]", problem.what()));
    throw;
}

void settle_baseline(const Model& model, StudyResult& result) {
    std::optional<std::string>& name = result.study.baseline;
    const auto has_it = [&](const ScenarioResult& scenario) { return scenario.scenario.name == name; };
    if (!name || std::ranges::any_of(result.scenarios, has_it)) return;
    std::vector<std::string> words;
    for (std::string& word : boost::split(words, *name, boost::is_any_of(" "))) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos) continue;
        const ParameterInfo parameter = model.setting(word.substr(0, equals)).info();
        word = parameter.name + '=' + parameter.checked(word.substr(equals + 1)).text;
    }
    name = fmt::to_string(fmt::join(words, " "));
    result.baseline();
}

void add_to_name(Scenario& scenario, const std::string& name, const Value& value) {
    scenario.name = (scenario.name == Scenario{}.name ? "" : scenario.name + " ") + name + "=" + value.text;
}

Plan::Plan(const Model& of_model, Study of_study, bool will_change)
    : model(of_model), study(std::move(of_study)), scenarios(study.scenarios), changes(will_change) {
    model.check();
    check_settings(study);
    check_warmup(study, model.defaults());
    if (!study.precision.empty())
        study.replications = std::max(study.replications, std::min(first_round, study.most_replications));
    for (const Sweep& sweep : study.sweeps) scenarios = swept(model, scenarios, sweep);
    const bool is_sampled = !study.samples.inputs.empty();
    if (is_sampled) study.replications = study.samples.count * study.samples.runs_each;
    if (is_sampled && study.samples.count * scenarios.size() > 10 * Study::most_scenarios)
        throw StudyError("the scenarios have more than 1,000,000 samples in all");
    if (std::max(study.replications, study.precision.empty() ? 0 : study.most_replications) >
        Study::most_runs / scenarios.size())
        throw StudyError("the study has more than 100,000,000 runs");

    std::set<std::string> names;
    for (Scenario& scenario : scenarios) {
        if (!names.insert(scenario.name).second)
            throw StudyError(fmt::format("the scenario '{}' comes twice", scenario.name));
        try {
            scenario = model.complete(scenario);
        } catch (const StudyError& problem) {
            if (scenario.name == Scenario{}.name) throw;
            throw StudyError(fmt::format("scenario '{}': {}", scenario.name, problem.what()));
        }
    }
    for (const UncertainInput& input : study.samples.inputs)
        for (const Scenario& scenario : scenarios)
            if (model.settings(input.parameter, scenario).size() !=
                model.settings(input.parameter, scenarios.front()).size())
                throw StudyError(fmt::format(
                    "{} cannot be sampled, since its length differs between the scenarios '{}' and '{}'. Sample the "
                    "items that they share one by one",
                    input.parameter, scenarios.front().name, scenario.name));
    if (is_sampled) samples = Hypercube{model, study, scenarios.front()};
    for (const Hypercube::Input& input : samples.inputs())
        for (const Sweep& sweep : study.sweeps)
            if (const Setting other = model.setting(sweep.parameter);
                other.overlaps(input.setting) && other.index == input.setting.index)
                throw StudyError(fmt::format("{} is sampled, so it cannot be swept as well", other.name()));
    if (!changes || !study.sweeps.empty()) apply_rules();
    for (const Scenario& scenario : scenarios) functions.push_back(bind(scenario));
    options_ = {.seed = study.seed,
                .unit = study.unit,
                .warmup = study.warmup_time(),
                .until = study.until_time(),
                .stack_size = study.stack_size,
                .most_pucks = study.most_pucks,
                .most_events_per_instant = study.most_events_per_instant};
}

void Plan::apply_rules() {
    const Model::RuleCheck broken_rule = model.rule_check();
    if (!broken_rule) return;
    std::string problem;
    std::erase_if(scenarios, [&](const Scenario& scenario) {
        const std::string* rule = samples.empty() ? broken_rule(scenario) : nullptr;
        for (std::size_t i = 0; i < samples.size() && rule == nullptr; ++i)
            rule = broken_rule(samples.applied(scenario, i));
        if (rule == nullptr) return false;
        problem = fmt::format("{}scenario '{}' breaks the model's rule: {}", samples.empty() ? "" : "a sample of ",
                              scenario.name, *rule);
        if (study.sweeps.empty()) throw StudyError(problem);
        ++left_out_[*rule];
        return true;
    });
    if (scenarios.empty()) throw StudyError("the sweeps leave nothing to run. For one, " + problem);
}

std::function<void(Simulation&)> Plan::bind(const Scenario& scenario) const {
    std::vector<std::function<void(Simulation&)>> each;
    for (std::size_t i = 0; i < samples.size(); ++i) each.push_back(model.bind(samples.applied(scenario, i)));
    const auto by_sample = [each = std::move(each), runs = study.samples.runs_each](Simulation& simulation) {
        each.at((simulation.options().replication - 1) / runs)(simulation);
    };
    std::function<void(Simulation&)> function = samples.empty() ? model.bind(scenario) : by_sample;
    const Supervisor* supervisor = model.supervisor();
    if (supervisor == nullptr) return function;
    return supervisor->guard(*this, scenario, std::move(function));
}

void Plan::change_to(std::vector<Scenario> others) {
    // A scenario that the plan already has is not bound again, since binding reads its files.
    std::vector<std::function<void(Simulation&)>> bound;
    for (const Scenario& other : others) {
        const auto same = std::ranges::find(scenarios, other);
        bound.push_back(same != scenarios.end() ? functions[static_cast<std::size_t>(same - scenarios.begin())]
                                                : bind(other));
    }
    scenarios = std::move(others);
    functions = std::move(bound);
}

SimulationOptions Plan::options_of(const Task& task) const {
    SimulationOptions options = options_;
    options.replication = task.replication;
    options.shuffle_ties = task.shuffle_ties;
    return options;
}

StudyResult Plan::empty_result() const {
    StudyResult result{model.name(), study};
    for (const Scenario& scenario : scenarios)
        result.scenarios.push_back({scenario, {}, samples.empty() ? 1 : study.samples.runs_each});
    result.left_out = left_out_;
    settle_baseline(model, result);
    return result;
}

unsigned Plan::workers() const { return study.jobs > 0 ? study.jobs : usable_cores(); }

bool Plan::is_one_run() const {
    return !changes && scenarios.size() == 1 && (study.only_replication || study.replications == 1);
}

}  // namespace pucksim::detail
