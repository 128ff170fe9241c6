"""The sample against logs from an independent simulator."""
import json
from collections import defaultdict
from datetime import datetime, timedelta

from emergency_log import made_up_log
from programs import DATA, ProgramTest, rows

LOG = DATA / "emergency_log.csv"


def stays_in(log):
    return [(row["class"], datetime.fromisoformat(row["arrived"]),
             datetime.fromisoformat(row["left"]) - datetime.fromisoformat(row["arrived"])) for row in rows(log)]


def breaches_in(log):
    groups = defaultdict(list)
    for kind, arrived, stay in stays_in(log):
        for group in "stay", f"stay_by_class[{kind}]", f"stay_by_hour[{arrived.hour:02}]":
            groups[group + ".share_above"].append(stay > timedelta(hours=4))
    return {metric: sum(breached) / len(breached) for metric, breached in groups.items()}


class Emergency(ProgramTest):
    def test_a_replay_gives_each_stay_of_the_log_and_its_breaches_by_hour_and_class(self):
        for log in LOG.read_text(), made_up_log(7):
            found = self.results("emergency", "--replay", self.write("log.csv", log), "--replications", 1,
                                 "--records", "visits.csv")
            expected = breaches_in(log)
            self.assertEqual(len(expected), 27)
            self.assertEqual({metric: found[metric] for metric in expected}, expected)
            self.assertCountEqual([(row["class"], datetime.fromisoformat(row["arrived_date"]),
                                    timedelta(seconds=round(60 * float(row["stay"]))))
                                   for row in rows((self.folder / "visits.csv").read_text())], stays_in(log))

    def test_the_letter_case_of_a_class_does_not_matter(self):
        typed = self.write("typed.csv", LOG.read_text().replace("major", "Major").replace("minor", "MINOR"))
        self.assertEqual(*(self.results("emergency", "--replay", log, "--replications", 1)["breaches"]
                           for log in (LOG, typed)))

    def test_the_log_is_a_usual_run_of_the_model_that_is_fitted_to_it(self):
        for words in [], ["--fit", LOG]:
            estimates = json.loads(self.out("emergency", *words, "--json", "-"))["scenarios"][0]["estimates"]
            for metric, logged in breaches_in(LOG.read_text()).items():
                with self.subTest(metric):
                    self.assertLess(abs(logged - estimates[metric]["mean"]), 3.5 * estimates[metric]["deviation"])

    def test_tables_and_histograms_reach_every_output(self):
        study = json.loads(self.out("emergency", "--replications", 3, "--json", "-", "--store", "s.db"))
        scenario = study["scenarios"][0]
        by_class = next(table["rows"] for table in scenario["tables"] if table["name"] == "stay_by_class")
        self.assertEqual([row["row"] for row in by_class], ["major", "minor"])
        patients = scenario["estimates"]["stay.count"]["mean"]
        self.assertAlmostEqual(sum(row["count"]["mean"] for row in by_class), patients)
        self.assertAlmostEqual(sum(one["weight"] for one in scenario["histograms"]["stay"]), 3 * patients)
        self.assertEqual(scenario["estimates"]["breaches"]["target"], "missed")
        table = self.out("emergency", "--replications", 3)
        self.assertRegex(table, r"\n  minor +\d+\S* +± ")
        self.assertIn("Share of stays over four hours: target of at most 0.05 missed", table)
        self.assertEqual(self.out("emergency", "--merge", "s.db").splitlines()[1:], table.splitlines()[1:])
        chosen = self.out("emergency", "--replications", 3, "--metric", "stay_by_*.share_above")
        self.assertNotIn("p95", chosen)
        self.assertEqual(chosen.count("share_above"), 2)
