// The input is two traces, with a | between them.

#include <sstream>

#include <pucksim/debug/trace.hpp>

#include "target.hpp"

using namespace pucksim;

namespace {

bool differ(const std::string& a, const std::string& b) {
    std::istringstream ours{a};
    std::istringstream theirs{b};
    return first_difference(ours, theirs).has_value();
}

std::string header_of(TraceFormat format) {
    Simulation sim;
    std::ostringstream out;
    const Trace trace{sim, out, {.format = format}};
    return out.str();
}

void try_traces(const std::string& text) {
    static const std::string headers[]{"", header_of(TraceFormat::text), header_of(TraceFormat::csv),
                                       header_of(TraceFormat::json)};
    for (const std::string& header : headers) {
        const std::string first = header + text.substr(0, text.find('|'));
        const std::string second = header + text.substr(text.find('|') + 1);
        allowing<std::runtime_error>(
            [&] { require(!differ(first, first) && differ(first, second) == differ(second, first)); });
    }
}

}  // namespace

FUZZ_TARGET(try_traces)
