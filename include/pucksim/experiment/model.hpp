#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/experiment/study.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

namespace detail {

class Plan;
class Supervisor;

struct NoParameters {};

/// A parameter, or one item of a list.
struct Setting {
    /// Such as "doctors[2]".
    std::string name() const;
    /// The kind and the range of the values that this setting may take.
    ParameterInfo info() const;
    /// Puts a checked value into a scenario that already has a value for every parameter.
    void set(Scenario& scenario, const Value& value) const;
    /// Whether the two are the same setting, or one is an item of the other.
    bool overlaps(const Setting& other) const {
        return parameter == other.parameter && (!index || !other.index || index == other.index);
    }

    const ParameterInfo* parameter;
    std::optional<std::size_t> index{};
};

template <class Parameters>
Parameters parameters_of(std::function<void(Simulation&, const Parameters&)>);
NoParameters parameters_of(std::function<void(Simulation&)>);

template <class Function>
using ParametersOf = decltype(parameters_of(std::function{std::declval<Function>()}));

}  // namespace detail

/// A model function with its parameters declared: all that a study needs.
class Model {
public:
    /// `about` is the sentence that `--help` begins with. The function is `void(Simulation&, const Parameters&)`, or
    /// `void(Simulation&)`. It makes its elements as local variables and calls `run()`. `run_program` calls it in
    /// several processes at once, and `run_study` calls it on several threads.
    template <class Function, class Parameters = detail::ParametersOf<Function>>
    Model(std::string name, std::string about, Function function,
          const std::vector<Parameter<std::type_identity_t<Parameters>>>& parameters = {}, Study defaults = {})
        : name_(std::move(name)),
          about_(std::move(about)),
          defaults_(std::move(defaults)),
          make_parameters_([] { return std::make_shared<Parameters>(); }),
          call_([function](Simulation& simulation, [[maybe_unused]] const void* values) {
              if constexpr (std::same_as<Parameters, detail::NoParameters>)
                  function(simulation);
              else
                  function(simulation, *static_cast<const Parameters*>(values));
          }) {
        for (const Parameter<Parameters>& parameter : parameters)
            parameter.rule.holds ? rules_.push_back(parameter.rule) : parameters_.push_back(parameter.info);
        learn_defaults();
    }

    const std::string& name() const { return name_; }
    const std::string& about() const { return about_; }
    /// The study that the model's program runs when it is given no options.
    const Study& defaults() const { return defaults_; }

    // For the library's own use.
    const std::vector<detail::ParameterInfo>& parameters() const { return parameters_; }
    /// Finds a parameter by name, ignoring letter case, hyphens in place of underscores, and any index in brackets.
    /// Throws StudyError if there is none.
    const detail::ParameterInfo& parameter(std::string_view name) const;
    /// Finds a parameter from "NAME", or one item of a list from "NAME[2]".
    detail::Setting setting(std::string_view name) const;
    /// Like `setting`, but "NAME[*]" or the bare name of a list gives each item that the list has in `scenario`.
    std::vector<detail::Setting> settings(std::string_view name, const Scenario& scenario) const;
    /// A function that returns the text of the first rule that a scenario breaks, or null if it breaks none. The
    /// scenario must have a value for every parameter. The function is empty if the model has no rules.
    using RuleCheck = std::function<const std::string*(const Scenario&)>;
    RuleCheck rule_check() const;
    /// Whether the model's default study gives this parameter a value in every scenario.
    bool defaults_set(const detail::ParameterInfo& declared) const;
    /// Throws StudyError if two parameters have one name, or a default is not allowed.
    void check() const;
    /// Lets the supervisor decide where this model's runs are made, and watch them.
    void supervise(detail::Supervisor& supervisor) { supervisor_ = &supervisor; }
    detail::Supervisor* supervisor() const { return supervisor_; }
    /// How many studies of this model have passed the check that a repeated run gives the same results.
    std::atomic<std::uint64_t>& studies_passed() const { return *studies_passed_; }

private:
    friend class detail::Plan;

    void learn_defaults();
    /// The scenario with a checked value for every parameter, under its declared name.
    Scenario complete(const Scenario& scenario) const;
    /// The model function bound to the values of a scenario from `complete`. Any files among them are read here.
    std::function<void(Simulation&)> bind(const Scenario& scenario) const;

    std::string name_;
    std::string about_;
    std::vector<detail::ParameterInfo> parameters_;
    std::vector<detail::ParameterRule> rules_;
    Study defaults_;
    std::function<std::shared_ptr<void>()> make_parameters_;
    std::function<void(Simulation&, const void*)> call_;
    detail::Supervisor* supervisor_ = nullptr;
    std::shared_ptr<std::atomic<std::uint64_t>> studies_passed_ = std::make_shared<std::atomic<std::uint64_t>>();
    /// The error is kept for `check` to throw, since a model is usually made where nothing would catch an exception.
    std::string problem_with_defaults_;
};

}  // namespace pucksim
