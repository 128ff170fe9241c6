// `using namespace pucksim;` makes no POSIX name ambiguous.

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <tuple>

#include <pucksim/app.hpp>

using namespace pucksim;

// Unlike a call, deduction refuses a name that has become overloaded.
[[maybe_unused]] const auto posix_functions = std::make_tuple(clock, pause, random, gamma, fork, wait, sleep, time);

void model(Simulation& sim) {
    Facility joe{sim, "Joe"};
    const Random gap{sim, "gap", Exponential{.mean = 2}};
    const Source customers{sim, "customer", gap, [&] {
                               const auto chair = joe.seize();
                               wait_for(gamma(3.0) + static_cast<double>(random() + clock() + time(nullptr)));
                               if (fork() == 0) pause();
                               sleep(1);
                               wait(nullptr);
                           }};
    sim.run();
}
