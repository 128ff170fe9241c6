#include "runner.hpp"

#include <pucksim/platform/process.hpp>

#include "repeats.hpp"

namespace pucksim::detail {

Runner::Runner(const Plan& plan, const WorkerOptions& worker_options, std::string* extra)
    : plan_(plan), worker_options_(worker_options), options_(worker_options.hooks), extra_(extra) {
    if (options_.cluster != nullptr) ranks_ = options_.cluster->open(plan);
}

std::vector<Finished> Runner::announce_scenarios() {
    if (dispatcher_) dispatcher_->revise();
    if (plan_.changes)
        for (WorkerGroup* rank : ranks_) rank->revise(plan_);
    if (options_.store == nullptr) return {};
    return std::exchange(has_opened_store_, true) ? options_.store->revise(plan_)
                                                  : options_.store->open(plan_, options_);
}

void Runner::expect(std::uint64_t runs) {
    if (!dispatcher_) {
        WorkerOptions worker_options = worker_options_;
        if (runs > 1 && plan_.model.supervisor() != nullptr) worker_options.one_worker = check_before_study(plan_);
        dispatcher_.emplace(plan_, worker_options, ranks_);
        started_ = std::chrono::steady_clock::now();
        processor_time_before_ = processor_time();
    }
    dispatcher_->expect(runs);
}

void Runner::run(std::span<const Task> tasks, const std::function<void(std::size_t, Replication&)>& keep) {
    std::vector<Finished> runs;
    dispatcher_->run(tasks, [&](std::span<Delivery> deliveries) {
        runs.clear();
        for (Delivery& delivery : deliveries) {
            runs.push_back({tasks[delivery.ticket].scenario, std::move(delivery.replication)});
            if (extra_ != nullptr) *extra_ += delivery.extra;
        }
        if (options_.store != nullptr) options_.store->save(runs);
        for (std::size_t i = 0; i < runs.size(); ++i) keep(deliveries[i].ticket, runs[i].replication);
        if (options_.progress) options_.progress(dispatcher_->done(), dispatcher_->due());
    });
    if (options_.store != nullptr) options_.store->finish();
}

void Runner::close(const StudyResult& result) {
    const std::uint64_t made = dispatcher_ ? dispatcher_->done() : 0;
    const Seconds took = std::chrono::steady_clock::now() - started_;
    Seconds work = took * std::min(made, made > 0 ? dispatcher_->workers() : 0);
    dispatcher_.reset();
    // On a busy machine the wall clock overstates the cost of the runs.
    if (ranks_.empty()) work = std::min(work, processor_time() - processor_time_before_);
    try {
        if (made > 0) check_repeats(plan_, options_, result, {made, took, work});
    } catch (const NotRepeatable&) {
        if (options_.store != nullptr) options_.store->mark_not_repeatable();
        throw;
    }
}

}  // namespace pucksim::detail
