#pragma once

// Everything in pucksim::core and pucksim::app.

#include <pucksim/app/cluster.hpp>
#include <pucksim/app/files.hpp>
#include <pucksim/app/program.hpp>
#include <pucksim/app/store.hpp>
#include <pucksim/debug/debugger.hpp>
#include <pucksim/debug/profiler.hpp>
#include <pucksim/debug/trace.hpp>
#include <pucksim/fit/arrivals.hpp>
#include <pucksim/fit/fit.hpp>
#include <pucksim/html/page.hpp>
#include <pucksim/input/table.hpp>
#include <pucksim/pucksim.hpp>
#include <pucksim/search/findings.hpp>
