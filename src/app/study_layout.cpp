#include "study_layout.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <set>

#include <pucksim/app/files.hpp>

namespace pucksim::detail {
namespace {

void keep_only(const std::string& name, Request& request) {
    std::vector<std::string> names;
    for (const Scenario& scenario : request.study.scenarios) names.push_back(scenario.name);
    std::erase_if(request.study.scenarios, [&](const Scenario& scenario) { return scenario.name != name; });
    if (request.study.scenarios.empty())
        throw StudyError(fmt::format("there is no scenario '{}'. {}", name, hint(name, names)));
}

/// A search takes the place of the runs that the model's own study would make.
void lay_out_search(const Model& model, const GivenStudy& given, Request& request) {
    if (request.search.budget > 0 && !request.is_search()) throw StudyError("--budget needs --search");
    if (!request.is_search()) return;
    if (given.has_replications)
        throw StudyError(
            "a search chooses its own replications. Give it a --budget of runs in place of --replications");
    if (request.rankings.size() != 1)
        throw StudyError("--search needs one --lowest METRIC or --highest METRIC. Put limits on others with --require");
    std::tie(request.search.metric, request.search.goal) = request.rankings.front();
    Study& study = request.study;
    study.sweeps.clear();
    study.samples.inputs.clear();
    if (study.precision.size() == model.defaults().precision.size()) study.precision.clear();
}

void lay_out_samples(const Model& model, const GivenStudy& given, Request& request) {
    Study& study = request.study;
    InputSamples& samples = study.samples;
    if (!given.inputs.empty() && !request.merge.empty())
        throw StudyError("--merge runs nothing, so it does not go with --sample. A store has its own samples");
    if (!given.inputs.empty()) samples.inputs = given.inputs;
    if (given.samples && samples.inputs.empty()) throw StudyError("--samples needs --sample NAME=DISTRIBUTION");
    if (samples.inputs.empty()) return;
    if (study.precision.size() == model.defaults().precision.size()) study.precision.clear();
    samples.count = given.samples.value_or(samples.count);
    if (given.has_replications) samples.runs_each = study.replications;
    study.replications = samples.count * samples.runs_each;
}

/// What the command says about a parameter replaces what the model's own study says.
void lay_out_scenarios(const Model& model, const GivenStudy& given, Request& request) {
    Study& study = request.study;
    if (request.scenario_file) {
        study.scenarios = read_scenarios(*request.scenario_file, model, given.scenario_encoding);
        study.sweeps.clear();
    }
    if (given.only_scenario) keep_only(*given.only_scenario, request);
    std::set<const ParameterInfo*> named;
    for (const auto& [name, value] : given.values) named.insert(&model.parameter(name));
    for (const Sweep& sweep : given.sweeps) named.insert(&model.parameter(sweep.parameter));
    for (const UncertainInput& input : given.inputs) named.insert(&model.parameter(input.parameter));
    for (const std::string& range : request.search.ranges)
        named.insert(&model.parameter(boost::trim_copy(range.substr(0, range.find('=')))));
    const auto is_given = [&](const std::string& name) { return named.contains(&model.parameter(name)); };
    std::erase_if(study.sweeps, [&](const Sweep& sweep) { return is_given(sweep.parameter); });
    study.sweeps.insert(study.sweeps.end(), given.sweeps.begin(), given.sweeps.end());

    const auto sets_a_given = [&](const Scenario& scenario) {
        return std::any_of(scenario.values.begin(), scenario.values.end(),
                           [&](const auto& value) { return is_given(value.first); });
    };
    if (!request.scenario_file && std::any_of(study.scenarios.begin(), study.scenarios.end(), sets_a_given))
        study.scenarios = {Scenario{}};
    for (Scenario& scenario : study.scenarios) scenario.values.insert(given.values.begin(), given.values.end());
    // The model's own baseline may be none of the scenarios that the command leaves.
    if (!given.has_baseline &&
        (study.scenarios != model.defaults().scenarios || !given.sweeps.empty() || request.is_search()))
        study.baseline.reset();
}

}  // namespace

void lay_out_study(const Model& model, const GivenStudy& given, Request& request) {
    lay_out_search(model, given, request);
    lay_out_samples(model, given, request);
    lay_out_scenarios(model, given, request);
}

}  // namespace pucksim::detail
