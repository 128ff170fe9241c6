"""Each sample against its published figures, or against its output as worked out from the scheduler's rules."""
import random
import statistics
from fractions import Fraction

from programs import DATA, SOURCE, ProgramTest, rows


def trucks_reference(fleet, sand, distance, loaders):
    """The system in exact fractions, without events: trucks take the loaders in order of (arrival, number)."""
    arrivals, free, finish = {number: Fraction(0) for number in fleet}, [Fraction(0)] * loaders, 0
    while sand > 0:
        number = min(arrivals, key=lambda n: (arrivals[n], n))
        tonnes, speed, load, unload = fleet[number]
        loaded = max(arrivals[number], min(free)) + load
        free[free.index(min(free))] = loaded
        drive = Fraction(60 * distance, speed)
        sand -= tonnes
        finish = max(finish, loaded + drive + unload)
        arrivals[number] = loaded + 2 * drive + unload
    return finish


class Trucks(ProgramTest):
    def test_the_finishing_times(self):
        for fleet, loaders, finish in [("one", 1, 18540), ("two", 2, 9240), ("three", 1, 6310), ("ties", 1, 4212)]:
            results = self.results("trucks", "--fleet", DATA / f"fleet_{fleet}.csv", "--loaders", loaders)
            self.assertEqual(results["finish_minutes"], finish)
        self.assertEqual(self.results("trucks")["finish_minutes"], 6310)

    def test_the_calendar(self):
        lines = self.out("trucks", "--calendar").splitlines()
        self.assertEqual([line for line in lines if line.endswith(" loads")][:4],
                         ["0:00 1 loads", "1:00 2 loads", "2:00 3 loads", "4:00 1 loads"])
        self.assertIn("2:40 2 unloads", lines)

    def test_random_fleets_full_of_ties(self):
        choose = random.Random(1).choice
        for _ in range(60):
            fleet = {number: (choose([10, 15, 20]), choose([40, 60, 70, 90]), choose([20, 40, 60]), choose([6, 12, 20]))
                     for number in range(choose([2, 3, 5]), 0, -1)}
            loaders = choose([1, 2, 3])
            self.write("fleet.csv", "truck,tonnes,km_per_hour,load_minutes,unload_minutes\n" +
                       "".join(",".join(map(str, [number, *truck])) + "\n" for number, truck in fleet.items()))
            results = self.results("trucks", "--fleet", "fleet.csv", "--loaders", loaders)
            self.assertEqual(results["finish_minutes"], float(trucks_reference(fleet, 1000, 60, loaders)), fleet)

    def test_a_bad_fleet_names_its_cell(self):
        self.write("fleet.csv", "truck;tonnes;km per hour;load minutes;unload minutes\n1;10;0;60;6\n")
        self.assertIn('fleet.csv, row 2, column "km per hour": "0" must be above 0',
                      self.refusal("trucks", "--fleet", "fleet.csv"))


class PublishedRuns(ProgramTest):
    def test_the_barbershop_prints_what_gpssh_did(self):
        lines = [line.split() for line in self.out("barbershop", "--gpss-stream", 1).splitlines()]
        self.assertIn("SALOON 2 0.942 101 0 16.600 16.600 1".split(), lines)
        self.assertIn("WAITJOE 1 0.062 101 60 59.4 1.101 2.712 1".split(), lines)
        self.assertAlmostEqual(self.results("barbershop", "--gpss-stream", 1)["end_time"], 1780.6667, 4)

    def test_the_job_shop_gives_laws_figures(self):
        results = self.results("job_shop", "--law-seeds")
        published = {"overall_delay": 14.597, "type_1_delay": 17.792, "type_2_delay": 9.043, "type_3_delay": 23.691}
        for station, (queue, use) in enumerate(zip([9.497, 28.321, 0.699, 18.167, 1.909],
                                                   [0.953, 0.989, 0.721, 0.969, 0.801]), 1):
            published |= {f"station {station}.mean_queue": queue, f"station {station}.utilisation": use}
        self.assertEqual({name: round(results[name], 3) for name in published}, published)

    def test_the_department_store(self):
        results = self.results("department_store", "--departments", DATA / "store_departments.csv", "--customers",
                               DATA / "store_customers.csv", "--lift-capacity", 3, "--board", 0.121,
                               "--alight", 0.0702, "--travel", 0.2842)
        self.assertEqual((results["last_departure"], results["renegings"]), (101.4482, 5))

    def test_the_department_store_refuses_a_table_with_no_rows(self):
        for table, header in [("departments", "department,floor,service_minutes"),
                              ("customers", "arrival_minute,patience_minutes,departments")]:
            path = self.write("empty.csv", header + "\n")
            self.assertIn(f"empty.csv: has no {table}", self.refusal("department_store", f"--{table}", path))

    def test_the_call_centre_agrees_with_ssj(self):
        days = 500
        table = rows(self.out("call_centre", "--replications", days, "--csv", "-"))
        for metric, mean, deviation, rounding in [("calls", 1660.4, 93.6, 0.05), ("wait_seconds", 4.713, 1.997, 5e-4),
                                                  ("within_20s", 0.925, 0.040, 5e-4), ("lost", 0.020, 0.0067, 5e-4)]:
            values = [float(row["value"]) for row in table if row["metric"] == metric]
            self.assertAlmostEqual(statistics.mean(values), mean, delta=3.5 * deviation / days ** 0.5 + rounding)
            self.assertAlmostEqual(statistics.stdev(values) / deviation, 1, delta=0.15)
        self.assertEqual(self.out("call_centre", "--replications", 2, "--periods", DATA / "call_centre_periods.csv"),
                         self.out("call_centre", "--replications", 2))


class Theory(ProgramTest):
    def test_one_machine_is_up_for_its_share_of_each_cycle(self):
        # 300 minutes of work at 6 parts an hour, then 30 of repair, in which the other jobs stand still.
        results = self.results("machine_shop", "--machines", 1, "--until", "2000d")
        self.assertAlmostEqual(results["machines_broken"], 30 / 330, delta=0.003)
        self.assertAlmostEqual(results["parts_per_hour"], 6 * 300 / 330, delta=0.03)
        self.assertAlmostEqual(results["other_jobs_per_hour"], 2 * (1 - results["machines_broken"]), delta=1e-3)

    def test_the_salons_options(self):
        self.assertEqual(self.results("salon")["end_time"], 480)
        day = self.results("salon", "--closing-time", "--lunch-break")
        self.assertGreaterEqual(day["end_time"], 480)
        self.assertEqual((day["JOE.entries"], day["HAIRDRS.entries"]), (day["man.arrivals"], day["woman.arrivals"]))
        self.assertEqual((day["CHAIRS.unavailable_time"], day["CHAIRS.contents"]), (30, 0))
        table = rows(self.out("salon", "--sweep", "women-first=no,yes", "--replications", 300, "--csv", "-"))
        women = [sum(float(row["value"]) for row in table if row["metric"] == "HAIRDRS.entries" and
                     row["scenario"] == f"women-first={first}") for first in ("false", "true")]
        self.assertLess(*women)
        for title in ("FACILITY", "STORAGE", "QUEUE"):
            self.assertIn("\n" + title, self.out("salon"))


class Ordering(ProgramTest):
    def check(self, name, *lines):
        self.assertEqual([line.strip() for line in self.out(name).splitlines()], list(lines))

    def test_harbour(self):
        self.check("harbour", "08:00 Aurora arrives", "08:00 Aurora is towed in", "08:15 Boreas arrives",
                   "08:45 Boreas is towed in", "10:00 Calypso arrives", "11:00 Dione arrives", "12:45 Aurora sails",
                   "12:45 Calypso is towed in", "17:00 Dione gives up", "18:30 Boreas sails", "18:30 Calypso sails")

    def test_ice_cream(self):
        self.check("ice_cream", "5 vanilla is on sale", "5 Ada gets vanilla", "5 Cleo gets vanilla",
                   "10 chocolate is on sale", "10 Ben gets chocolate", "10 Eve gets chocolate",
                   "15 vanilla is on sale", "15 Dev gets vanilla")

    def test_job_tickets(self):
        self.check("job_tickets", "0 door is painted red", "5 bench is painted red", "8 fence is painted green",
                   "14 gate is painted blue", "18 shed is painted blue")

    def test_two_pucks(self):
        self.check("two_pucks", "0 Ada is served (grumbles: 0)", "4 Ben grumbles", "7 Ben leaves: out of patience",
                   "8 Cleo grumbles", "10 Cleo is served (grumbles: 1)")

    def test_shift_controller(self):
        self.check("shift_controller", "0 job 1 starts", "5 job 2 starts",
                   "10 the machine is switched off, and 2 jobs wait", "24 the machine is switched on",
                   "24 job 3 starts", "29 job 4 starts")

    def test_tool_rules(self):
        found = {(row["scenario"], row["metric"]): row["value"] for row in rows(self.out("tool_rules", "--csv", "-"))}
        for tools, served in [(["Arena", "Simio"], "15 10 20 25 1"), (["ExtendSim"], "15 10 25 10 0"),
                              (["ProModel"], "10 15 20 25 0"), (["SLX", "GPSS/H", "AutoMod"], "10 15 25 10 0")]:
            for tool in tools:
                metrics = ["releaser", "waiter", "needs_two", "needs_one", "free_at_11"]
                self.assertEqual([found[f"tool={tool}", metric] for metric in metrics], served.split(), tool)


class Every(ProgramTest):
    def test_every_sample_runs_on_its_defaults_and_writes_only_csv(self):
        for source in sorted((SOURCE / "samples").glob("*.cpp")):
            if "run_program" not in source.read_text():
                continue
            self.assertNotEqual(self.out(source.stem, "--replications", 1), "")
            table = rows(self.out(source.stem, "--replications", 1, "--csv", "-"))
            self.assertEqual({tuple(row) for row in table}, {("scenario", "replication", "metric", "value")})
            self.assertEqual({row["replication"] for row in table}, {"1"})
