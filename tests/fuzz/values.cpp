// Sweeps, precisions, durations and the values of parameters.

#include <pucksim/experiment/study.hpp>

#include "target.hpp"

using namespace pucksim;

namespace {

struct Fields {
    bool flag = false;
    std::int8_t tiny = 0;
    std::int64_t whole = 0;
    std::uint64_t count = 0;
    float single = 0;
    double real = 0;
};

void try_value(const Value& value) {
    static const std::vector<Parameter<Fields>> parameters{
        {"flag", &Fields::flag, ""},
        {"tiny", &Fields::tiny, ""},
        {"whole", &Fields::whole, ""},
        {"count", &Fields::count, ""},
        {"single", &Fields::single, ""},
        {"real", &Fields::real, "", above(0)},
        {"choice", &Fields::whole, "", {{"one", 1}, {"two words", 2}}}};
    for (const Parameter<Fields>& parameter : parameters) {
        allowing<StudyError>([&] {
            const Value checked = parameter.info.checked(value);
            require(parameter.info.checked(checked) == checked);
            Fields fields;
            parameter.info.assign(&fields, checked.text);
        });
    }
}

void try_values(const std::string& text) {
    try_value(text);
    allowing<StudyError>([&] { try_value(parse_sweep(text).values.back()); });
    allowing<StudyError>([&] { require(detail::parse_precision(text).half_width >= 0); });
    for (const std::chrono::nanoseconds unit : {0ns, 1ns, std::chrono::nanoseconds{1min}})
        allowing<StudyError>([&] { require(detail::parse_time(text, unit) >= 0); });
}

}  // namespace

FUZZ_TARGET(try_values)
