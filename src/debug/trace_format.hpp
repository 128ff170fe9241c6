#pragma once

#include <string_view>

namespace pucksim::detail {

/// How each format begins, and what stands before the event, and before the source line, which is last in all of them.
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
