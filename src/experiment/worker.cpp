#include "worker.hpp"

#include <boost/core/demangle.hpp>

#include <pucksim/kernel/view.hpp>
#include <pucksim/platform/exceptions.hpp>

#include "../model/recorder.hpp"

namespace pucksim::detail {
namespace {

thread_local int runs_on_this_thread = 0;

PieceWriter::Send sender_of_pieces(const Task& task, const TakePiece& send) {
    return [&send, tag = PieceTag{task, 1}, message = Delivery{.is_piece = true}](std::string_view piece) mutable {
        message.extra.clear();
        pack(message.extra, tag);
        message.extra += piece;
        send(message);
        tag.is_first = 0;
    };
}

}  // namespace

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

Delivery Worker::run(const Order& order, const TakePiece& send) {
    const Task& task = order.task;
    const RunOptions& hooks = worker_options_.hooks;
    Delivery delivery{order.ticket, {task.replication}};
    Replication& replication = delivery.replication;
    ++runs_on_this_thread;
    try {
        SimulationOptions settings = plan_.options_of(task);
        settings.stacks = &stacks_;
        Simulation simulation{settings};
        detail::keep_result(simulation);
        if (clock_ != nullptr) clock_->store(SimulationView{simulation}.clock(), std::memory_order_relaxed);
        std::optional<Recorder> recorder;
        if (order.records != Order::Records::none)
            recorder.emplace(simulation, order.records == Order::Records::with_stays, sender_of_pieces(task, send));
        {
            const std::shared_ptr<void> attachment = hooks.attach ? hooks.attach(simulation) : nullptr;
            worker_options_.routine ? worker_options_.routine(task, simulation, delivery.extra)
                                    : plan_.functions[task.scenario](simulation);
        }
        const Result& result = result_of_model(simulation);
        if (recorder) recorder->flush();
        if (hooks.on_result) hooks.on_result(result);
        collector_.collect(result, replication);
        replication.fingerprint = result.fingerprint;
    } catch (const std::exception& error) {
        replication.error = cause_of(error);
    } catch (...) {
        replication.error = "an exception of type " + boost::core::demangle(type_of_caught_exception()->name());
    }
    --runs_on_this_thread;
    if (clock_ != nullptr) clock_->store(nullptr, std::memory_order_relaxed);
    return delivery;
}

}  // namespace pucksim::detail
