"""Records reach their files whole and in order, however the runs were shared out."""
import contextlib
import json
import sqlite3
import statistics
from collections import defaultdict

from programs import SOURCE, ProgramTest, rows

STUDY = ["--sweep", "tellers=1,2", "--replications", "6"]
NOTE = '=1+1, "x"; DROP TABLE runs'


class Records(ProgramTest):
    def query(self, sql, store="s.db"):
        with contextlib.closing(sqlite3.connect(self.folder / store)) as database:
            return database.execute(sql).fetchall()

    def load(self, script, store):
        with contextlib.closing(sqlite3.connect(self.folder / store)) as database:
            database.executescript((SOURCE / "tests" / "app" / script).read_text())

    def test_the_order_is_the_same_for_any_number_of_jobs(self):
        long = [*STUDY, "--until", 3000, "--mean-gap", 2, "--records", "-"]
        whole = self.out("study", *long, "--jobs", 1)
        self.assertEqual(self.out("study", *long, "--jobs", 3), whole)
        runs = [(row["scenario"], int(row["replication"])) for row in rows(whole)]
        self.assertEqual(runs, sorted(runs))
        self.assertEqual(len(set(runs)), 12)

    def test_recording_changes_no_result(self):
        self.assertEqual(self.out("study", *STUDY, "--records", "r.csv"), self.out("study", *STUDY))

    def test_stays_agree_with_each_elements_own_figures(self):
        for sample, words in [("barbershop", []), ("machine_shop", ["--until", 5000]), ("salon", []),
                              ("production_line", []), ("warehouse", []), ("department_store", []), ("trucks", [])]:
            own = self.results(sample, *words, "--replications", 1, "--warmup", 0, "--records", "r.csv")
            stays = defaultdict(list)
            for row in rows((self.folder / "r.csv").read_text()):
                stays[row["element"] + "." + ("" if row["line"] == "main" else row["line"] + "_")].append(row)
            lines = [line for line in stays if line + "mean_wait" in own]
            self.assertTrue(lines, sample)
            for line in lines:
                with self.subTest(sample=sample, line=line):
                    waits = [float(row["wait"]) for row in stays[line] if row["served"]]
                    if own[line + "served"] > 0:
                        self.assertAlmostEqual(sum(waits) / own[line + "served"], own[line + "mean_wait"], places=6)
                    self.assertEqual(len(waits), own[line + "served"])
                    self.assertEqual(sum(row["outcome"] == "waiting" for row in stays[line]),
                                     own[line + "still_waiting"])

    def test_a_store_keeps_them_for_resuming_and_merging(self):
        whole = self.out("study", *STUDY, "--records", "-")
        self.out("study", *STUDY[:3], 2, "--store", "s.db")
        refused = self.call("study", "--merge", "s.db", "--records", "-", status=1)
        self.assertIn("made without --records", refused.stderr)
        self.out("study", *STUDY[:3], 4, "--records", "s.db")
        resumed = self.call("study", *STUDY, "--store", "s.db", "--records", "-")
        self.assertEqual(resumed.stdout, whole)
        self.assertEqual(self.query("SELECT scenario, replication, id, wait FROM records_puck_stays"),
                         [(row["scenario"], int(row["replication"]), int(row["id"]), float(row["wait"]))
                          for row in rows(whole)])
        for index in range(2):
            self.out("study", *STUDY, "--shard", f"{index}/2", "--records", f"{index}.db")
        self.assertEqual(self.out("study", "--merge", "0.db", "1.db", "--records", "-"), whole)
        self.out("study", "--merge", "0.db", "1.db", "--store", "both.db")
        self.assertEqual(self.out("study", "--merge", "both.db", "--records", "-"), whole)

    def test_the_first_table_is_the_one_that_was_declared_first(self):
        self.out("study", "--note", NOTE, "--until", 20000, "--mean-gap", 2, "--records", "r.csv")
        self.assertEqual(rows((self.folder / "r.csv").read_text())[0]["tellers"], "2")

    def test_a_table_that_some_stored_runs_lack_is_not_exported(self):
        self.out("study", "--note", NOTE, "--records", "s.db", "--records-table", "visits")
        whole = self.out("study", "--merge", "s.db", "--records", "-")
        self.out("study", "--note", NOTE, "--replications", 2, "--records", "s.db", "--records-table", "puck_stays")
        self.write("r.csv", whole)
        refused = self.call("study", "--merge", "s.db", "--records", "r.csv", "--records-table", "visits", status=1)
        self.assertIn("such as replication 2", refused.stderr)
        self.assertEqual((self.folder / "r.csv").read_text(), whole)

    def test_a_driver_stays_at_the_fleet_and_not_at_the_resource_inside_it(self) -> None:
        stays = rows(self.out("quarry", "--until", 1000, "--records", "-", "--records-table", "puck_stays"))
        self.assertEqual({(row["element"], row["outcome"], row["stay"]) for row in stays if "trucks" in row["element"]},
                         {("trucks", "inside", str(1000 - 6 * 60))})

    def test_a_failed_run_has_no_rows(self):
        done = self.call("study", "--replications", 3, "--fail-at", 2, "--records", "-", status=1)
        self.assertEqual({row["replication"] for row in rows(done.stdout)}, {"1", "3"})

    def test_each_table_has_a_file_and_text_stays_text(self):
        own = self.results("study", "--note", NOTE, "--records", "r.csv", "--store", "s.db")
        visits = rows((self.folder / "r.csv").read_text())
        self.assertEqual(len(visits), own["customer.arrivals"])
        self.assertEqual(statistics.mean(float(row["tellers"]) for row in visits), 2)
        self.assertEqual(rows((self.folder / 'r.my "notes".csv').read_text()),
                         [{"scenario": "base", "replication": "1", "finished": "1", 'a, "b"': "'" + NOTE}])
        self.assertEqual(self.query('SELECT "a, ""b""" FROM "records_my ""notes"""'), [(NOTE,)])
        chosen = self.out("study", "--note", NOTE, "--records", "-", "--records-table", "puck_stays")
        self.assertEqual({row["element"] for row in rows(chosen)}, {"tellers"})

    def test_slips_are_refused_and_cost_no_file(self):
        self.write("mine.csv", "a,b\n1,2\n")
        self.assertIn("mine.csv", self.refusal("study", "--records", "mine.csv"))
        self.assertEqual((self.folder / "mine.csv").read_text(), "a,b\n1,2\n")
        self.assertIn("needs a file", self.refusal("study", "--records"))
        typo = self.call("study", "--note", NOTE, "--records", "r.csv", "--records-table", "vists", status=1)
        self.assertIn("Did you mean 'visits'?", typo.stderr)

    def test_a_store_of_format_1_is_migrated_when_it_is_added_to(self):
        self.load("store_format_1.sql", "s.db")
        self.load("store_format_1.sql", "old.db")
        before = self.call("trucks", "--merge", "s.db", "--csv", "-", status=1).stdout
        self.assertEqual(self.query("PRAGMA user_version"), [(1,)])
        self.call("trucks", "--merge", "old.db", "--store", "s.db", status=1)
        self.assertEqual(self.query("PRAGMA user_version"), [(2,)])
        self.assertEqual(self.call("trucks", "--merge", "s.db", "--csv", "-", status=1).stdout, before)

    def test_format_2_opens(self):
        self.load("store_format_2.sql", "s.db")
        done = self.call("trucks", "--merge", "s.db", "--records", "r.csv", "--json", "-", status=1)
        self.assertEqual((self.folder / "r.csv").read_text(),
                         "scenario,replication,finished,class,stay\ntwo,1,1,minor,2.5\nthree,1,0,major,\n")
        three = json.loads(done.stdout)["scenarios"][1]
        self.assertEqual([three["estimates"]["profit"][key] for key in ("mean", "label", "unit", "target")],
                         [-7, "Profit", "pounds", "undecided"])
        self.assertEqual(three["tables"], [{"name": "stay_by_hour",
                                            "rows": [{"row": "08", "mean": {"mean": 12.5, "half_width": None}}]}])
