#include "worker.hpp"

#include <cxxabi.h>
#include <boost/core/demangle.hpp>

#include <pucksim/kernel/view.hpp>

namespace pucksim::detail {
namespace {

thread_local int runs_on_this_thread = 0;

}  // namespace

void MetricCollector::add(std::string_view element, std::string_view metric, double value, bool is_output) {
    const std::size_t index = values_.size();
    values_.push_back(value + 0.0);  // No -0, which a store could not keep.
    if (!fresh_) {
        if (known_ && index < known_->size()) {
            const std::string& name = (*known_)[index].name;
            const std::size_t dot = element.empty() ? 0 : 1;
            if (name.size() == element.size() + dot + metric.size() && name.starts_with(element) &&
                name.ends_with(metric) && (dot == 0 || name[element.size()] == '.') &&
                (*known_)[index].is_output == is_output)
                return;
        }
        fresh_ = std::make_shared<std::vector<MetricName>>();
        if (known_) fresh_->assign(known_->data(), known_->data() + index);
    }
    fresh_->push_back({std::string{element}.append(element.empty() ? "" : ".").append(metric), is_output});
}

void MetricCollector::add_elements(const std::vector<Summary>& elements) {
    for (const Summary& element : elements)
        for (const Metric& metric : element.metrics)
            if (metric.role != Metric::Role::identity) add(element.name, metric.name, metric.value, false);
}

void MetricCollector::finish(Replication& replication) {
    if (!fresh_ && (!known_ || known_->size() != values_.size())) {
        fresh_ = std::make_shared<std::vector<MetricName>>();
        if (known_) fresh_->assign(known_->data(), known_->data() + values_.size());
    }
    if (fresh_) known_ = *all_.insert(std::exchange(fresh_, nullptr)).first;
    replication.values = values_;
    replication.metrics = known_;
    values_.clear();
}

const char* cause_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return "there is not enough memory. Use fewer jobs, a smaller model or shards, or raise the limit (ulimit -v)";
    return *error.what() != '\0' ? error.what() : "an exception with no message";
}

const Result& result_of_model(Simulation& simulation) {
    Result* result = detail::kept_result(simulation);
    if (result == nullptr) throw StudyError("the model function returned without a finished run. It must call run()");
    result->outputs = simulation.outputs();
    return *result;
}

bool Worker::is_at_work() { return runs_on_this_thread > 0; }

Delivery Worker::run(const Order& order) {
    const Task& task = order.task;
    const RunOptions& hooks = assignment_.hooks;
    Delivery delivery{order.ticket, {task.replication}};
    Replication& replication = delivery.replication;
    ++runs_on_this_thread;
    try {
        SimulationOptions settings = plan_.options_of(task);
        settings.stacks = &stacks_;
        Simulation simulation{settings};
        detail::keep_result(simulation);
        if (clock_ != nullptr) clock_->store(SimulationView{simulation}.clock(), std::memory_order_relaxed);
        {
            const std::shared_ptr<void> attachment = hooks.attach ? hooks.attach(simulation) : nullptr;
            assignment_.routine ? assignment_.routine(task, simulation, delivery.extra)
                                : plan_.functions[task.scenario](simulation);
        }
        const Result& result = result_of_model(simulation);
        if (hooks.on_result) hooks.on_result(result);

        for (const Result::Output& output : result.outputs) collector_.add_output(output.name, output.value);
        for (const Result::Output& own : {Result::Output{"end_time", result.end_time},
                                          Result::Output{"deadlock", result.deadlock.empty() ? 0.0 : 1.0}})
            if (std::none_of(result.outputs.begin(), result.outputs.end(),
                             [&](const Result::Output& output) { return output.name == own.name; }))
                collector_.add_run(own.name, own.value);
        collector_.add_elements(result.elements);
        collector_.finish(replication);
        replication.fingerprint = result.fingerprint;
    } catch (const std::exception& error) {
        replication.error = cause_of(error);
    } catch (...) {
        replication.error =
            "an exception of type " + boost::core::demangle(abi::__cxa_current_exception_type()->name());
    }
    --runs_on_this_thread;
    if (clock_ != nullptr) clock_->store(nullptr, std::memory_order_relaxed);
    if (replication.failed()) collector_ = {};
    return delivery;
}

}  // namespace pucksim::detail
