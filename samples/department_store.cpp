// Customers visit departments on several floors, by lift. After T. Holan's lecture notes on discrete simulation.

#include <algorithm>
#include <deque>
#include <map>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Department {
    int floor;
    double service_minutes;
};

struct Customer {
    double arrival;
    double patience;
    std::vector<int> departments;
};

struct Shop {
    std::map<int, Department> departments{{1, {0, 3}}, {2, {1, 4.5}}, {3, {2, 2.5}}, {4, {2, 5}}};
    std::vector<Customer> customers{{0, 5, {2, 3}},    {0.5, 2, {2, 1, 4}}, {1, 6, {4, 3}},      {1.5, 3, {1, 2}},
                                    {4, 4, {3, 4, 1}}, {6, 8, {2}},         {6.2, 1, {4, 2, 3}}, {9, 5, {1, 3}}};
    int lift_capacity = 3;
    double board = 0.1;
    double alight = 0.1;
    double travel = 0.25;
};

class Lift {
public:
    Lift(Simulation& sim, const Shop& shop) : shop_(shop), waiting_(sim, "lift queue"), moving_(sim, "lift in use") {
        sim.spawn("lift", &Lift::work, this);
    }

    void carry(int from, int to) {
        if (from == to) return;
        calls_.emplace(Button{from, to > from ? up : down}, Trip{this_puck(), to, waiting_.join()});
        suspend();
    }
    double mean_wait() const { return waiting_.mean_time(); }
    double utilisation() const { return moving_.mean(); }

private:
    static constexpr int up = 1;
    static constexpr int down = -1;
    using Button = std::pair<int, int>;  // A floor and a direction.
    struct Trip {
        Puck rider;
        int to;
        Queue::Ticket waiting;
    };

    bool is_called(int direction) const {
        const int farthest = (direction == up ? *calls_.rbegin() : *calls_.begin()).first.first;
        return calls_.contains({floor_, direction}) || (farthest - floor_) * direction > 0;
    }

    void work() {
        for (int direction = up;;) {
            if (const auto out = riders_.lower_bound(floor_); out != riders_.end() && out->first == floor_) {
                wait_for(shop_.alight);
                out->second.reactivate();
                riders_.erase(out);
                continue;
            }
            if (riders_.empty() && calls_.empty()) {
                moving_.set(0);
                wait_until([&] { return waiting_.contents() > 0; });
                moving_.set(1);
                direction = up;
            }
            if (riders_.empty() && !is_called(direction)) direction = -direction;

            const Button here{floor_, direction};
            const auto in = calls_.lower_bound(here);
            if (in != calls_.end() && in->first == here && std::ssize(riders_) < shop_.lift_capacity) {
                riders_.emplace(in->second.to, in->second.rider);
                calls_.erase(in);
                wait_for(shop_.board);
            } else {
                wait_for(shop_.travel);
                floor_ += direction;
            }
        }
    }

    const Shop& shop_;
    Queue waiting_;
    Level moving_;
    // By button and by destination. Equal keys stay in order of arrival.
    std::multimap<Button, Trip> calls_;
    std::multimap<int, Puck> riders_;
    int floor_ = 0;
};

void department_store(Simulation& sim, const Shop& shop) {
    Lift lift{sim, shop};
    Queue at_counters{sim, "counter queues"};
    Counter renegings{sim, "queues left"};
    std::map<int, Facility> counters;
    for (const auto& [number, department] : shop.departments)
        counters.try_emplace(number, sim, fmt::format("department {}", number));
    Time last_departure;

    const auto shopping = [&](std::int64_t index) {
        const Customer& customer = shop.customers[static_cast<std::size_t>(index)];
        int floor = 0;
        for (std::deque<int> list{customer.departments.begin(), customer.departments.end()}; !list.empty();
             list.pop_front()) {
            const Department& department = shop.departments.at(list.front());
            lift.carry(std::exchange(floor, department.floor), department.floor);
            auto queuing = at_counters.join();
            const Hold counter =
                counters.at(list.front()).try_seize_for(list.size() > 1 ? Time{customer.patience} : Time::never());
            queuing.leave();
            if (counter) {
                wait_for(department.service_minutes);
            } else {
                ++renegings;
                list.push_back(list.front());
            }
        }
        lift.carry(floor, 0);
        last_departure = now();
    };
    ArrivalTimes arrivals;
    for (const Customer& customer : shop.customers) {
        arrivals.times.emplace_back(customer.arrival);
        for (const int number : customer.departments)
            if (!counters.contains(number))
                throw InputError(
                    fmt::format("the customer who comes at {} wants department {}, which is not among the departments",
                                customer.arrival, number));
    }
    const Source customers{sim, "customer", arrivals, shopping};
    sim.run();

    sim.output("last_departure", last_departure);
    sim.output("renegings", static_cast<double>(renegings.count()));
    sim.output("counter_wait", at_counters.mean_time());
    sim.output("lift_wait", lift.mean_wait());
    sim.output("lift_utilisation", lift.utilisation());
}

std::map<int, Department> read_departments(const std::string& path) {
    std::map<int, Department> departments;
    for (const auto& row : read_table(path, {"department", "floor", "service_minutes"})) {
        const Department department{row.integer("floor"), row.number("service_minutes")};
        if (department.floor < -1000 || department.floor > 1000) row.reject("floor", "must be from -1000 to 1000");
        if (department.service_minutes < 0) row.reject("service_minutes", "cannot be negative");
        if (!departments.emplace(row.integer("department"), department).second)
            row.reject("department", "is the number of another");
    }
    if (departments.empty()) throw InputError(path + ": has no departments");
    return departments;
}

std::vector<Customer> read_customers(const std::string& path) {
    std::vector<Customer> customers;
    for (const auto& row : read_table(path, {"arrival_minute", "patience_minutes", "departments"})) {
        customers.push_back(
            {row.number("arrival_minute"), row.number("patience_minutes"), row.integers("departments")});
        if (customers.back().arrival < 0) row.reject("arrival_minute", "cannot be negative");
        if (customers.back().patience <= 0) row.reject("patience_minutes", "must be above 0");
    }
    if (customers.empty()) throw InputError(path + ": has no customers");
    std::stable_sort(customers.begin(), customers.end(),
                     [](const Customer& a, const Customer& b) { return a.arrival < b.arrival; });
    return customers;
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{
        "department_store",
        "Impatient customers visit departments by lift.",
        department_store,
        {{"departments", &Shop::departments, "A table of department, floor and service_minutes", read_departments},
         {"customers", &Shop::customers, "A table of arrival_minute, patience_minutes and departments", read_customers},
         {"lift-capacity", &Shop::lift_capacity, "Riders", at_least(1)},
         {"board", &Shop::board, "Minutes to get in", at_least(0)},
         {"alight", &Shop::alight, "Minutes to get out", at_least(0)},
         {"travel", &Shop::travel, "Minutes from one floor to the next", at_least(0)}},
        {.unit = 1min}};
    return run_program(model, argc, argv);
}
