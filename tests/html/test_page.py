"""The results on the page that --html writes, in a browser."""
import json
import math
import re
import statistics
from collections import defaultdict

from browser import Browser
from programs import SOURCE, ProgramTest, rows

SWEEP = ("--sweep", "extra-agents=-1..1", "--replications", 3, "--until", 7200)
STUDENT_2 = 4.302652729911275  # For 95% and two degrees of freedom.


class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, name, *words, tab="results", width=1280, scheme="light", **options):
        """Opens a program's page. Returns the values of its CSV, by scenario and metric."""
        self.done = self.call(name, *words, "--html", "page.html", "--csv", "values.csv", **options)
        self.check_quiet()
        self.page = self.folder / "page.html"
        self.browser.open(self.page, width, scheme)
        self.data = json.loads(self.browser.text("#data"))
        self.browser.click(f"#show-{tab}")
        values = defaultdict(list)
        for row in rows((self.folder / "values.csv").read_text()):
            values[row["scenario"], row["metric"]].append(float(row["value"] or "nan"))
        return values

    def check_quiet(self):
        if hasattr(self, "page"):
            self.assertEqual(self.browser.complaints(), [])
            self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def tearDown(self):
        self.check_quiet()

    def cells(self, table):
        """Numbers are exact, as in their tooltips."""
        return self.browser.each(f"#{table} tbody tr", "[...e.cells].map(cell => cell.title || cell.textContent)")

    def click_first_lane(self, x=0.5):
        self.browser.click("#lanes canvas", x, y=35 / self.browser.each("#lanes canvas", "e.clientHeight")[0])

    def assert_close(self, shown, expected):
        self.assertTrue(math.isclose(float(shown), expected, rel_tol=1e-9, abs_tol=1e-9)
                        or math.isnan(float(shown)) and math.isnan(expected), f"{shown} is not {expected}")


def mean(values):
    defined = [value for value in values if not math.isnan(value)]
    return statistics.fmean(defined) if defined else math.nan


class Results(PageTest):
    def test_one_run_has_exactly_the_values_of_the_csv(self):
        values = self.show("trucks")
        self.assertEqual({(row[0], row[1]): repr(float(row[2])) for row in self.cells("figures")},
                         {key: repr(value) for key, (value,) in values.items()})
        self.assertEqual(self.browser.text(".tiles [data-metric=finish_minutes]"), "6,310")
        self.assertEqual(self.browser.each(".bottleneck h3"), ["loaders"])
        self.assertEqual(self.browser.text("#command"), "trucks --html page.html --csv values.csv")
        self.assertIn(["sand", "1000", "Tonnes in the pile"], self.cells("parameters"))
        self.assertIn("Permission is hereby granted", self.browser.text("footer"))
        self.assertNotIn(str(SOURCE), self.page.read_text())

    def test_a_bottleneck_is_named_only_if_it_is_clear(self):
        self.show("ward", "--cases", self.write("short.csv", "minutes\n5\n"))
        self.assertEqual(self.browser.each(".bottleneck h3"), [])
        self.assertRegex(self.browser.text("#results"), "No bottleneck is clear.* the queue is longer at sterile")
        # The clerk at the empty inbox is a longer line than the theatre's, but the theatre is busy 9 minutes in 10.
        self.show("ward", "--cases", self.write("long.csv", "minutes\n9\n"), "--trays", 9)
        self.assertEqual(self.browser.each(".bottleneck h3"), ["theatre"])

    def test_a_sweep_has_curves_intervals_and_paired_differences(self):
        values = self.show("call_centre", *SWEEP)
        figures = self.browser.each(".figure", "[e.dataset.scenario, e.dataset.metric, e.title]")
        self.assertGreater(len(figures), 3)
        for scenario, metric, shown, *_ in figures + self.cells("figures"):
            self.assert_close(shown, mean(values[scenario, metric]))

        self.browser.enter("#metric", "lost")
        lost = [values[f"extra-agents={extra}", "lost"] for extra in (-1, 0, 1)]
        differences = [b - a for a, b in zip(lost[0], lost[2])]
        last = self.cells("comparison")[2]
        self.assert_close(last[2], STUDENT_2 * statistics.stdev(lost[2]) / math.sqrt(3))
        self.assert_close(last[4], mean(differences))
        self.assert_close(last[5], STUDENT_2 * statistics.stdev(differences) / math.sqrt(3))
        curve = self.browser.each(".halves canvas", "Chart.getChart(e).data.datasets[0].data")[0]
        self.assertEqual([point["x"] for point in curve], [-1, 0, 1])
        self.assert_close(curve[1]["y"], mean(lost[1]))

        self.browser.enter("#scenario", "extra-agents=1")
        self.assertEqual(set(self.browser.each(".resource .figure", "e.dataset.scenario")), {"extra-agents=1"})

    def test_a_parameter_that_ends_like_the_swept_one_does_not_split_its_curve(self):
        self.show("showcase", "--sweep", "name=a-mean-gap=1,b", "--sweep", "mean-gap=1,2,3", "--until", 10)
        curves = self.browser.each(".halves canvas", "Chart.getChart(e).data.datasets.map(curve => curve.label)")[0]
        self.assertEqual(curves, ["name=a-mean-gap=1", "name=b"])

    def test_the_recording_agrees_with_the_csv(self):
        for program, words, names in (("showcase", ("--warmup", 10), ["press"]),
                                      ("salon", ("--lunch-break", "--seed", 3), ["JOE", "HAIRDRS", "CHAIRS"]),
                                      ("production_line", ("--replication", 1, "--until", 1000),
                                       ["saw", "old lathe", "baskets"]),
                                      ("call_centre", ("--replication", 2, "--until", 7200), ["agents"])):
            values = self.show(program, *words)
            for node in (node for node in self.data["replay"]["nodes"] if node["name"] in names):
                with self.subTest(node["name"]):
                    names.remove(node["name"])
                    line = node["history"]["lines"][0]
                    waits = line["waits"]
                    recorded = {"served": waits["count"], "max_wait": waits["max"],
                                "p95_wait": dict(waits["quantiles"])[95],
                                "still_waiting": node["history"]["stillWaiting"]["count"]}
                    if ("base", f"{node['name']}.in_use") in values:
                        number = self.data["replay"]["nodes"].index(node)
                        recorded["in_use"] = [row for row in self.data["replay"]["changes"] if row[0] == number][-1][4]
                    if "--warmup" not in words:
                        recorded["max_queue"] = max(line["length"]["peaks"])
                    for metric, value in recorded.items():
                        self.assert_close(value, values["base", f"{node['name']}.{metric}"][0])
            self.assertEqual(names, [])

    def test_each_line_of_a_sample_has_the_mean_and_the_peak_of_its_report(self):
        for program, words in (("department_store", ()), ("warehouse", ("--replication", 1, "--until", 2000)),
                               ("production_line", ("--replication", 1, "--until", 1000))):
            values = self.show(program, "--warmup", 0, *words)
            end = self.data["replay"]["endTime"]
            lines = [(node, line) for node in self.data["replay"]["nodes"] if node["history"]
                     for line in node["history"]["lines"] if any(line["length"]["peaks"])]
            self.assertTrue(lines)
            for node, line in lines:
                with self.subTest(program=program, element=node["name"], line=line["prefix"]):
                    metric = f"{node['name']}.{line['prefix']}%s_{'contents' if node['onlyCounts'] else 'queue'}"
                    width, means = line["length"]["width"], line["length"]["means"]
                    area = sum(value * min(width, end - i * width) for i, value in enumerate(means))
                    self.assertAlmostEqual(area / end, values["base", metric % "mean"][0], delta=0.0005)
                    self.assertEqual(max(line["length"]["peaks"]), values["base", metric % "max"][0])

    def test_any_element_with_shares_has_a_split_bar(self):
        self.show("showcase", "--warmup", 10)
        bars = dict(self.browser.each(".resource", "[e.querySelector('h3').textContent, "
                                                   "[...e.querySelectorAll('.split i')].map(i => i.title)]"))
        self.assertEqual(bars["oven"], ["baking 75.0%", "cooling 25.0%"])
        self.assertIn("broken 10.0%", bars["press"])
        self.assertEqual(self.data["replay"]["warmup"], 10)
        self.assertIn("foreman", self.browser.text("#waiting"))

    def test_tables_sort_and_download(self):
        self.show("trucks")
        for descending in (False, True):
            self.browser.click("#figures th:nth-child(3) button")
            means = [float(row[2]) for row in self.cells("figures")]
            defined = [value for value in means if not math.isnan(value)]
            self.assertEqual(means[:len(defined)], sorted(defined, reverse=descending))
        saved = rows(self.browser.download("#figures .download", self.folder))
        self.assertEqual([(row["Metric"], row["Mean"] or "NaN") for row in saved],
                         [(row[1], row[2]) for row in self.cells("figures")])

    def test_names_stay_text(self):
        name = "=1;@x</script><!--<img src=x onerror=alert(1)>\"'&amp;{{data}}é"
        values = self.show("showcase", "--name", name)
        self.assertIn(name, self.browser.each(".resource h3"))
        saved = rows(self.browser.download("#figures .download", self.folder))
        self.assertEqual([row["Metric"] for row in saved], [metric for _, metric in values])
        self.assertTrue(saved[0]["Metric"].startswith("'=1;'@x"))
        self.browser.click("#show-replay")
        self.browser.enter("#scrub", 50_000)
        self.assertIn(name, self.browser.each(".station title"))
        self.assertIn(name, self.browser.text("#variables"))
        self.assertEqual(self.browser.each("img, #masthead i"), [])

    def test_undefined_and_infinite_results(self):
        self.show("study")
        shown = dict(self.browser.each("#figures tbody tr", "[e.cells[1].textContent, e.cells[2].textContent]"))
        self.assertEqual((shown["undefined"], shown["note "]), ("–", "∞"))
        self.show("study", "--sweep", "mood=calm,hurried", "--replications", 2)
        self.browser.enter("#metric", "undefined")
        self.assertNotRegex(self.browser.text("#results"), "NaN|null")

    def test_a_run_with_no_events(self):
        self.show("showcase", "--empty", tab="replay")
        self.assertIn("No resource has figures", self.browser.text("#results"))
        self.assertIn("the whole run: 0 events", self.browser.text("#coverage"))
        self.browser.click("#step")
        self.assertEqual(self.browser.text("#clock"), "60 min")

    def test_a_narrow_dark_page_does_not_scroll_sideways(self):
        self.show("call_centre", *SWEEP, width=360, scheme="dark")
        for tab in ("replay", "results"):
            self.browser.click(f"#show-{tab}")
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360)


class Manager(PageTest):
    def curves(self, selector):
        self.browser.each(selector, "e.scrollIntoView()")
        self.browser.settle()
        return self.browser.each(selector, "Chart.getChart(e).data.datasets.map(({label, data, pointStyle, "
                                           "borderColor}) => ({label, data, pointStyle, borderColor}))")[0]

    def test_outputs_come_first_then_tables_and_histograms(self):
        values = self.show("surgery", "--replications", 3)
        stay = mean(values["base", "mean_stay"])
        self.assertRegex(self.browser.text("#results > div > :first-child"),
                         rf"^Mean stay{stay:.2f}".rstrip("0") + r" minutes ± \S+✓ Target of at most 60: met"
                         r"Doctors on duty2✗ Target of at least 3: missed$")
        curves = self.curves("section:has(#table-0) canvas")
        self.assertEqual([curve["label"] for curve in curves], ["major", "minor"])
        at_nine = values["base", "stays[09/minor].share_above"]
        self.assert_close(curves[1]["data"][9]["y"], mean(at_nine))
        self.assert_close(curves[1]["data"][9]["halfWidth"], STUDENT_2 * statistics.stdev(at_nine) / math.sqrt(3))
        saved = {row["Row"]: row for row in rows(self.browser.download("#table-0 .download", self.folder))}
        self.assert_close(saved["09/minor"]["mean"], mean(values["base", "stays[09/minor].mean"]))
        self.assertEqual(sum(float(row[3]) for row in self.cells("histograms")), sum(values["base", "stay.count"]))

        self.assertEqual(sorted(self.browser.each(".resource h3")), ["doctors", "rooms", "tap"])
        self.assertNotRegex(self.browser.text("#results"), "kettle|room 1")
        self.assertEqual(sorted(self.browser.each(".charted h3")), ["doctors", "rooms", "tap"])
        self.browser.click("#hidden-elements")
        self.assertLessEqual({"kettle", "room 1"}, set(self.browser.each(".resource h3")))

        self.curves(".resource:first-child .history > :first-child canvas")
        ticks = self.browser.value("Chart.getChart(document.querySelector('.resource canvas')).scales.x.ticks"
                                   ".map(({label, value}) => [label, value])")
        # The Sunday has 23 hours.
        self.assertLessEqual({("Sun 28 Mar", 16 * 60), ("Mon 29 Mar", 39 * 60)}, {(a, round(b)) for a, b in ticks})

    def test_any_scenario_can_be_the_baseline_and_a_deadlock_gets_no_verdict(self):
        values = self.show("surgery", "--sweep", "doctors=1,2,3", "--sweep", "jam=false,true", "--replications", 3,
                           "--until", 600)
        stays = [values[f"doctors={count} jam=false", "mean_stay"] for count in (1, 2)]
        differences = [a - b for a, b in zip(*stays)]
        self.browser.enter("#baseline", "doctors=2 jam=false")
        compared = {row[0]: row[4:] for row in self.cells("comparison")}
        self.assert_close(compared["doctors=1 jam=false"][0], mean(differences))
        self.assert_close(compared["doctors=1 jam=false"][1], STUDENT_2 * statistics.stdev(differences) / math.sqrt(3))
        self.assertEqual(compared["doctors=3 jam=true ⚠ deadlock in 3 of 3 runs"][2], "no verdict")
        saved = rows(self.browser.download("#comparison .download", self.folder))
        self.assertTrue((self.folder / "surgery-mean_stay-against-doctors=2-jam=false.csv").exists())
        self.assertEqual({row["Scenario"][-4:] for row in saved if "deadlock" in row["Scenario warning"]}, {"true"})
        self.assertEqual([row[-1].strip() for row in self.browser.each("#outputs tbody tr", "[...e.cells].map("
                          "cell => cell.textContent)") if row[0].startswith("doctors=3")], ["3✓ met", "3"])
        self.assertEqual([curve["pointStyle"] for curve in self.curves(".glance canvas")], ["circle", ["crossRot"] * 3])
        self.browser.enter("#scenario", "doctors=1 jam=true (deadlock in 3 of 3 runs)")
        self.assertEqual(len(self.browser.each(".resource .flaw")), len(self.browser.each(".resource")))
        warning = "9 runs ended with a deadlock in scenario 'doctors=1 jam=true' and 2 more."
        self.assertTrue(self.browser.each(".warning")[0].startswith(warning))
        self.assertTrue(self.done.stdout.split("Warning: ")[1].startswith(warning))

    def test_many_series_differ_and_scenarios_sort_by_value(self):
        self.show("surgery", "--sweep", "speed=3,3.5,3.25,4,5,6,7,10", "--sweep", "doctors=1..9", "--until", 30)
        curves = self.curves(".glance canvas")
        self.assertEqual(len({(curve["borderColor"], curve["pointStyle"]) for curve in curves}), 8)
        self.browser.click("#outputs th button")
        self.assertEqual([row[0] for row in self.cells("outputs")][:27:9],
                         [f"speed={speed} doctors=1" for speed in (3, 3.25, 3.5)])
        self.show("call_centre", "--sweep", "extra-agents=-1,0,-2", "--until", 60)
        self.browser.click("#outputs th button")
        self.assertEqual([row[0] for row in self.cells("outputs")], [f"extra-agents={extra}" for extra in (-2, -1, 0)])

    def test_a_large_model_has_a_ranked_table_which_prints_in_full_and_in_light_colours(self):
        self.show("surgery", "--rooms", 20, "--until", 600, scheme="dark")
        self.assertEqual([len(self.cells("ranking")), self.cells("ranking")[0][0]], [22, "doctors"])
        self.browser.click("#ranking tbody tr:nth-child(2) button")
        self.assertEqual(self.browser.each(".resource h3"), [self.cells("ranking")[1][0]])
        self.assertEqual(len(self.cells("figures")), 200)
        self.browser.value("dispatchEvent(new Event('beforeprint'))")
        self.assertEqual(len(self.cells("figures")), sum(not one["hidden"] for one in self.data["study"]["metrics"]))
        self.assertEqual(self.curves("section:has(#table-0) canvas")[0]["borderColor"], "#2563c9")
        self.assertLessEqual(max(self.browser.each("canvas", "e.clientWidth")), 180 / 25.4 * 96)

    def test_the_page_opens_with_the_verdict_of_a_ranking_or_a_search(self):
        self.show("surgery", "--sweep", "doctors=1..3", "--lowest", "mean_stay", "--baseline", "doctors=2",
                  "--replications", 6, "--until", 1200)
        self.assertIn("The lowest Mean stayThe best is doctors=3", self.browser.text("#results > div > :first-child"))
        self.assertEqual([row[6] for row in self.cells("comparison")], ["higher", "the baseline", "lower"])
        # One doctor has 72 minutes of work an hour.
        self.show("surgery", "--search", "doctors=1..6", "--lowest", "doctors", "--require", "mean_stay<=40",
                  "--budget", 100, "--until", 1200)
        self.assertEqual(self.browser.text("#answer h2"), "The best is doctors=2")
        self.assertEqual(self.curves("#progress canvas")[0]["data"][-1]["y"], 2)

    def test_uncertain_inputs_are_ranked(self):
        self.show("surgery", "--sample", "speed=Uniform(0.5,3)", "--sample", "rooms=UniformInteger(3,4)",
                  "--samples", 40, "--until", 600)
        (first, share, correlation), second = self.cells("effects")
        self.assertEqual([first, second[0]], ["speed", "rooms"])
        self.assertGreater(float(share), float(second[1]))
        self.assertLess(float(correlation), -0.5)

    def test_a_blocked_belt_is_not_the_bottleneck(self):
        self.show("production_line", "--buffer", 0, "--mean-gap", 2, "--replay-until", 1)
        self.assertRegex(self.browser.text(".bottleneck h3"), "^(old|new) lathe$")

    def test_the_page_has_no_source_and_no_folders(self):
        (self.folder / "Acme Ltd" / "secret").mkdir(parents=True)
        cases = self.write("Acme Ltd/secret/cases.csv", "minutes\n5\n")
        self.show("ward", "--cases", cases, "--json", self.folder / "all.json")
        self.assertNotRegex(self.page.read_text(), f"Acme|secret|{self.folder.name}|{SOURCE}|seize\\(")
        self.assertIn("--cases 'FOLDER1/cases.csv' --json FOLDER2/all.json", self.browser.text("#command"))
        self.assertTrue(any(re.fullmatch(r"ward\.cpp:\d+", text) for text in self.data["replay"]["texts"]))

    def test_a_folder_with_a_bare_name_is_hidden_too(self):
        for name in ("acme", "Zenith Ltd", "tellers"):
            (self.folder / name).mkdir()
        self.show("study", "--sweep", "note=acme,Zenith Ltd", "--until", 5)
        self.assertEqual([row[0] for row in self.cells("outputs")], ["note=FOLDER1", "note=FOLDER2"])
        self.assertNotRegex(self.page.read_text(), "acme|Zenith")
        self.assertIn("tellers", self.browser.each(".resource h3"))


class Studies(PageTest):
    def test_the_page_says_first_that_it_lacks_scenarios(self):
        self.show("machine_shop", "--machines", 40, "--sweep", "mean-uptime=1..30", "--until", 50)
        self.assertIn("30 scenarios", self.browser.text("#masthead"))
        in_view = self.browser.each("#results > div > .warning")
        self.assertIn("of 30 scenarios", in_view[0])

    def test_deadlocks_come_before_growing_queues_and_everyone_who_waits_is_listed(self):
        # Each desk has 32 visitors by 31.5, of whom one is served. The nurse and the porter wait too.
        self.show("surgery", "--jam", "--desks", 20, "--rooms", 9, "--sweep", "doctors=9..13", "--replications", 25,
                  "--until", 31.5)
        printed = re.findall("^Warning: (.*)", self.done.stdout, re.MULTILINE)
        self.assertEqual(self.browser.each("#results > div > .warning"), printed)
        self.assertRegex(printed[0], "^125 runs ended with a deadlock in scenario 'doctors=9' and 4 more")
        self.assertRegex(printed[-1], "^The lines or contents of 20 elements were still growing")
        self.assertEqual(sorted(map(int, re.findall(r"'desk (\d+)'", printed[-1]))), list(range(1, 21)))
        self.assertIn("200 of 622 rows", self.browser.text("#waiting .tools"))
        self.assertEqual(len(rows(self.browser.download("#waiting .download", self.folder))), 20 * 31 + 2)

    def test_every_failed_run_is_listed(self):
        self.show("study", "--sweep", "log=1..44", "--fail-at", 1, status=1)
        self.assertEqual([row[0] for row in self.cells("failures")], [f"log={number}" for number in range(1, 45)])

    def test_batches(self):
        self.show("study", "--batches", 5, "--warmup", 5, tab="replay")
        self.assertIn("5 batches of one run", self.browser.text("#masthead"))
        self.assertIn("the whole run", self.browser.text("#coverage"))

    def test_merged_stores_are_replayed_unless_the_model_has_changed(self):
        self.call("study", "--replications", 4, "--tellers", 3, "--seed", 7, "--shard", "1/2", "--store", "a.db")
        self.call("study", "--replications", 4, "--tellers", 3, "--seed", 7, "--shard", "2/2", "--store", "b.db")
        self.show("study", "--merge", "a.db", "b.db", tab="replay")
        self.assertIn("the whole run", self.browser.text("#coverage"))
        self.show("study", "--merge", "a.db", "b.db", tab="replay", env={"DRIFT": "1"})
        self.assertIn("There is no replay: the run came out differently", self.browser.text("#replay"))
        self.assertIn("tellers", self.browser.each(".resource h3"))

    def test_a_shard_counts_only_its_own_runs(self):
        self.show("study", "--replications", 4, "--shard", "1/2", "--store", "a.db")
        self.assertIn("2 of 4 planned runs (shard 1/2)", self.browser.text("#masthead"))

    def test_a_failed_run_is_replayed_up_to_its_error(self):
        for replications in (1, 3):
            self.show("study", "--replications", replications, "--fail-at", 1, status=1)
            self.assertEqual([row[:2] for row in self.cells("failures")], [["base", "1"]])
            self.browser.click("#show-replay")
            self.assertIn("This run failed", self.browser.text("#replay .warning"))
            self.browser.enter("#scrub", 100_000)
            self.assertIn("seize", self.browser.text("#said"))

    def test_bad_choices_are_refused_before_anything_runs(self):
        for words, message in ((("--replay-from", 5), "need --html"),
                               (("--html", "p", "--replay-scenario", "bass"), "Did you mean"),
                               (("--html", "p", "--replay-replication", 2), "no replication 2"),
                               (("--html", "p", "--replay-from", 5, "--replay-until", 5), "begin before it ends"),
                               (("--html", "p", "--map-picture", "a.png,0,0,1"), "west, south, east and north"),
                               (("--html", "p", "--map-picture", "a.png,0,0,1,1"), "cannot be read"),
                               (("--html", "p", "--map-picture", "a.png,1,0,1,1"), "east edge beyond"),
                               (("--html", "p", "--map-picture", f"{__file__},0,0,1,1"), "neither PNG nor JPEG"),
                               (("--html", "p", "--debug"), "does not go with"),
                               (("--html", "p", "--csv", "p"), "overwritten")):
            self.assertIn(message, self.refusal("study", "--chatty", *words))
