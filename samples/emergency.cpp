// From a log of visits to the breaches of a four-hour target. The model is in emergency.hpp.

#include "emergency.hpp"

int main(int argc, char** argv) {
    using namespace hospital;
    return run_program(emergency_model("emergency", {.replications = 20, .unit = 1min}), argc, argv);
}
