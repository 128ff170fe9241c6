#pragma once

#include <pucksim/pucksim.hpp>

namespace pucksim::test {

struct Service {
    int servers = 1;
    double load = 0.5;
    bool fails = false;
    std::string note = "none";
};

/// M/M/c with a mean service of 1.
inline void station(Simulation& sim, const Service& parameters) {
    Resource servers{sim, "servers", parameters.servers};
    const Random service{sim, "service", Exponential{.mean = 1}};
    const auto customer = [&] {
        const double length = service();
        auto server = servers.seize();
        wait_for(length);
    };
    const Source customers{sim, "customer", Exponential{.mean = 1 / parameters.load}, customer};
    if (parameters.fails && sim.options().replication % 3 == 0) throw std::runtime_error("planted");
    sim.run();
}

inline Model station_model() {
    return {"station",
            "",
            station,
            {{"servers", &Service::servers, "", between(1, 8)},
             {"load", &Service::load, "", above(0)},
             {"fails", &Service::fails, ""},
             {"note", &Service::note, ""}}};
}

struct Noise {
    double mean = 0;
    double own_noise = 0;
};

/// One output: `mean`, plus a standard normal that all scenarios share, plus one of the scenario's own.
inline void noise(Simulation& sim, const Noise& parameters) {
    const Normal standard{.mean = 0, .deviation = 1};
    const double own = Stream{sim, "own " + std::to_string(parameters.mean)}(standard);
    sim.output("x", parameters.mean + Stream{sim, "common"}(standard) + parameters.own_noise * own);
    sim.run();
}

inline Model noise_model() {
    return {"noise", "", noise, {{"mean", &Noise::mean, ""}, {"own-noise", &Noise::own_noise, ""}}};
}

}  // namespace pucksim::test
