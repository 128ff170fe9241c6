#pragma once

#include <string_view>

namespace pucksim::detail {

/// Describes a trace format: its first line, and the texts that precede the event's number and the source line. The
/// source line comes last in every format.
struct TraceLayout {
    std::string_view first_line;
    std::string_view before_event;
    std::string_view before_site;
};

/// In the order of TraceFormat.
inline constexpr TraceLayout trace_layouts[] = {
    {"   event          time  puck              what  @ line", "", "  @ "},
    {"event,time,puck,id,what,element,amount,detail,site", "", ","},
    {R"({"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"pucksim"}})", R"("args":{"event":)",
     R"(,"site":)"},
};

}  // namespace pucksim::detail
