#pragma once

// Everything in pucksim::core.

#include <pucksim/experiment/diagnostics.hpp>
#include <pucksim/experiment/run.hpp>
#include <pucksim/flow/combiner.hpp>
#include <pucksim/flow/conveyor.hpp>
#include <pucksim/flow/fleet.hpp>
#include <pucksim/flow/rate_level.hpp>
#include <pucksim/flow/router.hpp>
#include <pucksim/flow/station.hpp>
#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/description.hpp>
#include <pucksim/kernel/puck_set.hpp>
#include <pucksim/kernel/reminder.hpp>
#include <pucksim/kernel/scope.hpp>
#include <pucksim/kernel/simulation.hpp>
#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/kernel/view.hpp>
#include <pucksim/model/breakdowns.hpp>
#include <pucksim/model/buffer.hpp>
#include <pucksim/model/keyed_buffer.hpp>
#include <pucksim/model/measures.hpp>
#include <pucksim/model/order_list.hpp>
#include <pucksim/model/queue.hpp>
#include <pucksim/model/random.hpp>
#include <pucksim/model/rendezvous.hpp>
#include <pucksim/model/resource.hpp>
#include <pucksim/model/seize_several.hpp>
#include <pucksim/model/signal.hpp>
#include <pucksim/model/source.hpp>
#include <pucksim/model/storage.hpp>
#include <pucksim/observe/log.hpp>
#include <pucksim/report/csv.hpp>
#include <pucksim/report/study_text.hpp>
#include <pucksim/report/text.hpp>
